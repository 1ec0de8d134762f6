package dev.howdah.sandbox;

import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.install.Eligibility;
import dev.howdah.base.install.HadoopDaemon;
import dev.howdah.sandbox.Layout.Port;
import dev.howdah.sandbox.hadoop.HdfsDaemons;
import dev.howdah.sandbox.hadoop.LoopbackAgent;
import dev.howdah.sandbox.hadoop.YarnDaemons;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * ZooKeeper and Hadoop's own daemons in this JVM, on loopback, configured by site files alone.
 *
 * <p>The JVM must be started with {@code -Djdk.net.hosts.file=<a new file>} and, for YARN, with
 * {@code -javaagent:howdah-sandbox.jar}. Workers are counted from 0. One thread at a time may start
 * and stop daemons.
 */
public final class EmbeddedCluster implements Closeable {
  // The one folder of data that no site key can move, so it shows whether a cluster ran before.
  private static final String ZOOKEEPER_FOLDER = "zookeeper";

  private final Path folder;
  private final ClusterOptions options;
  private final Layout layout;
  private final Configuration site;
  private final RestClient rest;
  private final EmbeddedZooKeeper zooKeeper;
  private final HdfsDaemons hdfs = new HdfsDaemons();
  private final YarnDaemons yarn = new YarnDaemons();
  private final Map<Integer, Relay> relays = new HashMap<>();
  private @Nullable DistributedFileSystem fileSystem;

  private EmbeddedCluster(Path folder, ClusterOptions options) throws IOException {
    this.folder = folder;
    this.options = options;
    layout = Layout.claim(folder, options.tierBytes());
    SiteFiles.write(layout, options);
    site = SiteFiles.load(layout.home());
    rest = new RestClient(httpUri());
    zooKeeper =
        new EmbeddedZooKeeper(layout.home().resolve(ZOOKEEPER_FOLDER), layout.port(Port.ZOOKEEPER));
  }

  /**
   * Starts a cluster, and returns when every daemon and plugin has joined it. A new cluster is in
   * mode active. One that ran in this folder before has its data, tiers, ports and policy again.
   */
  public static EmbeddedCluster start(Path folder, ClusterOptions options) throws IOException {
    WorkerNames.install();
    if (options.yarn()) {
      LoopbackAgent.requireInstalled();
    }
    EmbeddedCluster cluster = new EmbeddedCluster(folder, options);
    boolean isNew = !Files.exists(cluster.layout.home().resolve(ZOOKEEPER_FOLDER));
    try {
      cluster.startDaemons(isNew);
      return cluster;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeStream(isNew ? cluster : cluster::stop);
      throw e;
    }
  }

  /** Removes what a stopped cluster keeps outside its folder, its tiers above all. */
  public static void release(Path folder) throws IOException {
    Layout.release(folder);
  }

  private void startDaemons(boolean isNew) throws IOException {
    zooKeeper.start();
    if (isNew) {
      HdfsDaemons.format(configuration());
    }
    hdfs.startNameNode(configuration());
    boolean coordinated = hasCoordinator();
    if (coordinated) {
      Waiting.until("the coordinator answers", () -> answers("GET", "v1/policy", ""));
      if (isNew) {
        Waiting.until("the policy is stored", () -> answers("PUT", "v1/policy", "mode: active"));
      }
    }
    for (int worker = 0; worker < options.workers(); worker++) {
      if (coordinated && WorkerSocketFactory.isUsedIn(site)) {
        // An agent must dial from its DataNode's address, and uses no factory of Hadoop's.
        InetAddress own =
            InetAddress.getByName(WorkerSocketFactory.addressOf(WorkerNames.of(worker)));
        relays.put(worker, new Relay(own, layout.port(Port.COORDINATOR)));
      }
      hdfs.startDataNode(worker, workerSite(worker));
    }
    awaitHdfs();
    fileSystem().mkdirs(fileSystem().getHomeDirectory());
    if (options.yarn()) {
      TaskLibraries.linkInto(layout.home());
      yarn.start(site, workers().mapToObj(this::workerSite).toList());
      Waiting.until("every NodeManager registers", () -> yarn.liveNodes() == options.workers());
    }
    if (coordinated) {
      awaitPlugins();
    }
  }

  private boolean hasCoordinator() {
    return HadoopDaemon.NAMENODE.hasPluginIn(site)
        && Eligibility.forecast(HadoopDaemon.NAMENODE, workerSite(0)).isEmpty();
  }

  /** A 503 means not yet; any other refusal will not mend itself. */
  private boolean answers(String method, String route, String body) throws IOException {
    int status = rest.statusOf(method, route, body);
    if (status >= 400 && status != 503) {
      throw new IOException(
          "the coordinator answered " + status + " to " + method + " " + route + ": see the log");
    }
    return status != 503;
  }

  private void awaitHdfs() throws IOException {
    Waiting.until("every DataNode reports and safe mode ends", hdfs::isReady);
  }

