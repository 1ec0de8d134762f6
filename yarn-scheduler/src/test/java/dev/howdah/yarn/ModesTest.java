package dev.howdah.yarn;

import static dev.howdah.yarn.TestCluster.A;
import static dev.howdah.yarn.TestCluster.B;
import static dev.howdah.yarn.TestCluster.RACK;
import static dev.howdah.yarn.TestCluster.ask;
import static dev.howdah.yarn.TestCluster.askOnBoth;
import static dev.howdah.yarn.TestCluster.automatic;
import static dev.howdah.yarn.TestCluster.cached;
import static dev.howdah.yarn.TestCluster.call;
import static dev.howdah.yarn.TestCluster.counter;
import static dev.howdah.yarn.TestCluster.settings;
import static dev.howdah.yarn.TestCluster.share;
import static dev.howdah.yarn.TestCluster.steered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceBlacklistRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.MockAM;
import org.apache.hadoop.yarn.server.resourcemanager.MockNM;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What must hold however the ResourceManager schedules. */
class ModesTest {
  private static final int NEVER = 1_000_000;

  @TempDir Path folder;
  private TestCluster cluster;
  private Mode mode;
  private MockNM a;
  private MockNM b;
  private MockAM job;

  @BeforeEach
  void configure() throws Exception {
    cluster = new TestCluster();
  }

  @AfterEach
  void stop() throws Exception {
    cluster.close();
  }

  @ParameterizedTest
  @EnumSource
  void hintedJobWaitsForItsCacheAndIsCapped(Mode mode) throws Exception {
    start(mode);
    cluster.apply(settings());
    askOnBoth(job, 4, cached(A, 4), share(1000));
    expectFirstRound(2, 0);
    expectNextRound(4, 0);
    assertThat(counter("Launches.locality.cache")).isEqualTo(4);
    await().until(() -> !cluster.coordinator.heard.isEmpty());
    assertThat(cluster.coordinator.heard.get(0).getQueue()).isEqualTo("root.default");
  }

  @ParameterizedTest
  @EnumSource
  void steeredJobWaitsForTheHostsThatItNamesAndIsCapped(Mode mode) throws Exception {
    start(mode);
    cluster.apply(settings());
    cluster.steer(steered(job));
    call(job, ask("*", 4), ask(RACK, 4), ask(A, 4));
    expectFirstRound(2, 0);
    expectNextRound(4, 0);
    assertThat(counter("Launches.locality.named")).isEqualTo(4);
  }

  @ParameterizedTest
  @EnumSource
  void coldJobIsSpreadEvenlyAndNeverWaits(Mode mode) throws Exception {
    start(mode);
    cluster.apply(automatic());
    askOnBoth(job, 8, share(0));
    expectFirstRound(1, 1);
    expectNextRound(3, 3);
    assertThat(counter("Skips")).isZero();
  }

  @ParameterizedTest
  @EnumSource
  void blacklistedCacheIsNeitherUsedNorAwaited(Mode mode) throws Exception {
    start(mode);
    cluster.apply(automatic());
    var blacklist = ResourceBlacklistRequest.newInstance(List.of(A), List.of());
    job.allocate(AllocateRequest.newInstance(0, 0, List.of(), List.of(), blacklist));
    askOnBoth(job, 2, cached(A, 2), share(1000));
    reportAll();
    expect(0, 2);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "FAIR.*") // Fair has no labels.
  void cacheInAnotherPartitionIsNeitherUsedNorAwaited(Mode mode) throws Exception {
    start(mode);
    cluster.apply(automatic());
    var labels = cluster.rm.getRMContext().getNodeLabelManager();
    labels.addToCluserNodeLabelsWithDefaultExclusivity(Set.of("gpu"));
    labels.replaceLabelsOnNode(Map.of(a.getNodeId(), Set.of("gpu")));
    cluster.rm.drainEvents();
    askOnBoth(job, 2, cached(A, 2), share(1000));
    reportAll();
    expect(0, 2);
  }

  @ParameterizedTest
  @EnumSource
  void reservationIsKeptAndFilledEvenIfTheRuleWouldWait(Mode mode) throws Exception {
    start(mode);
    cluster.apply(settings().setMaxWaitMillis(0));
    MockAM holder = fill(7);
    var held = holder.allocate(List.of(), List.of()).getAllocatedContainers();
    List<ResourceRequest> asks = List.of(ask("*", 1), ask(RACK, 1), ask(A, 1), ask(B, 1));
    asks.forEach(each -> each.setCapability(Resource.newInstance(2048, 2)));
    call(job, cached("elsewhere", 1), share(1000));
    job.allocate(asks, List.of());
    reportUntil(() -> !cluster.attempt(job).getReservedContainers().isEmpty());

    cluster.apply(settings().setEnabled(false));
    cluster.apply(settings().setCacheSkips(NEVER).setDataSkips(NEVER));
    reportAll();
    assertThat(cluster.attempt(job).getReservedContainers()).isNotEmpty();
    holder.allocate(List.of(), held.stream().map(each -> each.getId()).toList());
    reportUntil(() -> cluster.containers(job) == 1);
  }

