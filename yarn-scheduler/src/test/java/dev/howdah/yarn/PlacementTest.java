package dev.howdah.yarn;

import static dev.howdah.yarn.TestCluster.A;
import static dev.howdah.yarn.TestCluster.B;
import static dev.howdah.yarn.TestCluster.RACK;
import static dev.howdah.yarn.TestCluster.ask;
import static dev.howdah.yarn.TestCluster.askOnBoth;
import static dev.howdah.yarn.TestCluster.cached;
import static dev.howdah.yarn.TestCluster.call;
import static dev.howdah.yarn.TestCluster.counter;
import static dev.howdah.yarn.TestCluster.gauge;
import static dev.howdah.yarn.TestCluster.hint;
import static dev.howdah.yarn.TestCluster.settings;
import static dev.howdah.yarn.TestCluster.share;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.base.runtime.Clock;
import dev.howdah.policy.schedule.LaunchDecision;
import dev.howdah.proto.Application;
import dev.howdah.proto.Launches;
import dev.howdah.proto.Outcome;
import dev.howdah.yarn.hadoop.Advisor;
import dev.howdah.yarn.hadoop.Installation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceBlacklistRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.MockAM;
import org.apache.hadoop.yarn.server.resourcemanager.MockNM;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Synchronous Capacity scheduling, where each heartbeat's outcome is exact. */
class PlacementTest {
  private TestCluster cluster;
  private MockNM a;
  private MockNM b;
  private MockAM job;

  @BeforeEach
  void start() throws Exception {
    cluster = new TestCluster();
    cluster.start();
    a = cluster.node(A, 8);
    b = cluster.node(B, 8);
    job = cluster.application();
  }

  @AfterEach
  void stop() throws Exception {
    cluster.close();
  }

  @Test
  void cachedNodeIsTakenAtOnceAndUpToTheCap() throws Exception {
    cluster.apply(settings());
    askOnBoth(job, 5, cached(A, 5), share(1000));
    assertThat(cluster.askedNames(job)).containsExactlyInAnyOrder(A, B, RACK, "*");
    assertThat(cluster.grants(job, b, 2)).containsExactly(0, 0);
    assertThat(cluster.grants(job, a, 4)).containsExactly(2, 2, 1, 0);
    assertThat(counter("Launches.locality.cache")).isEqualTo(5);
    assertThat(counter("Skips")).isEqualTo(2);
  }

  @Test
  void coordinatorHearsWhereAFailedJobsTasksRan() throws Exception {
    cluster.apply(settings());
    askOnBoth(job, 2, cached(A, 2), share(1000));
    assertThat(cluster.grants(job, b, 2)).containsExactly(0, 0);
    assertThat(cluster.grants(job, a, 1)).containsExactly(2);

    job.unregisterAppAttempt(
        FinishApplicationMasterRequest.newInstance(FinalApplicationStatus.FAILED, "", ""), false);
    Outcome outcome =
        await()
            .until(
                () -> cluster.coordinator.heard.stream().filter(Application::hasOutcome).findAny(),
                Optional::isPresent)
            .orElseThrow()
            .getOutcome();
    assertThat(outcome.getFailed()).isTrue();
    assertThat(outcome.getLaunches().getWaitedMillis()).isPositive();
    assertThat(outcome.getLaunches().toBuilder().clearWaitedMillis().build())
        .isEqualTo(Launches.newBuilder().setCacheLocal(2).setSkips(2).build());
  }

  @Test
  void replicaIsTakenAfterItsShareOfC() throws Exception {
    cluster.apply(settings());
    askOnBoth(job, 4, cached(A, 2), share(500));
    assertThat(cluster.grants(job, b, 3)).containsExactly(0, 0, 2);
    assertThat(counter("Launches.locality.replica")).isEqualTo(2);
  }

  @Test
  void anyNodeIsTakenAfterDWithNoStockDelayOnTop() throws Exception {
    cluster.apply(settings());
    call(job, ask("*", 1), ask(RACK, 1), ask(A, 1), cached(A, 1), share(1000));
    assertThat(cluster.grants(job, b, 8)).containsExactly(0, 0, 0, 0, 0, 0, 0, 1);
    assertThat(counter("Launches.locality.remote")).isOne();
  }

  @Test
  void coldJobDoesNotWaitButIsSpread() throws Exception {
    cluster.apply(settings());
    askOnBoth(job, 4, share(0));
    assertThat(cluster.grants(job, a, 1)).containsExactly(2);
    assertThat(cluster.grants(job, b, 1)).containsExactly(2);
  }

