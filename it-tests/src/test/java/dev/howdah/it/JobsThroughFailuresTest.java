package dev.howdah.it;

import static dev.howdah.it.FederatedCluster.BY_HAND;
import static dev.howdah.sandbox.jobs.ExampleJob.WORD_COUNT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.howdah.sandbox.AgentMeters;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Outage;
import dev.howdah.sandbox.Ports;
import dev.howdah.sandbox.WorkerNames;
import dev.howdah.sandbox.jobs.JobMeter;
import dev.howdah.sandbox.jobs.SampleLog;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.yarn.FileSystemBasedConfigurationProvider;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.RMHAServiceTarget;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.FileSystemRMStateStore;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real jobs on two workers and two ResourceManagers, while a master fails. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class JobsThroughFailuresTest {
  private static final int BLOCKS = 6;
  private static final long BLOCK_BYTES = 1 << 20;
  private static final Path INPUT = new Path("/access.log");

  private static EmbeddedCluster cluster;
  private static ResourceManager second;
  private static JobMeter meter;
  private static String text;

  @BeforeAll
  static void start(@TempDir java.nio.file.Path folder, @TempDir java.nio.file.Path queues)
      throws Exception {
    WorkerNames.install();
    // The first gives a user nothing but a master, so all maps wait for the second.
    writeQueues(queues.resolve("one"), 0.01);
    writeQueues(queues.resolve("two"), 1);
    ClusterOptions options = highlyAvailable(queues);
    Configuration addresses = new YarnConfiguration();
    options.site().forEach(addresses::set);
    Future<EmbeddedCluster> starting = inBackground(() -> EmbeddedCluster.start(folder, options));
    patiently().until(() -> starting.isDone() || promote(addresses));
    cluster = starting.get();
    meter = new JobMeter(cluster.folder(), cluster.configuration(), cluster.rest());

    YarnConfiguration own = new YarnConfiguration(cluster.configuration());
    own.set(YarnConfiguration.RM_HA_ID, "two");
    second = new ResourceManager();
    second.init(own);
    second.start();

    SampleLog.write(cluster.fileSystem(), INPUT, BLOCKS, 1);
    text = cache(INPUT, BLOCKS);
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
    second.stop();
  }

  @Test
  @Order(1)
  void jobThatOutlivesItsResourceManagerIsPlacedAndCreditedByTheNext() throws Exception {
    assertThat(cluster.rest().status().schedulers()).as("the standby holds no link").isEqualTo(1);
    Future<JobMeter.Run> job = inBackground(() -> meter.run(WORD_COUNT, INPUT, new Path("/out")));
    String id = awaitMasterThatWantsItsMaps();

    makeTheSecondActive();

    JobMeter.Run run = job.get();
    assertThat(run.output()).isEqualTo(wordCounts(text));
    assertThat(run.maps()).isEqualTo(BLOCKS);
    assertThat(run.cacheLocalMaps()).isGreaterThanOrEqualTo(BLOCKS - 1);
    assertThat(cluster.rest().status().schedulers()).isEqualTo(1);
    AdminShell admin = new AdminShell(cluster.configuration());
    JsonNode facts =
        patiently().until(() -> admin.json("-explainApp", id), each -> each.has("runtimeSeconds"));
    assertThat(facts.get("hitBytes").asLong()).isGreaterThanOrEqualTo((BLOCKS - 1) * BLOCK_BYTES);
    assertThat(facts.at("/placement/cacheLocalLaunches").asInt())
        .as("the hints reached the second ResourceManager: %s", facts)
        .isGreaterThanOrEqualTo(BLOCKS - 1);
  }

  @ParameterizedTest
  @EnumSource
  @Order(2)
  void jobGetsItsHitsWhileTheCoordinatorAndZooKeeperAre(Outage outage) throws Exception {
    makeTheSecondActive();
    // With no coordinator only one agent's meters can be read, and it may be either's.
    Path input = new Path("/before-" + outage);
    String part = text.substring(0, (int) BLOCK_BYTES);
    for (int worker = 0; worker < 2; worker++) {
      Path file = new Path(input, "on-" + worker);
      try (OutputStream out = cluster.createOn(worker, file, BLOCK_BYTES)) {
        out.write(part.getBytes(ISO_8859_1));
      }
      cache(file, 1);
    }

    Path meanwhile = new Path("/while-" + outage);
    try (var unused = outage.strike(cluster)) {
      long hitBytes = AgentMeters.hitBytes();
      assertThat(WORD_COUNT.run(cluster.configuration(), input, meanwhile))
          .isEqualTo(wordCounts(part + "\n" + part));
      patiently().until(() -> AgentMeters.hitBytes() >= hitBytes + BLOCK_BYTES);
      assertThat(meter.cachedBlocks(new Path(meanwhile, "part-r-00000"))).isZero();
    }

    cluster.awaitPlugins();
    assertThat(meter.cachedBlocks(INPUT)).isEqualTo(BLOCKS);
    cache(new Path(meanwhile, "part-r-00000"), 1);
    patiently()
        .until(() -> cluster.rest().send("PUT", "v1/policy", "window: 1h").statusCode() == 200);
  }

  /** A ResourceManager reads them anew on becoming active. */
  private static void writeQueues(java.nio.file.Path folder, double userLimit) throws IOException {
    Configuration file = new Configuration(false);
    file.set("yarn.scheduler.capacity.root.queues", "default");
    file.set("yarn.scheduler.capacity.root.default.capacity", "100");
    file.setDouble("yarn.scheduler.capacity.root.default.user-limit-factor", userLimit);
    file.setDouble("yarn.scheduler.capacity.maximum-am-resource-percent", 0.5);
    Files.createDirectories(folder);
    try (OutputStream out = Files.newOutputStream(folder.resolve("capacity-scheduler.xml"))) {
      file.writeXml(out);
    }
  }

  private static ClusterOptions highlyAvailable(java.nio.file.Path queues) throws IOException {
    ClusterOptions options =
        Clusters.STEADY
            .withWorkers(2)
            .withDramBytes(32 << 20)
            .withSiteKey("dfs.blocksize", "" + BLOCK_BYTES)
            .withSiteKey(
                YarnConfiguration.RM_CONFIGURATION_PROVIDER_CLASS,
                FileSystemBasedConfigurationProvider.class.getName())
            .withSiteKey(
                YarnConfiguration.FS_BASED_RM_CONF_STORE,
                queues.toUri() + "${yarn.resourcemanager.ha.id}")
            .withSiteKey(YarnConfiguration.RM_HA_ENABLED, "true")
            .withSiteKey(YarnConfiguration.AUTO_FAILOVER_ENABLED, "false")
            .withSiteKey(YarnConfiguration.RM_HA_IDS, "one,two")
            .withSiteKey(YarnConfiguration.RM_HA_ID, "one")
            .withSiteKey(YarnConfiguration.RECOVERY_ENABLED, "true")
            .withSiteKey(YarnConfiguration.RM_STORE, FileSystemRMStateStore.class.getName())
            .withSiteKey(YarnConfiguration.FS_RM_STATE_STORE_URI, "file://${sandbox.home}/yarn")
            .withSiteKey(YarnConfiguration.CLIENT_FAILOVER_SLEEPTIME_BASE_MS, "100")
            .withSiteKey(YarnConfiguration.CLIENT_FAILOVER_SLEEPTIME_MAX_MS, "250")
            .withSiteKey(YarnConfiguration.CLIENT_FAILOVER_MAX_ATTEMPTS, "1000")
            .withSiteKey(YarnConfiguration.RM_WORK_PRESERVING_RECOVERY_SCHEDULING_WAIT_MS, "5000");
    for (String id : List.of("one", "two")) {
      options = options.withSiteKey(YarnConfiguration.RM_HOSTNAME + "." + id, "localhost");
      for (String key : YarnConfiguration.getServiceAddressConfKeys(new Configuration())) {
        options = options.withSiteKey(key + "." + id, "localhost:" + Ports.unused());
      }
    }
    return options;
  }

  private static void makeTheSecondActive() throws IOException {
    resourceManager(cluster.configuration(), "one").transitionToStandby(BY_HAND);
    resourceManager(cluster.configuration(), "two").transitionToActive(BY_HAND);
  }

  private static boolean promote(Configuration site) throws IOException {
    resourceManager(site, "one").transitionToActive(BY_HAND);
    return true;
  }

  private static HAServiceProtocol resourceManager(Configuration site, String id)
      throws IOException {
    YarnConfiguration own = new YarnConfiguration(site);
    own.set(YarnConfiguration.RM_HA_ID, id);
    return new RMHAServiceTarget(own).getProxy(own, (int) Readers.TIMEOUT.toMillis());
  }

  /** Returns its id once the first ResourceManager has had its hints. */
  private static String awaitMasterThatWantsItsMaps() throws IOException {
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(cluster.configuration());
      yarn.start();
      List<ApplicationReport> running =
          patiently()
              .until(
                  () -> yarn.getApplications(EnumSet.of(YarnApplicationState.RUNNING)),
                  found -> !found.isEmpty());
      patiently().until(() -> SchedulerGauges.value("Applications") == 1);
      return running.get(0).getApplicationId().toString();
    }
  }

  /** Reads the file until it is cached, and returns it. */
  private static String cache(Path file, int blocks) {
    return patiently()
        .until(
            () -> {
              try (var in = cluster.fileSystem().open(file)) {
                String all = new String(in.readAllBytes(), ISO_8859_1);
                return meter.cachedBlocks(file) == blocks ? all : "";
              }
            },
            all -> !all.isEmpty());
  }

  private static String wordCounts(String words) {
    return Stream.of(words.split("\\s+"))
        .collect(groupingBy(word -> word, TreeMap::new, counting()))
        .entrySet()
        .stream()
        .map(word -> word.getKey() + "\t" + word.getValue() + "\n")
        .collect(joining());
  }

  private static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  private static ConditionFactory patiently() {
    return FederatedCluster.patiently().atMost(Duration.ofMinutes(5));
  }
}