  @ParameterizedTest
  @EnumSource
  void roomMadeByPreemptionIsNotDeclined(Mode mode) throws Exception {
    String capacity = "yarn.resourcemanager.monitor.capacity.preemption.";
    cluster.site.setBoolean(
        YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, !mode.name().startsWith("FAIR"));
    cluster.site.setInt(capacity + "monitoring_interval", 50);
    cluster.site.setInt(capacity + "max_wait_before_kill", 0);
    cluster.site.setInt(capacity + "total_preemption_per_round", 1);
    cluster.site.setInt(capacity + "natural_termination_factor", 1);
    cluster.site.setBoolean("yarn.scheduler.fair.preemption", true);
    cluster.site.setInt("yarn.scheduler.fair.waitTimeBeforeKill", 0);
    start(mode);
    cluster.apply(settings().setCacheSkips(NEVER).setDataSkips(NEVER));
    MockAM holder = fill(8);
    askOnBoth(job, 4, cached("elsewhere", 4), share(1000));
    reportUntil(() -> cluster.containers(job) == 4);
    assertThat(cluster.containers(holder)).isLessThanOrEqualTo(12);
  }

  @ParameterizedTest
  @EnumSource(names = {"ASYNCHRONOUS", "MULTI_NODE_ASYNCHRONOUS", "FAIR_CONTINUOUS"})
  void otherApplicationsAreNotCapped(Mode mode) throws Exception {
    start(mode);
    cluster.apply(settings());
    askOnBoth(job, 16);
    expectFirstRound(8, 8);
  }

  @ParameterizedTest
  @EnumSource(names = {"SYNCHRONOUS", "FAIR"}) // The others do not repeat themselves.
  void otherApplicationsGetExactlyWhatStockGivesThem(Mode mode) throws Exception {
    cluster.site.setFloat("yarn.scheduler.fair.locality.threshold.node", 1);
    cluster.site.setFloat("yarn.scheduler.fair.locality.threshold.rack", 1);
    YarnConfiguration stock = new YarnConfiguration(cluster.site);
    start(mode);
    cluster.apply(settings());
    List<Integer> withHowdah = grantsForRandomAsks();
    cluster.close();

    cluster = new TestCluster();
    stock.forEach(entry -> cluster.site.set(entry.getKey(), entry.getValue()));
    cluster.site.unset(YarnConfiguration.RM_APPLICATION_MASTER_SERVICE_PROCESSORS);
    start(mode);
    assertThat(withHowdah).contains(0, 1, 3).isEqualTo(grantsForRandomAsks());
  }

  private List<Integer> grantsForRandomAsks() throws Exception {
    Random random = new Random(1);
    List<Integer> grants = new ArrayList<>();
    for (int step = 0; step < 20; step++) {
      int tasks = 1 + random.nextInt(4);
      var asks = List.of(ask("*", tasks), ask(RACK, tasks), ask(A, random.nextInt(tasks + 1)));
      var running = cluster.attempt(job).getLiveContainers();
      job.allocate(asks, running.stream().map(each -> each.getContainerId()).toList());
      cluster.rm.drainEvents();
      grants.add(cluster.grants(job, random.nextBoolean() ? a : b, 1)[0]);
    }
    return grants;
  }

  private void start(Mode chosen) throws Exception {
    mode = chosen;
    mode.configure(cluster.site, folder);
    cluster.start();
    a = cluster.node(A, 8);
    b = cluster.node(B, 8);
    job = cluster.application();
  }

  /** Starts an application in the other queue that holds this many containers on each node. */
  private MockAM fill(int each) throws Exception {
    MockAM holder = cluster.application("holder", "YARN", "other");
    List<ResourceRequest> asks =
        List.of(ask("*", 2 * each), ask(RACK, 2 * each), ask(A, each), ask(B, each));
    asks.get(0).setRelaxLocality(false);
    asks.get(1).setRelaxLocality(false);
    holder.allocate(asks, List.of());
    reportUntil(() -> cluster.containers(holder) == 2 * each);
    return holder;
  }

  /** Has each node offered for one heartbeat. */
  private void expectFirstRound(int onA, int onB) throws Exception {
    if (mode == Mode.MULTI_NODE) {
      cluster.heartbeat(b); // Any heartbeat offers every node.
    } else if (!mode.hasThreads()) {
      reportAll();
    }
    expect(onA, onB);
  }

  private void expectNextRound(int onA, int onB) throws Exception {
    reportAll();
    expect(onA, onB);
  }

  private void expect(long onA, long onB) {
    await()
        .during(Duration.ofMillis(mode.hasThreads() ? 100 : 0))
        .untilAsserted(
            () ->
                assertThat(List.of(cluster.containersOn(A, job), cluster.containersOn(B, job)))
                    .containsExactly(onA, onB));
  }

  private void reportAll() throws Exception {
    cluster.heartbeat(b);
    cluster.heartbeat(a);
  }

  private void reportUntil(BooleanSupplier done) {
    await()
        .until(
            () -> {
              reportAll();
              return done.getAsBoolean();
            });
  }
}