  @Test
  void jobStopsWaitingOnceItsCachedTasksHaveContainers() throws Exception {
    cluster.apply(settings());
    askOnBoth(job, 4, cached(A, 2), share(500));
    assertThat(cluster.grants(job, a, 1)).containsExactly(2);
    assertThat(cluster.grants(job, b, 1)).containsExactly(2);
  }

  @Test
  void hintThatPredatesAGrantDoesNotEarnASecondContainer() throws Exception {
    cluster.apply(settings());
    askOnBoth(job, 3, cached(A, 1), cached(B, 2), share(1000));
    assertThat(cluster.grants(job, a, 1)).containsExactly(1);
    assertThat(call(job, cached(A, 1))).isOne();
    assertThat(cluster.grants(job, a, 1)).containsExactly(0);
    // The job has now seen that container, so this is another task.
    call(job, cached(A, 1), cached(B, 1));
    assertThat(cluster.grants(job, a, 1)).containsExactly(1);
  }

  @Test
  void applicationsAndPrioritiesWithoutHintsAreStock() throws Exception {
    cluster.apply(settings());
    ResourceRequest reduces = ask("*", 5);
    reduces.setPriority(Priority.newInstance(10));
    call(job, reduces, ask(A, 0), cached(A, 1), share(1000));
    assertThat(cluster.grants(job, b, 2)).containsExactly(1, 1); // Stock's off-switch limit.

    MockAM other = cluster.application();
    reduces.setNumContainers(0);
    call(job, reduces);
    call(other, ask("*", 6), ask(RACK, 6), ask(A, 6));
    assertThat(cluster.grants(other, a, 1)).containsExactly(6);
  }

  @Test
  void policyIsOffUntilHeardAndThenSwitchesLive() throws Exception {
    MockNM c = cluster.node("127.0.0.4", 4);
    askOnBoth(job, 20, ask("127.0.0.4", 20), cached(A, 20), share(1000));
    assertThat(cluster.askedNames(job)).noneMatch(name -> name.startsWith("howdah:"));
    assertThat(cluster.grants(job, c, 1)).containsExactly(4);
    cluster.apply(settings());
    assertThat(cluster.grants(job, b, 1)).containsExactly(0);
    cluster.apply(settings().setEnabled(false));
    assertThat(cluster.grants(job, b, 1)).containsExactly(8);
  }

  @Test
  void strictAskDoesNotWaitForANodeThatItCannotUse() throws Exception {
    cluster.apply(settings());
    ResourceRequest any = ask("*", 1);
    ResourceRequest rack = ask(RACK, 1);
    any.setRelaxLocality(false);
    rack.setRelaxLocality(false);
    call(job, any, rack, ask(B, 1), cached(A, 1), share(1000));
    assertThat(cluster.grants(job, a, 1)).containsExactly(0);
    assertThat(cluster.grants(job, b, 1)).containsExactly(1);
  }

  @Test
  void blacklistBeatsTheCache() throws Exception {
    cluster.apply(settings());
    ResourceBlacklistRequest blacklist =
        ResourceBlacklistRequest.newInstance(List.of(A), List.of());
    job.allocate(AllocateRequest.newInstance(0, 0, List.of(), List.of(), blacklist));
    askOnBoth(job, 1, cached(A, 1), share(1000));
    assertThat(cluster.grants(job, a, 2)).containsExactly(0, 0);
    assertThat(cluster.grants(job, b, 5)).containsExactly(0, 0, 0, 0, 1);
  }

  @Test
  void labelBeatsTheCache() throws Exception {
    cluster.apply(settings());
    var labels = cluster.rm.getRMContext().getNodeLabelManager();
    labels.addToCluserNodeLabelsWithDefaultExclusivity(Set.of("gpu"));
    labels.replaceLabelsOnNode(Map.of(a.getNodeId(), Set.of("gpu")));
    cluster.rm.drainEvents();
    askOnBoth(job, 1, cached(A, 1), share(1000));
    assertThat(cluster.grants(job, a, 2)).containsExactly(0, 0);
    assertThat(cluster.grants(job, b, 5)).containsExactly(0, 0, 0, 0, 1);
  }

