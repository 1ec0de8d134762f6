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
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.management.ObjectName;
import org.apache.hadoop.fs.Path;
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
  private static final int BLOCKS = 8;
  private static final Path INPUT = new Path("/access.log");
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  @TempDir static java.nio.file.Path temporary;
  @AutoClose private static EmbeddedCluster cluster;
  private static JobMeter meter;
  private static String stockOutput;
  private static JobMeter.Run cold;
  private static final Set<Listeners.Listener> listenersDuringJob = new HashSet<>();

  @BeforeAll
  static void runOnStockHadoopAndThenCold() throws Exception {
    try (EmbeddedCluster stock =
        startWithInput("stock", ClusterOptions.DEFAULT.withHowdah(false))) {
      stockOutput = WORD_COUNT.run(stock.configuration(), INPUT, new Path("/stock"));
    }
    assertThat(stockOutput).contains("status=200\t");

    cluster = startWithInput("with howdah", ClusterOptions.DEFAULT.withDramBytes(64 << 20));
    meter = new JobMeter(cluster.folder(), cluster.configuration(), cluster.rest());
    var job = new FutureTask<>(() -> meter.run(WORD_COUNT, INPUT, new Path("/cold")));
    new Thread(job).start();
    await()
        .atMost(PATIENCE)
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
    EmbeddedCluster started = EmbeddedCluster.start(temporary.resolve(name), options);
    SampleLog.write(started.fileSystem(), INPUT, BLOCKS, 1);
    return started;
  }

  @Test
  void coldJobReadsFromDiskAndWritesWhatStockHadoopDoes() {
    assertThat(cold.cacheLocalMaps()).isZero();
    assertThat(cold.hitShare()).isLessThan(0.25);
    assertThat(cold.output()).isEqualTo(stockOutput);
  }

  @Test
  void warmJobRunsBesideItsCacheAndWritesWhatStockHadoopDoes() throws IOException {
    await().atMost(PATIENCE).until(() -> meter.cachedBlocks(INPUT) == BLOCKS);

    JobMeter.Run warm = meter.run(WORD_COUNT, INPUT, new Path("/warm"));

    assertThat(warm.maps()).isEqualTo(BLOCKS);
    assertThat(warm.cacheLocalShare()).isGreaterThanOrEqualTo(0.85);
    assertThat(warm.hitShare()).isGreaterThanOrEqualTo(0.9);
    assertThat(warm.output()).isEqualTo(stockOutput);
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
    await().atMost(PATIENCE).until(enabled, Double.valueOf(0)::equals);
    cluster.rest().putPolicy(before);
    await().atMost(PATIENCE).until(enabled, Double.valueOf(1)::equals);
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
