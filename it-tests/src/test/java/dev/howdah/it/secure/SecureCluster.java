package dev.howdah.it.secure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.it.Project;
import dev.howdah.it.install.Pairing;
import dev.howdah.sandbox.Ports;
import dev.howdah.sandbox.WorkerNames;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/**
 * A Kerberized cluster of one worker, on loopback. Each daemon has a JVM of its own, since a JVM
 * has one login user. They run on Java 8 if it is installed, and jobs on the build's Java. Their
 * logs are in {@code target/secure-cluster}.
 */
final class SecureCluster implements AutoCloseable {
  private static final List<String> FILES =
      List.of("core-site", "hdfs-site", "yarn-site", "mapred-site", "ssl-server", "ssl-client");
  private static final List<String> PORTS =
      List.of("namenode", "https", "coordinator", "resourcemanager", "scheduler", "tracker", "web");
  private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
  private static final Path LOGS = Path.of("target", "secure-cluster");

  private final Realm realm;
  private final Pairing pairing =
      Pairing.chosenOrJava8(SecureCluster.class).findFirst().orElseThrow();
  private final List<String> libraries;
  private final Path siteFolder;
  private final Map<String, String> particulars = new HashMap<>();
  private final Map<Class<?>, Process> daemons = new ConcurrentHashMap<>();
  private final Configuration site = new JobConf(new YarnConfiguration(new HdfsConfiguration()));

  SecureCluster(Realm realm) throws Exception {
    this.realm = realm;
    siteFolder = Files.createDirectories(realm.home.resolve("conf"));
    libraries = libraries();
    makeKeystores();
    for (String port : PORTS) {
      particulars.put("test.port." + port, String.valueOf(Ports.unused()));
    }
    particulars.put("test.home", realm.home.toString());
    particulars.put("test.java.home", JAVA_HOME.toString());
    particulars.put("test.java.options", String.join(" ", javaOptions(realm.settings)));
    particulars.put("test.classpath", classPath().replace(File.pathSeparator, ","));
    particulars.put("howdah.zookeeper.quorum", realm.quorum());
    for (String name : FILES) {
      write(name, Map.of());
      site.addResource(new org.apache.hadoop.fs.Path(siteFolder.resolve(name + ".xml").toUri()));
    }
    Files.writeString(
        siteFolder.resolve("log4j.properties"),
        """
        log4j.rootLogger=INFO,out
        log4j.appender.out=org.apache.log4j.ConsoleAppender
        log4j.appender.out.layout=org.apache.log4j.PatternLayout
        log4j.appender.out.layout.ConversionPattern=%d{ABSOLUTE} %p %c{1}: %m%n
        """);
    UserGroupInformation.setConfiguration(site);
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  /** Does not wait for the daemons. Only the DataNode's tickets are short. */
  void start() throws Exception {
    launch(ResourceManager.class, realm.settings);
    launch(NameNode.class, realm.settings, "-format");
    assertThat(daemons.get(NameNode.class).waitFor()).as("the format; see %s", LOGS).isZero();
    launch(NameNode.class, realm.settings);
    launch(DataNode.class, realm.shortTicketSettings);
    launch(NodeManager.class, realm.settings);
  }

  void restartNameNode(Map<String, String> changedKeys) throws Exception {
    stop(daemons.get(NameNode.class));
    write("hdfs-site", changedKeys);
    launch(NameNode.class, realm.settings);
  }

  Configuration site() {
    return new Configuration(site);
  }

  void assertRunning() {
    daemons.forEach(
        (daemon, process) ->
            assertThat(process.isAlive()).as("%s runs; see %s", daemon, LOGS).isTrue());
  }

  @Override
  public void close() {
    daemons.values().forEach(SecureCluster::stop);
  }

  private static void stop(Process daemon) {
    List<ProcessHandle> containers = daemon.descendants().toList();
    daemon.destroyForcibly().onExit().join();
    containers.forEach(ProcessHandle::destroyForcibly);
  }

  private void launch(Class<?> daemon, Path kerberosSettings, String... arguments)
      throws Exception {
    List<String> command =
        new ArrayList<>(List.of(pairing.javaHome().resolve("bin/java").toString()));
    command.addAll(javaOptions(kerberosSettings));
    command.addAll(List.of("-Xmx512m", "-cp", classPath(), daemon.getName()));
    command.addAll(List.of(arguments));
    File log = Files.createDirectories(LOGS).resolve(daemon.getSimpleName() + ".log").toFile();
    daemons.put(
        daemon,
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(
                daemons.containsKey(daemon)
                    ? ProcessBuilder.Redirect.appendTo(log)
                    : ProcessBuilder.Redirect.to(log))
            .start());
  }

  private List<String> javaOptions(Path kerberosSettings) {
    return List.of(
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-XX:+IgnoreUnrecognizedVMOptions",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "-javaagent:" + agentJar(),
        "-Djava.net.preferIPv4Stack=true",
        "-Djava.security.krb5.conf=" + kerberosSettings,
        "-D" + WorkerNames.HOSTS_PROPERTY + "=" + System.getProperty(WorkerNames.HOSTS_PROPERTY));
  }

  private String classPath() {
    return siteFolder + File.pathSeparator + String.join(File.pathSeparator, libraries);
  }

  private List<String> libraries() throws Exception {
    if (pairing.equals(Pairing.BUILD)) {
      return List.of(System.getProperty("java.class.path"));
    }
    assertThat(agentJar()).as("a jar that -Dquick builds only with -Plowered").exists();
    return Stream.concat(
            Stream.of(agentJar(), Project.DAEMONS_JAR, Project.JOBS_JAR),
            pairing.libraries(realm.home).stream())
        .map(Path::toString)
        .toList();
  }

  private Path agentJar() {
    String form = pairing.equals(Pairing.BUILD) ? "" : "java8/";
    return Project.ROOT.resolve("sandbox/target/" + form + "howdah-sandbox.jar");
  }

  private void write(String name, Map<String, String> changedKeys) throws IOException {
    Properties keys = new Properties();
    try (InputStream template = SecureCluster.class.getResourceAsStream(name + ".properties")) {
      keys.load(template);
    }
    keys.putAll(particulars);
    keys.putAll(changedKeys);
    Configuration file = new Configuration(false);
    keys.stringPropertyNames().forEach(key -> file.set(key, keys.getProperty(key)));
    try (OutputStream out = Files.newOutputStream(siteFolder.resolve(name + ".xml"))) {
      file.writeXml(out);
    }
  }

  private void makeKeystores() throws Exception {
    File keystore = realm.home.resolve("keystore.p12").toFile();
    List<String> keytool = new ArrayList<>(List.of(JAVA_HOME.resolve("bin/keytool").toString()));
    keytool.addAll(List.of("-genkeypair", "-alias", "key", "-keyalg", "RSA", "-keysize", "2048"));
    keytool.addAll(List.of("-dname", "CN=localhost", "-storepass", "changeit"));
    keytool.addAll(List.of("-keystore", keystore.toString()));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();

    char[] password = "changeit".toCharArray();
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    trusted.setCertificateEntry(
        "key", KeyStore.getInstance(keystore, password).getCertificate("key"));
    try (OutputStream out = Files.newOutputStream(realm.home.resolve("truststore.p12"))) {
      trusted.store(out, password);
    }
  }
}
