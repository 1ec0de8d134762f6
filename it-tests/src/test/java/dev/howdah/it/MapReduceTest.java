package dev.howdah.it;

import static dev.howdah.sandbox.jobs.ExampleJob.WORD_COUNT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.jobs.JobMeter;
import dev.howdah.sandbox.jobs.SampleLog;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import javax.management.ObjectName;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.v2.app.rm.preemption.NoopAMPreemptionPolicy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Real jobs are slow, so these tests share one cluster and one cold run. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MapReduceTest {
  private static final String HOOK_KEY = "yarn.app.mapreduce.am.preemption.policy";
  private static final int BLOCKS = 8;
  private static final int SMALL_FILE_BYTES = 64 << 10;
  private static final Path INPUT = new Path("/access.log");
  private static final Path SMALL_FILES = new Path("/small");
  private static final List<String> LINES =
      IntStream.range(10, 22).mapToObj(i -> "line-" + i).toList();
  private static final Duration TIMEOUT = Duration.ofMinutes(5);

  @TempDir static java.nio.file.Path temporary;
  @AutoClose private static EmbeddedCluster cluster;
  private static JobMeter meter;
  private static String stockOutput;
  private static List<String> matchesWithHookAlone;
  private static String logWithHookAlone;
  private static JobMeter.Run cold;
  private static final Set<Listeners.Listener> listenersDuringJob = new HashSet<>();

  @BeforeAll
  static void runOnStockHadoopAndThenCold() throws Exception {
    try (EmbeddedCluster stock = startWithInput("stock", Clusters.STEADY.withHowdah(false))) {
      stockOutput = WORD_COUNT.run(stock.configuration(), INPUT, new Path("/stock"));
      OldApiJob hooked = new OldApiJob(stock.configuration(), SMALL_FILES, new Path("/hooked"));
      hooked.conf.set(HOOK_KEY, "dev.howdah.hooks.MapReduceHook");
      matchesWithHookAlone = hooked.submit().matches();
      logWithHookAlone = hooksLastWords(hooked, stock, 1);
    }
    assertThat(stockOutput).contains("status=200\t");

    cluster = startWithInput("with howdah", Clusters.STEADY.withDramBytes(64 << 20));
    meter = new JobMeter(cluster.folder(), cluster.configuration(), cluster.rest());
    var job = new FutureTask<>(() -> meter.run(WORD_COUNT, INPUT, new Path("/cold")));
    new Thread(job).start();
    await()
        .atMost(TIMEOUT)
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () -> {
              listenersDuringJob.addAll(Listeners.ofThisProcessTree());
              return job.isDone();
            });
    cold = job.get();
  }

  private static EmbeddedCluster startWithInput(String name, ClusterOptions options)
      throws IOException {
    // Four files of three replicas fill a page of a located listing.
    EmbeddedCluster started =
        EmbeddedCluster.start(temporary.resolve(name), options.withSiteKey("dfs.ls.limit", "12"));
    SampleLog.write(started.fileSystem(), INPUT, BLOCKS, 1);
    for (String line : LINES) {
      try (var out = started.fileSystem().create(new Path(SMALL_FILES, line))) {
        out.writeBytes(line + " ".repeat(SMALL_FILE_BYTES - line.length() - 1) + "\n");
      }
    }
    return started;
  }

  private static String hooksLastWords(OldApiJob job, EmbeddedCluster on, int attempt) {
    return await()
        .atMost(TIMEOUT)
        .until(() -> job.masterLog(on.folder(), attempt), log -> log.contains("Howdah paired"));
  }

  @Test
  void coldJobReadsFromDiskAndWritesWhatStockHadoopDoes() {
    assertThat(cold.cacheLocalMaps()).isZero();
    assertThat(cold.hitShare()).isLessThan(0.25);
    assertThat(cold.output()).isEqualTo(stockOutput);
  }

  @Test
  void warmJobRunsBesideItsCacheAndWritesWhatStockHadoopDoes() throws IOException {
    await().atMost(TIMEOUT).until(() -> meter.cachedBlocks(INPUT) == BLOCKS);

    JobMeter.Run warm = meter.run(WORD_COUNT, INPUT, new Path("/warm"));

    assertThat(warm.maps()).isEqualTo(BLOCKS);
    assertThat(warm.cacheLocalShare()).isGreaterThanOrEqualTo(0.85);
    assertThat(warm.hitShare()).isGreaterThanOrEqualTo(0.9);
    assertThat(warm.output()).isEqualTo(stockOutput);
  }

  @Test
  void jobWithTheHookAloneRunsRightAndListsItsFolderByPages() {
    assertThat(matchesWithHookAlone).containsExactlyInAnyOrderElementsOf(LINES);
    assertThat(logWithHookAlone)
        .contains("Howdah made 3 NameNode calls in its first round", "Howdah paired 0 maps");
  }

  @Test
  void jobWithTheSchedulerPluginAloneRunsRight() throws IOException {
    OldApiJob job = new OldApiJob(cluster.configuration(), SMALL_FILES, new Path("/unhooked"));
    job.conf.set(HOOK_KEY, NoopAMPreemptionPolicy.class.getName());
    assertThat(job.submit().matches()).containsExactlyInAnyOrderElementsOf(LINES);
    assertThat(job.masterLog(cluster.folder(), 1)).isNotEmpty().doesNotContain("dev.howdah.hooks");
  }

  @Test
  void restartedMasterFromAFrameworkArchivePlacesTheCombinedSplitsThatAreLeft() throws Exception {
    await().atMost(TIMEOUT).until(MapReduceTest::warmSmallFiles);
    OldApiJob job = new OldApiJob(cluster.configuration(), SMALL_FILES, new Path("/restarted"));
    job.useFramework(new Path("/framework.zip"), cluster.folder().resolve("tasks/lib"));
    job.conf.setInt("mapreduce.input.fileinputformat.split.maxsize", 2 * SMALL_FILE_BYTES);
    job.conf.setInt("mapreduce.job.running.map.limit", 2);
    job.submit();
    await().atMost(TIMEOUT).until(job::hasFinishedAMap);
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(cluster.configuration());
      yarn.start();
      yarn.failApplicationAttempt(job.attempt(1));
    }

    assertThat(job.matches()).containsExactlyInAnyOrderElementsOf(LINES);
    assertThat(hooksLastWords(job, cluster, 2)).containsPattern("Howdah paired [1-9]");
  }

  private static boolean warmSmallFiles() throws IOException {
    boolean allCached = true;
    for (String line : LINES) {
      Path file = new Path(SMALL_FILES, line);
      try (var in = cluster.fileSystem().open(file)) {
        allCached &= in.readAllBytes().length > 0 && meter.cachedBlocks(file) == 1;
      }
    }
    return allCached;
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void daemonsAndApplicationMasterListenOnLoopbackAlone() {
    assertThat(listenersDuringJob)
        .anyMatch(listener -> listener.pid() != ProcessHandle.current().pid())
        .extracting(Listeners.Listener::address)
        .allMatch(InetAddress::isLoopbackAddress);
  }

  @Test
  void changeOfPolicyReachesTheScheduler() throws Exception {
    String before = cluster.rest().policy();
    ObjectName gauge =
        new ObjectName("howdah.resourcemanager:name=howdahSchedulerEnabled,type=gauges");
    Callable<Object> enabled =
        () -> ManagementFactory.getPlatformMBeanServer().getAttribute(gauge, "Value");

    cluster.rest().putPolicy("scheduling: {enabled: false}");
    await().atMost(TIMEOUT).until(enabled, Double.valueOf(0)::equals);
    cluster.rest().putPolicy(before);
    await().atMost(TIMEOUT).until(enabled, Double.valueOf(1)::equals);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void jobSucceedsWhileTheCoordinatorIsUnreachable() throws IOException {
    cluster.restartNameNode(Map.of("dfs.namenode.plugins", ""));
    assertThatThrownBy(() -> cluster.rest().status()).hasMessageContaining("404");

    assertThat(WORD_COUNT.run(cluster.configuration(), INPUT, new Path("/alone")))
        .isEqualTo(stockOutput);
  }
}