  @Test
  void largeContainerReservesABusyNodeAfterMaxWaitAndGetsIt() throws Exception {
    cluster.apply(settings().setMaxWaitMillis(200));
    call(job, ask("*", 7), ask(RACK, 7), ask(B, 7));
    cluster.heartbeat(b);
    var held = job.allocate(List.of(), List.of()).getAllocatedContainers();

    MockAM large = cluster.application();
    List<ResourceRequest> asks = List.of(ask("*", 1), ask(RACK, 1), ask(B, 1));
    asks.forEach(each -> each.setCapability(Resource.newInstance(2048, 1)));
    call(large, asks.get(0), asks.get(1), asks.get(2), cached(A, 1), share(1000));
    await()
        .until(
            () -> {
              cluster.heartbeat(b);
              return !cluster.attempt(large).getReservedContainers().isEmpty();
            });
    assertThat(counter("Skips")).isZero();

    // A reservation is honoured even once the rule would wait again.
    cluster.apply(settings().setEnabled(false));
    cluster.apply(settings());
    job.allocate(List.of(), List.of(held.get(0).getId()));
    assertThat(cluster.grants(large, b, 1)).containsExactly(1);
  }

  @Test
  void malformedHintsAreDroppedAndTheJobIsStock() throws Exception {
    cluster.apply(settings());
    ResourceRequest oversized = hint("howdah:", 1);
    oversized.setCapability(Resource.newInstance(1 << 30, 1));
    askOnBoth(
        job,
        6,
        oversized,
        share(1001),
        cached(A, -1),
        cached("", 1),
        cached("x".repeat(256), 1),
        hint("howdah:v2:share", 1));
    assertThat(counter("HintsDropped.reason.malformed")).isEqualTo(6);
    assertThat(cluster.grants(job, b, 1)).containsExactly(6);
  }

  @Test
  void excessHintsAreDropped() throws Exception {
    cluster.apply(settings());
    List<ResourceRequest> hints = new ArrayList<>();
    for (int i = 0; i < 10; i++) {
      hints.add(share(0));
      hints.get(i).setPriority(Priority.newInstance(TestCluster.PRIORITY + i));
    }
    for (int i = 0; i < 30_000; i++) {
      hints.add(cached("host" + i, 1));
    }
    askOnBoth(job, 1, hints.toArray(ResourceRequest[]::new));
    assertThat(counter("HintsDropped.reason.excess")).isEqualTo(6 + 20_000);
    assertThat(cluster.grants(job, b, 1)).containsExactly(1);
  }

  @Test
  void abusiveHintsCostAnotherJobNothing() throws Exception {
    cluster.apply(TestCluster.automatic());
    List<ResourceRequest> hints = new ArrayList<>(List.of(share(1000), share(-1)));
    List.of("*", RACK, A).forEach(name -> hints.add(cached(name, Integer.MAX_VALUE)));
    for (int i = 0; i < 15_000; i++) {
      hints.add(cached("host" + i, Integer.MAX_VALUE));
    }
    askOnBoth(job, 1, hints.toArray(ResourceRequest[]::new));
    MockAM other = cluster.application();
    askOnBoth(other, 4, cached(B, 4), share(1000));
    assertThat(cluster.grants(other, a, 1)).containsExactly(0);
    assertThat(cluster.grants(other, b, 2)).containsExactly(2, 2);
    assertThat(cluster.containers(job)).isOne();
  }

  @Test
  void faultGivesTheStockAnswer() throws Exception {
    BrokenAdvisor advisor = new BrokenAdvisor();
    Installation installation = new Installation(cluster.rm.getRMContext(), Clock.SYSTEM);
    installation.installAllocator();
    installation.advise(job.getApplicationAttemptId(), advisor);
    askOnBoth(job, 3);
    assertThat(cluster.grants(job, b, 1)).containsExactly(3);
    assertThat(advisor.faults).contains("offer", "confirm", "launched");
    installation.dismiss(advisor);
  }

  @Test
  void killedApplicationIsForgotten() throws Exception {
    call(job, share(0));
    assertThat(gauge("Applications")).isOne();
    cluster.rm.killApp(job.getApplicationAttemptId().getApplicationId());
    await().until(() -> gauge("Applications") == 0);
  }

  private static final class BrokenAdvisor implements Advisor {
    final List<String> faults = new CopyOnWriteArrayList<>();

    @Override
    public LaunchDecision offer(Candidate node) {
      throw new NoSuchMethodError("offer");
    }

    @Override
    public LaunchDecision confirm(Candidate node) {
      throw new IllegalStateException("confirm");
    }

    @Override
    public void launched(Candidate node) {
      throw new AssertionError("launched");
    }

    @Override
    public boolean advises(int priority, boolean namesHosts) {
      return true;
    }

    @Override
    public void onFault(Throwable cause) {
      faults.add(cause.getMessage());
    }
  }
}
