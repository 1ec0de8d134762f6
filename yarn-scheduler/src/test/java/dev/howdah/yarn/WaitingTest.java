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

import dev.howdah.proto.Load;
import dev.howdah.proto.Steered;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.MockAM;
import org.apache.hadoop.yarn.server.resourcemanager.MockNM;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How long a job waits, on four nodes that report in turn. */
class WaitingTest {
  private static final List<String> HOSTS = List.of(A, B, "127.0.0.4", "127.0.0.5");

  @TempDir Path folder;
  private final List<MockNM> nodes = new ArrayList<>();
  private TestCluster cluster;

  @AfterEach
  void stop() throws Exception {
    cluster.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"SYNCHRONOUS", "FAIR"})
  void fiftyTasksOnOneCachedTableStartAsSoonAsWithNoCache(Mode mode) throws Exception {
    start(mode, 64);
    cluster.apply(automatic());
    List<Integer> uncached = startsOfFiftyTasks(cluster.application(), HOSTS, share(0));
    assertThat(startsOfFiftyTasks(cluster.application(), HOSTS, share(1000), cached(A, 50)))
        .zipSatisfy(uncached, (with, without) -> assertThat(with).isGreaterThanOrEqualTo(without));
    assertThat(counter("Skips")).isZero();
  }

  @Test
  void fiftySteeredTasksOnOneHostDoNotWaitForIt() throws Exception {
    start(Mode.FAIR, 64);
    cluster.apply(automatic());
    MockAM job = cluster.application();
    cluster.steer(steered(job));
    assertThat(startsOfFiftyTasks(job, List.of(A))).containsExactly(8, 16, 24, 32, 40, 48, 50);
  }

  @ParameterizedTest
  @EnumSource(names = {"SYNCHRONOUS", "FAIR"})
  void cacheLocalLaunchesDoNotPutOffMaxWait(Mode mode) throws Exception {
    start(mode, 64);
    cluster.apply(settings().setMaxWaitMillis(100));
    MockAM job = cluster.application();
    askOnBoth(job, 50, cached(A, 50), share(1000));
    assertThat(cluster.grants(job, nodes.get(1), 1)).containsExactly(0);
    long declinedMillis = Time.monotonicNow();
    await().until(() -> Time.monotonicNow() - declinedMillis >= 100);
    assertThat(cluster.grants(job, nodes.get(0), 1)).containsExactly(2);
    assertThat(cluster.grants(job, nodes.get(1), 1)).containsExactly(2);

    call(job, ask("*", 0));
    askOnBoth(job, 10);
    assertThat(cluster.grants(job, nodes.get(1), 1)).as("new asks wait afresh").containsExactly(0);
  }

  @Test
  void automaticWaitIsOneRoundForAHostWithRoom() throws Exception {
    start(Mode.SYNCHRONOUS, 8);
    cluster.apply(automatic());
    MockAM job = cluster.application();
    askOnBoth(job, 1, cached(A, 1), share(1000));
    assertThat(cluster.grants(job, nodes.get(1), 6)).containsExactly(0, 0, 0, 0, 0, 1);
  }

  @Test
  void fullHostIsNotAwaitedAndTheCoordinatorHearsOfIt() throws Exception {
    start(Mode.SYNCHRONOUS, 8);
    cluster.apply(automatic());
    MockAM holder = cluster.application();
    fill(holder, 0);
    MockAM job = cluster.application();
    askOnBoth(job, 1, cached(A, 1), share(1000));
    assertThat(cluster.grants(job, nodes.get(1), 1)).containsExactly(1);
    await()
        .untilAsserted(
            () ->
                assertThat(cluster.coordinator.loads)
                    .last()
                    .matches(load -> load.getFullHostsList().equals(List.of(A)))
                    .matches(load -> load.getOpenHostsCount() == nodes.size() - 1));

    fill(holder, 2);
    fill(holder, 3);
    awaitLoad(Load.newBuilder().setBusy(true));
    cluster.coordinator.close();
    cluster.coordinator = new ScriptedCoordinator(cluster.coordinator.port);
    awaitLoad(Load.newBuilder().setBusy(true));
  }

  @Test
  void busyClusterAwaitsNoHostAndReportsWhereASessionHasContainers() throws Exception {
    start(Mode.SYNCHRONOUS, 8);
    cluster.apply(automatic());
    MockAM session = cluster.application("HIVE-1", "TEZ", "default");
    MockAM other = cluster.application();
    fill(session, 2);
    fill(other, 3);
    call(other, ask("*", 7), ask(RACK, 7), ask(B, 7));
    assertThat(cluster.grants(other, nodes.get(1), 1)).containsExactly(7);
    call(other, ask("*", 2), ask(RACK, 2), ask(A, 2));
    assertThat(cluster.grants(other, nodes.get(0), 1)).containsExactly(2);

    MockAM job = cluster.application();
    askOnBoth(job, 1, cached(A, 1), share(1000));
    assertThat(cluster.grants(job, nodes.get(1), 1)).containsExactly(1);
    Load.Builder expected = Load.newBuilder().setBusy(true);
    expected
        .addHeldBuilder()
        .setApplicationId(session.getApplicationAttemptId().getApplicationId().toString())
        .addHosts(HOSTS.get(2));
    awaitLoad(expected);
  }

  @Test
  void loadIsThatOfTheDefaultPartitionAlone() throws Exception {
    start(Mode.SYNCHRONOUS, 8);
    var labels = cluster.rm.getRMContext().getNodeLabelManager();
    labels.addToCluserNodeLabelsWithDefaultExclusivity(Set.of("gpu"));
    for (MockNM node : nodes.subList(1, nodes.size())) {
      labels.replaceLabelsOnNode(Map.of(node.getNodeId(), Set.of("gpu")));
    }
    awaitLoad(Load.newBuilder().addOpenHosts(A));
    fill(cluster.application(), 0);
    awaitLoad(Load.newBuilder().setBusy(true));
  }

  @Test
  void steeringByUserMayComeFirstAndCoversOnlyEnginesAndTheirAsksForHosts() throws Exception {
    start(Mode.FAIR, 64);
    cluster.apply(automatic());
    cluster.steer(Steered.newBuilder().setUser("ada").setValidMillis(-1));
    MockAM tez = cluster.application("query", "TEZ", "default");
    MockAM other = cluster.application("service", "YARN", "default");
    ResourceRequest reducers = ask("*", 5);
    reducers.setPriority(Priority.newInstance(30));
    call(tez, ask("*", 1), ask(RACK, 1), ask(A, 1), reducers);
    call(other, ask("*", 3), ask(RACK, 3), ask(A, 3));
    cluster.heartbeat(nodes.get(1));
    assertThat(cluster.containers(other)).isEqualTo(3);
    assertThat(cluster.containers(tez)).isEqualTo(5);
    assertThat(cluster.grants(tez, nodes.get(0), 1)).containsExactly(1);
  }

  @Test
  void hintsBeatSteering() throws Exception {
    start(Mode.SYNCHRONOUS, 8);
    cluster.apply(automatic());
    MockAM job = cluster.application();
    cluster.steer(steered(job));
    askOnBoth(job, 1, cached(A, 1), share(1000));
    assertThat(cluster.grants(job, nodes.get(1), 1)).containsExactly(0);
  }

  private void start(Mode mode, int gigabytes) throws Exception {
    cluster = new TestCluster();
    mode.configure(cluster.site, folder);
    cluster.start();
    for (String host : HOSTS) {
      nodes.add(cluster.node(host, gigabytes));
    }
  }

  /** How many have started after each round of heartbeats. */
  private List<Integer> startsOfFiftyTasks(MockAM job, List<String> hosts, ResourceRequest... hints)
      throws Exception {
    call(job, hints);
    List<ResourceRequest> asks = new ArrayList<>(List.of(ask("*", 50), ask(RACK, 50)));
    hosts.forEach(host -> asks.add(ask(host, 50)));
    job.allocate(asks, List.of());
    List<Integer> started = new ArrayList<>();
    while (!started.contains(50) && started.size() < 30) {
      for (MockNM node : nodes) {
        cluster.heartbeat(node);
      }
      started.add(cluster.containers(job));
    }
    return started;
  }

  private void fill(MockAM holder, int node) throws Exception {
    call(holder, ask("*", 8), ask(RACK, 8), ask(HOSTS.get(node), 8));
    assertThat(cluster.grants(holder, nodes.get(node), 1)).containsExactly(8);
  }

  private void awaitLoad(Load.Builder expected) {
    await().untilAsserted(() -> assertThat(cluster.coordinator.loads).endsWith(expected.build()));
  }
}
