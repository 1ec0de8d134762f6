package dev.howdah.sandbox;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.jspecify.annotations.Nullable;

/** A real ZooKeeper server on loopback. It keeps its data and its port when it starts again. */
public final class EmbeddedZooKeeper {
  private static final int TICK_MILLIS = 2_000;
  private static final int NO_CONNECTION_LIMIT = 0;
  private static final long LOG_GROWTH_BYTES = 1 << 20;

  private final Path folder;
  private final int port;
  private @Nullable ServerCnxnFactory connections;
  private @Nullable ServerSocket silent;

  public EmbeddedZooKeeper(Path folder, int port) {
    this.folder = folder;
    this.port = port;
  }

  public String quorum() {
    return "localhost:" + port;
  }

  /** Does nothing if it runs. */
  public void start() throws IOException {
    if (connections != null) {
      return;
    }
    IOUtils.closeStream(silent);
    FileTxnLog.setPreallocSize(LOG_GROWTH_BYTES);
    var data = Files.createDirectories(folder).toFile();
    connections =
        ServerCnxnFactory.createFactory(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), port), NO_CONNECTION_LIMIT);
    try {
      connections.startup(new ZooKeeperServer(data, data, TICK_MILLIS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while ZooKeeper started");
    }
  }

  /** Until the next start or stop, its port takes connections and answers nothing. */
  public void fallSilent() throws IOException {
    stop();
    silent = new ServerSocket(port, 0, InetAddress.getLoopbackAddress());
  }

  /** Does nothing if it is stopped. */
  public void stop() {
    IOUtils.closeStream(silent);
    if (connections != null) {
      ZooKeeperServer server = connections.getZooKeeperServer();
      connections.shutdown();
      connections = null;
      if (server != null) {
        IOUtils.closeStream(server.getTxnLogFactory()::close);
      }
    }
  }
}
