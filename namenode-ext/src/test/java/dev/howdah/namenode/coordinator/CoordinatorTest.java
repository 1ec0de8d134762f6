package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.namenode.coordinator.agents.AgentSession;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.proto.Access;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Orders;
import dev.howdah.proto.Report;
import dev.howdah.proto.Tier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoordinatorTest {
  private static final long BLOCK_BYTES = 128 << 20;
  private static final long LOGS = 1;
  private static final long SALES = 2;

  private final FakeCluster cluster = new FakeCluster(1000, BLOCK_BYTES, BLOCK_BYTES);
  private final FakeAgent node = cluster.agents.get(0);
  private final FakeAgent other = cluster.agents.get(1);
  private final String grep = cluster.submit("grep-search");
  private final String aggregation = cluster.submit("aggregation");
  private final String wordCount = cluster.submit("wordcount");

  @AfterEach
  void viewsAgree() {
    cluster.settle();
    cluster.assertViewsAgree(10);
  }

  @Test
  void grepKeepsItsBlockAgainstWordCount() {
    read(LOGS, grep, 1);
    read(SALES, wordCount, 1);
    assertThat(node.blocks()).containsExactly(LOGS);
  }

  @Test
  void grepTakesWordCountsRoom() {
    read(SALES, wordCount, 1);
    read(LOGS, grep, 1);
    assertThat(node.blocks()).containsExactly(LOGS);
  }

  @Test
  void frequentReaderKeepsItsBlockAgainstRareReaderOfHigherAffinity() {
    read(SALES, aggregation, 3);
    read(LOGS, grep, 1);
    assertThat(node.blocks()).containsExactly(SALES);
  }

  @Test
  void accessesExpireWithTheWindow() {
    read(LOGS, grep, 5);
    cluster.pass(Duration.ofMinutes(11));
    read(SALES, wordCount, 1);
    assertThat(node.blocks()).containsExactly(LOGS);
    cluster.pass(Duration.ofMinutes(1));
    read(SALES, wordCount, 1);
    assertThat(node.blocks()).containsExactly(SALES);
  }

  @Test
  void loopLargerThanTheTierDoesNotRewriteIt() {
    for (int round = 0; round < 5; round++) {
      read(LOGS, grep, 1);
      read(SALES, grep, 1);
    }
    assertThat(node.fills).isOne();
  }

  @Test
  void gapBetweenReportsFollowsTheNumberOfAgents() {
    FakeCluster large = new FakeCluster(1000, new long[250]);
    assertThat(large.agents).allMatch(agent -> agent.reportGapMillis == 400);

    large.agents.subList(99, 250).forEach(FakeAgent::disconnect);
    large.coordinator.tick();
    large.settle();
    assertThat(large.agents.subList(0, 99)).allMatch(agent -> agent.reportGapMillis == 0);
  }

  @Test
  void blockIsCachedOnce() {
    read(LOGS, grep, 1);
    other.read(LOGS, BLOCK_BYTES, BLOCK_BYTES, grep);
    cluster.settle();
    assertThat(other.blocks()).isEmpty();
  }

  @Test
  void footerDoesNotLoadItsBlock() {
    node.read(LOGS, BLOCK_BYTES, 64 << 10, grep);
    cluster.settle();
    assertThat(node.blocks()).isEmpty();
  }

  @Test
  void accessCountsByTheShareThatItRead() {
    read(SALES, aggregation, 1);
    node.read(LOGS, BLOCK_BYTES, BLOCK_BYTES / 2, grep); // 0.319 against 0.321
    cluster.settle();
    assertThat(node.blocks()).containsExactly(SALES);
  }

  @Test
  void changedAffinityReachesRunningApplications() {
    read(SALES, wordCount, 1);
    read(LOGS, grep, 1);
    cluster.setPolicy(FakeCluster.POLICY.replace("0.087", "0.9"));
    read(SALES, wordCount, 1);
    assertThat(node.blocks()).containsExactly(SALES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "attempt_", "attempt_1", "attempt_1_2", "DFSClient_attempt_9_9_m_0"})
  void readOfNoKnownApplicationHasTheDefaultAffinity(String client) {
    read(SALES, wordCount, 2); // 0.174
    read(LOGS, client, 1); // 0.25
    assertThat(node.blocks()).containsExactly(LOGS);
  }

  @Test
  void observingRanksButFillsNothingAndTurnsTheSchedulerOff() {
    cluster.setPolicy(FakeCluster.POLICY + "mode: observe");
    read(LOGS, grep, 1);
    assertThat(node.fills).isZero();
    assertThat(cluster.status().trackedBlocks()).isOne();
    assertThat(cluster.toScheduler)
        .map(command -> command.getSettings().getEnabled())
        .containsExactly(true, false);
  }

  @Test
  void newCoordinatorKeepsTheRanksThatAgentsRemember() {
    read(LOGS, grep, 1);
    cluster.startCoordinator();
    read(SALES, cluster.submit("aggregation"), 1);
    assertThat(node.blocks()).containsExactly(LOGS);
  }

  @Test
  void lostReportOfAnEvictionIsMendedByTheNextReport() {
    read(LOGS, grep, 1);
    node.lose(LOGS);
    node.outbox.clear();
    assertThat(cluster.view.holdersOf(LOGS)).containsExactly(node.uuid);

    node.report(Report.newBuilder());
    cluster.settle();
    assertThat(cluster.view.holdersOf(LOGS)).isEmpty();
    read(LOGS, grep, 1);
    assertThat(node.blocks()).containsExactly(LOGS);
  }

  @Test
  void silentAgentIsAskedForAFullReport() {
    cluster.pass(AgentSession.LONGEST_SILENCE);
    other.report(Report.newBuilder());
    cluster.settle();
    cluster.pass(Duration.ofSeconds(1));
    cluster.coordinator.tick();
    assertThat(node.inbox).anyMatch(AgentCommand::hasResync);
    assertThat(other.inbox).isEmpty();
  }

  @Test
  void returningNodeDropsWhatWasCachedElsewhereMeanwhile() {
    read(LOGS, grep, 1);
    node.disconnect();
    assertThat(cluster.view.holdersOf(LOGS)).isEmpty();
    other.read(LOGS, BLOCK_BYTES, BLOCK_BYTES, grep);
    cluster.settle();
    node.connect(cluster.coordinator);
    cluster.settle();
    assertThat(node.blocks()).isEmpty();
    assertThat(other.blocks()).containsExactly(LOGS);
  }

  @Test
  void tierWithAProblemAdmitsNothingAndSaysWhy() {
    node.problem = "the folder is read-only";
    read(LOGS, grep, 1);
    assertThat(node.fills).isZero();
    assertThat(cluster.status().nodes().get(0).tiers().get(0).problem()).isEqualTo(node.problem);
  }

  @Test
  void tierWithAWarningShowsItAndStillAdmits() {
    node.warning = "one folder hangs";
    read(LOGS, grep, 1);
    assertThat(node.blocks()).containsExactly(LOGS);
    assertThat(cluster.status().nodes().get(0).tiers().get(0).warning()).isEqualTo(node.warning);
  }

  @Test
  void shrunkenTierEvicts() {
    read(LOGS, grep, 1);
    node.capacities.put(Tier.TIER_DRAM, BLOCK_BYTES / 2);
    node.report(Report.newBuilder());
    cluster.settle();
    assertThat(node.blocks()).isEmpty();
  }

  @Test
  void trackedBlocksStayWithinTheLimitAndCachedOnesAreKept() {
    read(LOGS, grep, 1);
    for (long block = 100; block < 3000; block++) {
      read(block, wordCount, 1);
    }
    assertThat(cluster.status().trackedBlocks()).isEqualTo(1000);
    assertThat(node.blocks()).containsExactly(LOGS);
  }

  @Test
  void smallFilesThatFillTheTableDoNotStopCaching() {
    for (long block = 100; block < 1300; block++) {
      node.read(block, 1024, 1024, wordCount);
      cluster.settle();
    }
    assertThat(node.blocks()).hasSize(750);
    node.read(LOGS, 1024, 1024, grep);
    cluster.settle();
    assertThat(node.blocks()).hasSize(750).contains(LOGS);
  }

  @Test
  void faultInAMessageEndsItsStreamAndTheViewIsRebuilt() {
    read(LOGS, grep, 1);
    List<Throwable> faults = new ArrayList<>();
    cluster.onFault = faults::add;
    cluster.view.add(SALES, List.of("left half way"));
    cluster.view.watch(
        blockId -> {
          throw new IllegalStateException("a bug");
        });
    node.lose(LOGS);
    node.deliverOne();
    cluster.view.watch(blockId -> {});
    cluster.coordinator.tick();

    assertThat(node.closed).isTrue();
    assertThat(faults).hasSize(1);
    assertThat(cluster.view.holdersOf(SALES)).isEmpty();
  }

  @Test
  void faultInOneStepOfTheTickSkipsNoOtherAndTheViewIsRebuilt() {
    cluster.coordinator.warm(
        List.of(new BlockReplicas(LOGS, BLOCK_BYTES / 2, List.of(node.uuid))),
        Duration.ofSeconds(1),
        null);
    cluster.settle();
    List<Throwable> faults = new ArrayList<>();
    cluster.onFault = faults::add;
    cluster.outOfService =
        () -> {
          throw new IllegalStateException("a bug");
        };
    cluster.tickAfter(Duration.ofSeconds(1));
    assertThat(faults).hasSize(1);
    read(SALES, grep, 5);
    assertThat(node.blocks()).as("once the hold has ended").containsExactly(SALES);

    cluster.view.add(LOGS, List.of("left half way"));
    cluster.tickAfter(Duration.ofSeconds(1));
    assertThat(cluster.view.holdersOf(LOGS)).isEmpty();
  }

  @Test
  void ordersOfOneReportLeaveInOneMessage() {
    read(LOGS, wordCount, 1);
    Report.Builder report = Report.newBuilder();
    for (long block = 2; block < 6; block++) {
      cluster.open(block, "/data/file");
      report.addAccesses(
          Access.newBuilder()
              .setBlockId(block)
              .setBlockBytes(1000)
              .setChargeBytes(1000)
              .setReadBytes(1000)
              .setClient(grep));
    }
    node.report(report);
    node.deliverOne();

    assertThat(node.inbox).hasSize(1);
    Orders orders = node.inbox.element().getOrders();
    assertThat(orders.getEvictList()).containsExactly(LOGS);
    assertThat(orders.getFillList()).map(Fill::getOrderId).hasSize(4).doesNotHaveDuplicates();
  }

  @Test
  void agentThatStillAnswersIsNotDisplacedButASilentOneIs() {
    read(LOGS, grep, 1);
    FakeAgent second = new FakeAgent(node.uuid, BLOCK_BYTES);
    second.connect(cluster.coordinator);
    second.settle();
    assertThat(second.closed).isTrue();
    second.disconnect();
    assertThat(node.closed).isFalse();
    assertThat(cluster.view.holdersOf(LOGS)).containsExactly(node.uuid);

    cluster.pass(Duration.ofSeconds(6));
    second.connect(cluster.coordinator);
    second.settle();
    assertThat(node.closed).isTrue();
    assertThat(second.closed).isFalse();
    cluster.agents.set(0, second);
  }

  @Test
  void textsOfATierAreKeptOnlyInPart() {
    node.warning = "x".repeat(1 << 20);
    read(LOGS, grep, 1);
    assertThat(cluster.status().nodes().get(0).tiers().get(0).warning()).hasSizeLessThan(1100);
  }

  @Test
  void standbyOrdersNothingAndShowsNothing() {
    read(LOGS, grep, 1);
    cluster.coordinator.standBy();
    assertThat(node.closed).isTrue();
    assertThat(cluster.view.holdersOf(LOGS)).isEmpty();
    assertThat(cluster.coordinator.status()).isEmpty();

    cluster.agents.forEach(FakeAgent::disconnect);
    cluster.agents.forEach(agent -> agent.connect(cluster.coordinator));
    read(SALES, grep, 3);
    assertThat(node.blocks()).containsExactly(LOGS);
    cluster.coordinator.activate(2, "pool");
  }

  private void read(long block, String client, int times) {
    for (int i = 0; i < times; i++) {
      node.read(block, BLOCK_BYTES, BLOCK_BYTES, client);
      cluster.settle();
    }
  }
}
