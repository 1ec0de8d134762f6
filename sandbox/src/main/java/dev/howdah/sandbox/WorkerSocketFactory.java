package dev.howdah.sandbox;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Objects;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.StandardSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Gives each worker a loopback address of its own, from which its daemons and containers connect.
 * The NameNode then knows a reader's own replica, as on a real network. It needs Linux, where all
 * of 127/8 is loopback, and containers that have the sandbox's jar.
 */
public final class WorkerSocketFactory extends StandardSocketFactory implements Configurable {
  private static final String KEY = "hadoop.rpc.socket.factory.class.default";
  private static final String WORKER_PREFIX = "worker";

  private @Nullable Configuration site;
  private String address = "127.0.0.1";

  public static ClusterOptions applyTo(ClusterOptions options) {
    return options.withSiteKey(KEY, WorkerSocketFactory.class.getName());
  }

  /** The keys of a client on that worker. */
  public static Configuration onWorker(Configuration client, int worker) {
    Configuration own = new Configuration(client);
    own.set(SiteFiles.WORKER_KEY, WorkerNames.of(worker));
    own.set("dfs.client.context", WorkerNames.of(worker)); // Which has the idle connections.
    return own;
  }

  static boolean isUsedIn(Configuration site) {
    return WorkerSocketFactory.class.getName().equals(site.get(KEY));
  }

  static String addressOf(String host) {
    return host.startsWith(WORKER_PREFIX)
        ? "127.0.1." + host.substring(WORKER_PREFIX.length())
        : "127.0.0.1";
  }

  @Override
  public void setConf(Configuration given) {
    site = given;
    address =
        addressOf(
            Objects.requireNonNullElse(
                System.getenv("NM_HOST"), given.get(SiteFiles.WORKER_KEY, "")));
  }

  @Override
  public @Nullable Configuration getConf() {
    return site;
  }

  @Override
  public Socket createSocket() throws IOException {
    Socket socket = super.createSocket();
    socket.bind(new InetSocketAddress(address, 0));
    return socket;
  }

  /** Hadoop shares connections among equal factories. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WorkerSocketFactory factory && factory.address.equals(address);
  }

  @Override
  public int hashCode() {
    return address.hashCode();
  }
}
