package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.api.CacheStatus;
import dev.howdah.sandbox.EmbeddedZooKeeper;
import dev.howdah.sandbox.Ports;
import dev.howdah.sandbox.Relay;
import dev.howdah.sandbox.RestClient;
import dev.howdah.sandbox.WorkerNames;
import dev.howdah.sandbox.hadoop.HdfsDaemons;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.qjournal.server.JournalNode;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.StartupOption;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.server.namenode.ha.ObserverReadProxyProvider;
import org.apache.hadoop.util.ExitUtil;
import org.awaitility.core.ConditionFactory;

/**
 * Hadoop's own daemons in this JVM, in two name services on the same workers. East has a
 * JournalNode and three NameNodes, whose states the test sets. West has one NameNode.
 */
final class FederatedCluster implements AutoCloseable {
  /** The NameNodes. */
  enum Master {
    ONE("east.one"),
    TWO("east.two"),
    THREE("east.three"),
    WEST("west");

    final String suffix;

    Master(String suffix) {
      this.suffix = suffix;
    }
  }

  static final int WORKERS = 2;
  static final StateChangeRequestInfo BY_HAND =
      new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER);

  final EmbeddedZooKeeper zooKeeper;

  /** All of Howdah's traffic to ZooKeeper passes it. */
  final Relay zooKeeperRelay;

  private final Path folder;
  private final Configuration site = new HdfsConfiguration();
  private final JournalNode journal = new JournalNode();
  private final HdfsDaemons workers = new HdfsDaemons();
  private final Map<Master, NameNode> running = new EnumMap<>(Master.class);
  private final Map<Master, RestClient> rest = new EnumMap<>(Master.class);
  private Master active = Master.ONE;

  FederatedCluster(Path folder, long tierBytes) throws IOException {
    this.folder = folder;
    WorkerNames.install();
    int zooKeeperPort = Ports.unused();
    zooKeeper = new EmbeddedZooKeeper(folder.resolve("zookeeper"), zooKeeperPort);
    zooKeeperRelay = new Relay(InetAddress.getLoopbackAddress(), zooKeeperPort);
    site.addResource("dev/howdah/sandbox/core-site.xml");
    site.addResource("dev/howdah/sandbox/hdfs-site.xml");
    Properties keys = new Properties();
    try (InputStream in = getClass().getResourceAsStream("federation.properties")) {
      keys.load(in);
    }
    keys.stringPropertyNames().forEach(key -> site.set(key, keys.getProperty(key)));
    site.set("sandbox.home", folder.toString());
    site.setLong("howdah.tier.dram.capacity", tierBytes);
    site.set("howdah.zookeeper.quorum", "localhost:" + zooKeeperRelay.port());
    site.set("dfs.journalnode.rpc-address", "localhost:" + Ports.unused());
    for (Master master : Master.values()) {
      String http = "localhost:" + Ports.unused();
      site.set("dfs.namenode.rpc-address." + master.suffix, "localhost:" + Ports.unused());
      site.set("dfs.namenode.http-address." + master.suffix, http);
      site.setInt("howdah.coordinator.port." + master.suffix, Ports.unused());
      rest.put(master, new RestClient(URI.create("http://" + http)));
    }
  }

  /** Returns with the first NameNode active, in mode active, and the other two standing by. */
  void start() throws IOException {
    zooKeeper.start();
    journal.setConf(site());
    journal.start();
    StartupOption.FORMAT.setClusterId("both");
    HdfsDaemons.format(siteOf(Master.ONE));
    HdfsDaemons.format(siteOf(Master.WEST));
    for (Master standby : List.of(Master.TWO, Master.THREE)) {
      FileUtils.copyDirectory(
          folder.resolve(Master.ONE.name()).toFile(), folder.resolve(standby.name()).toFile());
    }
    for (Master master : Master.values()) {
      start(master);
    }
    nameNode(active).getRpcServer().transitionToActive(BY_HAND);
    for (int worker = 0; worker < WORKERS; worker++) {
      Configuration own = site();
      own.set("sandbox.worker", WorkerNames.of(worker));
      workers.startDataNode(worker, own);
    }
    awaitAgents(active);
    awaitAgents(Master.WEST);
    // Further copies come and go with chance reads, and a failover drops those that are idle.
    rest(active).putPolicy("{mode: active, maxCopies: 1}");
    for (Master master : Master.values()) {
      patiently().until(() -> nameNode(master).getNamesystem().getNumLiveDataNodes() == WORKERS);
    }
  }

  static ConditionFactory patiently() {
    return await()
        .atMost(Readers.TIMEOUT)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsInstanceOf(IOException.class);
  }

  Configuration site() {
    return new Configuration(site);
  }

  /** A client of east that sends its reads to an observer. */
  DistributedFileSystem observerClient() throws IOException {
    Configuration own = site();
    own.set("dfs.client.failover.proxy.provider.east", ObserverReadProxyProvider.class.getName());
    return (DistributedFileSystem) FileSystem.newInstance(own);
  }

  URI uriOfWest() {
    return URI.create("hdfs://" + site.get("dfs.namenode.rpc-address.west"));
  }

  InetSocketAddress coordinatorAddress(Master master) {
    return new InetSocketAddress(
        "localhost", site.getInt("howdah.coordinator.port." + master.suffix, 0));
  }

  Master active() {
    return active;
  }

  /** Whichever of the first two is not active. */
  Master standby() {
    return active == Master.ONE ? Master.TWO : Master.ONE;
  }

  NameNode nameNode(Master master) {
    return running.get(master);
  }

  RestClient rest(Master master) {
    return rest.get(master);
  }

  CacheStatus status() throws IOException {
    return rest(active).status();
  }

  /** The files in all tiers. A block that is filled again gets another name. */
  Set<Path> copies() throws IOException {
    Set<Path> copies = new HashSet<>();
    for (int worker = 0; worker < WORKERS; worker++) {
      try (Stream<Path> all =
          Files.walk(folder.resolve("workers/" + WorkerNames.of(worker) + "/dram"))) {
        all.filter(path -> path.toString().endsWith(".copy")).forEach(copies::add);
      }
    }
    return copies;
  }

  void start(Master master) throws IOException {
    running.put(master, NameNode.createNameNode(new String[0], siteOf(master)));
  }

  void stop(Master master) {
    NameNode stopping = running.remove(master);
    try {
      stopping.stop();
      stopping.join();
    } catch (ExitUtil.ExitException fenced) {
      assertThat(master).as("the NameNode that could not end its log").isNotEqualTo(active);
    }
  }

  /** Fails over as {@code hdfs haadmin} does, unless the active one has been stopped. */
  void failOver() throws IOException {
    if (running.containsKey(active)) {
      nameNode(active).getRpcServer().transitionToStandby(BY_HAND);
    }
    promoteStandby();
  }

  /** Does not tell the active one, which the JournalNode alone fences. */
  void promoteStandby() throws IOException {
    active = standby();
    patiently().until(() -> !nameNode(active).isInSafeMode());
    nameNode(active).getRpcServer().transitionToActive(BY_HAND);
  }

  void awaitAgents(Master master) {
    patiently().until(() -> rest(master).status().nodes().size() == WORKERS);
  }

  @Override
  public void close() throws IOException {
    workers.close();
    List.copyOf(running.keySet()).forEach(this::stop);
    journal.stop(0);
    zooKeeperRelay.close();
    zooKeeper.stop();
  }

  private Configuration siteOf(Master master) {
    Configuration own = site();
    own.set("test.namenode", master.name());
    own.set("dfs.nameservice.id", master == Master.WEST ? "west" : "east");
    if (master != Master.WEST) {
      own.set("dfs.ha.namenode.id", master.name().toLowerCase(Locale.ROOT));
    }
    return own;
  }
}