  /** Waits until the coordinator hears from every running agent, and from the scheduler. */
  public void awaitPlugins() throws IOException {
    int agents =
        site.get("dfs.datanode.fsdataset.factory", "").startsWith("dev.howdah.")
            ? hdfs.runningDataNodes()
            : 0;
    boolean scheduler =
        options.yarn() && site.get(SiteFiles.PROCESSORS_KEY, "").contains(SiteFiles.PROCESSOR);
    Waiting.until("the coordinator answers", () -> answers("GET", "v1/status", ""));
    Waiting.until("every agent reports", () -> rest.status().nodes().size() >= agents);
    Waiting.until("the scheduler connects", () -> !scheduler || rest.status().schedulers() > 0);
  }

  /** A copy of what a client reads from the site files. */
  public Configuration configuration() {
    return new Configuration(site);
  }

  /** A client that the cluster closes when it stops. */
  public DistributedFileSystem fileSystem() throws IOException {
    if (fileSystem == null) {
      fileSystem = (DistributedFileSystem) FileSystem.newInstance(hdfsUri(), configuration());
    }
    return fileSystem;
  }

  /** Creates a file whose blocks have one replica each, all on one worker. */
  public OutputStream createOn(int worker, org.apache.hadoop.fs.Path file, long blockBytes)
      throws IOException {
    return fileSystem()
        .createFile(file)
        .recursive()
        .replication((short) 1)
        .blockSize(blockBytes)
        .favoredNodes(new InetSocketAddress[] {dataNode(worker).getXferAddress()})
        .build();
  }

  public RestClient rest() {
    return rest;
  }

  public Path folder() {
    return folder;
  }

  public URI hdfsUri() {
    return FileSystem.getDefaultUri(site);
  }

  /** The NameNode's base URL. */
  public URI httpUri() {
    return URI.create("http://" + site.get("dfs.namenode.http-address"));
  }

  public List<String> hosts() {
    return workers().mapToObj(WorkerNames::of).toList();
  }

  /** The folders of every worker's tiers, in the workers' order; none without Howdah. */
  public List<Path> tierFolders() {
    return options.howdah()
        ? workers()
            .mapToObj(worker -> tierFolders(workerSite(worker)))
            .flatMap(List::stream)
            .toList()
        : List.of();
  }

  private static List<Path> tierFolders(Configuration worker) {
    List<Path> folders = new ArrayList<>(SiteKeys.DRAM_DIRS.in(worker));
    if (SiteKeys.PMEM_CAPACITY.in(worker) > 0) {
      folders.addAll(SiteKeys.PMEM_DIRS.in(worker));
    }
    if (SiteKeys.SSD_CAPACITY.in(worker) > 0) {
      folders.addAll(SiteKeys.SSD_DIRS.in(worker));
    }
    return folders;
  }

  public NameNode nameNode() {
    return hdfs.nameNode();
  }

  public DataNode dataNode(int worker) {
    return hdfs.dataNode(worker);
  }

  public EmbeddedZooKeeper zooKeeper() {
    return zooKeeper;
  }

  /** Returns when HDFS serves again; {@link #awaitPlugins} waits for Howdah too. */
  public void restartNameNode() throws IOException {
    restartNameNode(Map.of());
  }

  /** Restarts the NameNode with some keys changed, for it alone and until its next restart. */
  public void restartNameNode(Map<String, String> changedKeys) throws IOException {
    hdfs.stopNameNode();
    Configuration changed = configuration();
    changedKeys.forEach(changed::set);
    hdfs.startNameNode(changed);
    awaitHdfs();
  }

  public void stopDataNode(int worker) {
    hdfs.stopDataNode(worker);
  }

  /** Stops a DataNode if it runs, starts it, and returns when the NameNode has its blocks. */
  public void restartDataNode(int worker) throws IOException {
    restartDataNode(worker, Map.of());
  }

  /** Restarts a DataNode with some keys changed, for it alone and until its next restart. */
  public void restartDataNode(int worker, Map<String, String> changedKeys) throws IOException {
    hdfs.stopDataNode(worker);
    Configuration changed = workerSite(worker);
    changedKeys.forEach(changed::set);
    hdfs.startDataNode(worker, changed);
    awaitHdfs();
  }

  /** Stops every daemon, and keeps data and tiers for a later {@link #start}. */
  public void stop() {
    IOUtils.closeStream(yarn);
    Containers.killAllOf(layout.home());
    IOUtils.closeStream(fileSystem);
    fileSystem = null;
    IOUtils.closeStream(hdfs);
    relays.values().forEach(IOUtils::closeStream);
    zooKeeper.stop();
  }

  /** Stops every daemon and removes the tiers. The folder is the caller's to remove. */
  @Override
  public void close() throws IOException {
    stop();
    release(folder);
  }

  private IntStream workers() {
    return IntStream.range(0, options.workers());
  }

  private Configuration workerSite(int worker) {
    Configuration own = configuration();
    own.set(SiteFiles.WORKER_KEY, WorkerNames.of(worker));
    if (WorkerSocketFactory.isUsedIn(site)) {
      String anyPort = WorkerSocketFactory.addressOf(WorkerNames.of(worker)) + ":0";
      own.set("dfs.datanode.address", anyPort);
      own.set("dfs.datanode.ipc.address", anyPort);
      own.set("dfs.client.context", WorkerNames.of(worker)); // Which has WebHDFS's connections.
    }
    Relay relay = relays.get(worker);
    if (relay != null) {
      own.setInt(SiteKeys.COORDINATOR_PORT.key(), relay.port());
    }
    return own;
  }
}
