package dev.howdah.it.secure;

import dev.howdah.sandbox.Ports;
import dev.howdah.sandbox.WorkerNames;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.AppConfigurationEntry.LoginModuleControlFlag;
import javax.security.auth.login.Configuration;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.auth.SASLAuthenticationProvider;
import org.apache.zookeeper.server.persistence.FileTxnLog;

/** A KDC and a ZooKeeper that uses it, both on loopback. Each service name has its own keytab. */
final class Realm implements AutoCloseable {
  static final Duration SHORT_TICKET_LIFE = Duration.ofSeconds(10);

  private static final List<List<String>> KEYTABS =
      List.of(
          List.of("nn/localhost", "nn/worker3"),
          List.of("dn/worker1", "dn/worker2"),
          List.of("rm/localhost"),
          List.of("nm/worker1"),
          List.of("HTTP/localhost"),
          List.of("zookeeper/localhost"),
          List.of("alice"));

  final Path home;

  /** Under this, tickets last {@link #SHORT_TICKET_LIFE}. */
  final Path shortTicketSettings;

  final Path settings;

  private final MiniKdc kdc;
  private final ServerCnxnFactory zooKeeper;

  Realm(Path home) throws Exception {
    this.home = home;
    WorkerNames.install();
    Properties options = MiniKdc.createConf();
    options.setProperty(MiniKdc.KDC_PORT, String.valueOf(Ports.unused()));
    options.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
    options.setProperty(MiniKdc.MAX_TICKET_LIFETIME, "3600");
    kdc = new MiniKdc(options, home.toFile());
    kdc.start();
    for (List<String> principals : KEYTABS) {
      kdc.createPrincipal(keytab(principals.get(0)).toFile(), principals.toArray(String[]::new));
    }
    settings = kdc.getKrb5conf().toPath();
    shortTicketSettings = home.resolve("short-tickets.conf");
    String life = "ticket_lifetime = " + SHORT_TICKET_LIFE.toSeconds() + "s";
    Files.writeString(
        shortTicketSettings,
        Files.readString(settings).replace("[libdefaults]", "[libdefaults]\n" + life));

    Map<String, String> logins = Map.of("Server", "zookeeper/localhost", "Alice", "alice");
    Configuration.setConfiguration(
        new Configuration() {
          @Override
          public AppConfigurationEntry[] getAppConfigurationEntry(String name) {
            return logins.containsKey(name) ? jaasEntry(logins.get(name)) : null;
          }
        });
    System.setProperty("zookeeper.authProvider.1", SASLAuthenticationProvider.class.getName());
    FileTxnLog.setPreallocSize(1 << 20);
    var data = Files.createDirectories(home.resolve("zookeeper")).toFile();
    zooKeeper =
        ServerCnxnFactory.createFactory(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    zooKeeper.startup(new ZooKeeperServer(data, data, 2_000));
  }

  String quorum() {
    return "localhost:" + zooKeeper.getLocalPort();
  }

  Path keytab(String principal) {
    return home.resolve(principal.replaceFirst("/.*", "") + ".keytab");
  }

  UserGroupInformation logIn(String principal) throws IOException {
    return UserGroupInformation.loginUserFromKeytabAndReturnUGI(
        principal + "@EXAMPLE.COM", keytab(principal).toString());
  }

  /** A session with the ticket of an ordinary user, or with none. */
  ZooKeeper outsiderInZooKeeper(boolean withTicket) throws IOException {
    ZKClientConfig client = new ZKClientConfig();
    client.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, String.valueOf(withTicket));
    client.setProperty(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, "Alice");
    return new ZooKeeper(quorum(), 30_000, event -> {}, client);
  }

  @Override
  public void close() {
    zooKeeper.shutdown();
    kdc.stop();
  }

  private AppConfigurationEntry[] jaasEntry(String principal) {
    return new AppConfigurationEntry[] {
      new AppConfigurationEntry(
          "com.sun.security.auth.module.Krb5LoginModule",
          LoginModuleControlFlag.REQUIRED,
          Map.of(
              "principal", principal + "@EXAMPLE.COM",
              "keyTab", keytab(principal).toString(),
              "useKeyTab", "true",
              "storeKey", "true",
              "refreshKrb5Config", "true"))
    };
  }
}
