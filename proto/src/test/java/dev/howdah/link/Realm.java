package dev.howdah.link;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.AccessController;
import java.security.KeyStore;
import java.security.PrivilegedAction;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;

/** A KDC on loopback, keystores, and the site files of a Kerberized cluster. */
final class Realm implements AutoCloseable {
  static final String NAMENODE = "hdfs/localhost";
  static final String WORKER_1 = "hdfs/worker1";
  static final String WORKER_2 = "hdfs/worker2";
  static final String RESOURCEMANAGER = "yarn/localhost";
  static final String NODEMANAGER = "yarn/worker1";
  static final String USER = "alice";

  private static final String PASSWORD = "changeit";

  private final Path folder;
  private final MiniKdc kdc;
  private final Configuration site = new Configuration();

  /** Each name is a keystore with a certificate for localhost, and all are trusted. */
  Realm(Path folder, Duration ticketLife, List<String> keystores) throws Exception {
    this.folder = folder;
    Properties settings = MiniKdc.createConf();
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      settings.setProperty(MiniKdc.KDC_PORT, String.valueOf(free.getLocalPort()));
    }
    settings.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
    settings.setProperty(MiniKdc.MAX_TICKET_LIFETIME, String.valueOf(ticketLife.toSeconds()));
    kdc = new MiniKdc(settings, folder.toFile());
    kdc.start();
    kdc.createPrincipal(
        keytab().toFile(), NAMENODE, WORKER_1, WORKER_2, RESOURCEMANAGER, NODEMANAGER, USER);

    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    for (String name : keystores) {
      trusted.setCertificateEntry(name, makeKeystore(name).getCertificate("key"));
    }
    try (OutputStream out = Files.newOutputStream(keystore("trust"))) {
      trusted.store(out, PASSWORD.toCharArray());
    }

    site.set("hadoop.security.authentication", "kerberos");
    site.set("hadoop.kerberos.min.seconds.before.relogin", "0");
    site.set("dfs.namenode.rpc-address", "localhost:8020");
    site.set("dfs.namenode.kerberos.principal", "hdfs/_HOST@EXAMPLE.COM");
    site.set("dfs.namenode.kerberos.principal.pattern", "*");
    site.set("dfs.datanode.kerberos.principal", "hdfs/_HOST@EXAMPLE.COM");
    site.set("yarn.resourcemanager.principal", "yarn/_HOST@EXAMPLE.COM");
    site.set("yarn.resourcemanager.hostname.rm1", "localhost");
    site.set("ssl.server.keystore.location", keystore(keystores.get(0)).toString());
    site.set("ssl.client.truststore.location", keystore("trust").toString());
    site.set("hadoop.security.credential.provider.path", "localjceks://file" + keystore("secrets"));
    CredentialProvider secrets = CredentialProviderFactory.getProviders(site).get(0);
    secrets.createCredentialEntry("ssl.server.keystore.password", PASSWORD.toCharArray());
    secrets.createCredentialEntry("ssl.client.truststore.password", PASSWORD.toCharArray());
    secrets.flush();
    UserGroupInformation.setConfiguration(site);
  }

  Configuration site() {
    return new Configuration(site);
  }

  Path keystore(String name) {
    return folder.resolve(name + ".store");
  }

  /** Makes the principal this JVM's login user, as which the next server or dialer will act. */
  UserGroupInformation logIn(String principal) throws IOException {
    UserGroupInformation user =
        UserGroupInformation.loginUserFromKeytabAndReturnUGI(
            principal + "@EXAMPLE.COM", keytab().toString());
    UserGroupInformation.setLoginUser(user);
    return user;
  }

  @SuppressWarnings("removal") // Java 17 has no other way to the subject.
  static Set<KerberosTicket> ticketsOf(UserGroupInformation user) {
    Subject subject =
        user.doAs(
            (PrivilegedAction<Subject>) () -> Subject.getSubject(AccessController.getContext()));
    return subject.getPrivateCredentials(KerberosTicket.class);
  }

  @Override
  public void close() {
    kdc.stop();
    UserGroupInformation.reset();
  }

  private Path keytab() {
    return folder.resolve("all.keytab");
  }

  private KeyStore makeKeystore(String name) throws Exception {
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-alias",
                "key",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost,OU=" + name,
                "-storepass",
                PASSWORD,
                "-keystore",
                keystore(name).toString())
            .start();
    assertThat(keytool.waitFor()).isZero();
    return KeyStore.getInstance(keystore(name).toFile(), PASSWORD.toCharArray());
  }
}
