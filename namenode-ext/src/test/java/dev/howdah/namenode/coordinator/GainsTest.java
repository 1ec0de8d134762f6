package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.api.Comparison;
import dev.howdah.api.GainTimeline;
import dev.howdah.namenode.applications.Applications;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.store.FileStore;
import dev.howdah.namenode.store.SummaryStore;
import dev.howdah.proto.Access;
import dev.howdah.proto.Outcome;
import dev.howdah.proto.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GainsTest {
  private static final long BLOCK = 1000;

  private final FakeCluster cluster = new FakeCluster(1000, 10 * BLOCK);

  @Test
  void reportLeavesOutARunThatSpansAChangeOfModeAndSurvivesTheStore(@TempDir Path folder)
      throws IOException {
    read(cluster.submit("grep"));
    cluster.setPolicy("mode: observe");
    cluster.finish(Outcome.newBuilder().setRuntimeMillis(1));
    for (long seconds : new long[] {10, 20, 30}) {
      read(cluster.submit("grep"));
      cluster.finish(Outcome.newBuilder().setRuntimeMillis(1000 * seconds));
    }
    read(cluster.submit("grep"));
    cluster.finish(Outcome.newBuilder().setRuntimeMillis(1).setFailed(true));
    SummaryStore keeper = new SummaryStore(new FileStore(folder), "pool");
    keeper.save(cluster.coordinator.applications().summaries());

    cluster.startCoordinator();
    cluster.coordinator.applications().restore(keeper.load());
    Comparison grep =
        cluster.coordinator.applications().comparisons(new Viewer("alice", false)).get(0);
    assertThat(grep.active()).isNull();
    assertThat(grep.observe())
        .extracting("runs", "runtimeSeconds", "runtimeDeviationSeconds")
        .containsExactly(3L, 20.0, 10.0);
  }

  @Test
  void takingAnothersNameShowsNothingOfTheirRuns() {
    read(cluster.submit("payroll", "alice", "root.a"));
    cluster.submit("payroll", "mallory", "root.a");
    Applications applications = cluster.coordinator.applications();
    Viewer mallory = new Viewer("mallory", false);
    assertThat(applications.facts(mallory)).isEmpty();
    assertThat(
            applications
                .factsOf("application_1700000000000_0002", mallory)
                .orElseThrow()
                .recurring())
        .isNull();
  }

  @Test
  void timelineOfTwoDaysKeepsTheLastInBoundedPoints() {
    for (int minute = 0; minute < 2 * 24 * 60; minute++) {
      read("");
      cluster.pass(Duration.ofMinutes(1));
      cluster.coordinator.tick();
    }
    List<GainTimeline.Point> points = cluster.coordinator.timeline(Duration.ofDays(2)).points();
    assertThat(points)
        .hasSize(120)
        .allMatch(point -> point.seconds() == 720 && point.hitBytes() == 12 * BLOCK);
  }

  @Test
  void stalledReadSavesNothingAndASlowOneNoMoreThanADiskWouldTake() {
    String grep = cluster.submit("grep");
    read(grep);
    cluster.agents.get(0).read(hit(grep, Duration.ofSeconds(30)));
    cluster.settle();
    assertThat(savedSeconds()).isZero();

    cluster.agents.get(0).read(hit(grep, Duration.ofSeconds(1)));
    cluster.settle();
    assertThat(savedSeconds()).isBetween(0.05, 0.051);

    cluster.agents.get(0).read(hit(grep, Duration.ofNanos(362_000)));
    cluster.settle();
    assertThat(savedSeconds()).as("0.638 ms more").isBetween(0.0507, 0.0508);
  }

  @Test
  void shortCircuitOpensStandBesideTheHitShare() {
    read("");
    read("");
    cluster
        .agents
        .get(0)
        .report(Report.newBuilder().setShortCircuitHits(100).setShortCircuitMisses(200));
    cluster.settle();

    assertThat(cluster.status())
        .extracting("hitBytes", "missBytes", "shortCircuitHits", "shortCircuitMisses")
        .containsExactly(BLOCK, BLOCK, 100L, 200L);
  }

  private static Access.Builder hit(String client, Duration open) {
    return Access.newBuilder()
        .setBlockId(1)
        .setBlockBytes(BLOCK)
        .setChargeBytes(BLOCK)
        .setReadBytes(BLOCK)
        .setClient(client)
        .setDurationMicros(open.toNanos() / 1000);
  }

  private double savedSeconds() {
    return cluster.coordinator.timeline(Duration.ofHours(1)).taskSecondsSaved();
  }

  private void read(String client) {
    cluster.agents.get(0).read(1, BLOCK, BLOCK, client);
    cluster.settle();
  }
}
