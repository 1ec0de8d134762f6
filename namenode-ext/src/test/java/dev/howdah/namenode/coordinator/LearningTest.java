package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.howdah.api.ApplicationFacts;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.locations.BlockLocationEventQueue.BlockLocationEvent;
import dev.howdah.namenode.store.FileStore;
import dev.howdah.namenode.store.SummaryStore;
import dev.howdah.proto.Access;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Simulated tasks, whose times have a known affinity and some noise. */
class LearningTest {
  private static final long BLOCK_BYTES = 128 << 20;
  private static final int BLOCKS = 40;

  /** Exactly as the first release stores it. Never change this text. */
  private static final String FORMAT_1 =
      """
      {"format":1,"applications":[{"name":"report-#","runs":9,
       "readTimes":{"hits":30,"hitLog":1.0,"misses":40,"missLog":1.693},
       "runTimes":{"cold":{"runs":1,"hitShare":0.0,"cost":9.0},"warm":{"runs":2,"hitShare":1.0,"cost":3.0}}}]}
      """;

  private final FakeCluster cluster = new FakeCluster(1000, BLOCKS * BLOCK_BYTES);
  private final FakeAgent node = cluster.agents.get(0);
  private final Random random = new Random(1);
  private long nextInput = 1000;

  @Test
  void runsThatDifferByDateShareWhatTheirReadsTeach() {
    turns("report-2026-12-24", 0.6, true, 2);
    assertThat(facts("report-#").source()).isEqualTo("default");
    assertThat(facts("report-#").notLearnedBecause()).isEqualTo("too-few-samples");
    turns("report-2026-12-25", 0.6, true, 1);

    ApplicationFacts facts = facts("report-#");
    assertThat(facts.affinity()).isCloseTo(0.6, within(0.05));
    assertThat(facts.source()).isEqualTo("learned");
    assertThat(facts.learnedFrom()).isEqualTo("reads");
    assertThat(facts.learnedLow()).isBetween(0.45, 0.6);
    assertThat(facts.learnedHigh()).isBetween(0.6, 0.75);
    assertThat(facts.timedHits()).isEqualTo(3 * BLOCKS);
  }

  @Test
  void startUpOfASmallColdRunIsNoCostOfMisses() {
    readWhole("other", 0, 20 << 20, 1);
    for (int turn = 1; turn <= 4; turn++) {
      readWhole("word count", 0, 20 << 20, 24_000);
      readWhole("word count", turn, 100_000, 6_000);

      ApplicationFacts facts = facts("word count");
      assertThat(facts.hitBytes()).isEqualTo(turn * (20L << 20));
      assertThat(facts.source()).isEqualTo("default");
      assertThat(facts.learnedLow()).isNull();
      assertThat(facts.notLearnedBecause()).isEqualTo("unlike-runs");
    }
  }

  @Test
  void noisyRunsTeachNothing() {
    readWhole("etl", 0, BLOCK_BYTES, 37_000);
    readWhole("etl", 0, BLOCK_BYTES, 42_000);
    assertThat(facts("etl").source()).isEqualTo("default");
    assertThat(facts("etl").notLearnedBecause()).isEqualTo("too-few-samples");

    readWhole("etl", 1, BLOCK_BYTES, 55_000);
    readWhole("etl", 1, BLOCK_BYTES, 25_000);
    readWhole("etl", 2, BLOCK_BYTES, 30_000);
    readWhole("etl", 2, BLOCK_BYTES, 45_000);
    ApplicationFacts facts = facts("etl");
    assertThat(facts.source()).isEqualTo("default");
    assertThat(facts.learned()).isNull();
    assertThat(facts.notLearnedBecause()).isEqualTo("interval-too-wide");
    assertThat(facts.learnedLow()).isZero();
    assertThat(facts.learnedHigh()).isGreaterThan(0.3);
  }

  @Test
  void valueIsGivenUpWhenItsIntervalWidens() {
    turns("local", 0.4, false, 3);
    assertThat(facts("local").source()).isEqualTo("learned");
    long revisions = cluster.coordinator.applications().revisions();

    run("local", nextInput - BLOCKS, -3, false);
    assertThat(facts("local").source()).isEqualTo("default");
    assertThat(facts("local").notLearnedBecause()).isEqualTo("interval-too-wide");
    assertThat(cluster.coordinator.applications().revisions()).isGreaterThan(revisions);
  }

  @Test
  void queriesOfHiveSessionsLearnApartByTheirTables() {
    node.capacities.put(Tier.TIER_DRAM, 4 * BLOCKS * BLOCK_BYTES);
    for (int session = 1; session <= 8; session++) {
      String client = cluster.submit("HIVE-0f8fad5b-d9cb-469f-a165-7086772895" + session + "e");
      String digits = "1700000000000_000" + session;
      long first = (session - 1L) / 2 * BLOCKS;
      query(client, digits, 1, "/warehouse/orders/day=" + session, first, 0.6);
      query(client, digits, 2, "/warehouse/users/delta_0000001_0000001", first + BLOCKS / 2, 0.2);
    }
    assertThat(facts("HIVE-# /warehouse/orders").affinity()).isCloseTo(0.6, within(0.07));
    assertThat(facts("HIVE-# /warehouse/users").affinity()).isCloseTo(0.2, within(0.07));
    assertThat(facts("HIVE-# /warehouse/users").runs()).isEqualTo(8);

    assertThat(facts("HIVE-#").hitBytes()).isEqualTo(4 * BLOCKS * BLOCK_BYTES);
  }

  private void query(
      String client, String digits, int dag, String folder, long firstBlock, double affinity) {
    String master = "tez_appmaster_appattempt_" + digits + "_000001";
    cluster.locationEvents.add(
        new BlockLocationEvent(
            new long[] {firstBlock}, true, "alice", master, false, folder, "", null));
    for (long block = firstBlock; block < firstBlock + BLOCKS / 2; block++) {
      cluster.open(block, "alice", "tez_attempt_" + digits + "_" + dag + "_00_000000_0", "");
      long micros = (long) (4e6 * (node.blocks().contains(block) ? 1 - affinity : 1));
      cluster.nowMillis += micros / 1000;
      read(client, block, micros, true);
    }
    cluster.locationEvents.add( // The query's output.
        new BlockLocationEvent(new long[0], true, "alice", master, false, "/tmp/out", "", null));
  }

  @Test
  void untimedReadsAreLearnedFromWholeRuns() {
    turns("local", 0.4, false, 3);
    assertThat(facts("local").affinity()).isCloseTo(0.4, within(0.05));
    assertThat(facts("local").learnedFrom()).isEqualTo("runs");
  }

  @Test
  void runThatWasSeenOnlyInPartTeachesNothing() {
    String client = cluster.submit("local");
    cluster.coordinator.standBy();
    cluster.agents.forEach(FakeAgent::disconnect);
    node.connect(cluster.coordinator);
    cluster.settle();
    cluster.coordinator.activate(2, "pool");
    node.read(0, BLOCK_BYTES, BLOCK_BYTES, client);
    cluster.settle();
    cluster.finish(1_000_000);
    assertThat(facts("local").missBytes()).isEqualTo(BLOCK_BYTES);
    assertThat(facts("local").timedRuns()).isZero();
  }

  @Test
  void ruleBeatsALearnedValueAndLearningCanBeTurnedOff() {
    turns("wordcount", 0.9, true, 3);
    assertThat(facts("wordcount").affinity()).isEqualTo(0.087);
    assertThat(facts("wordcount").learned()).isCloseTo(0.9, within(0.05));

    cluster.setPolicy("{ranking: window, affinity: {learn: false}}");
    run("wordcount", 0, 0.9, true);
    assertThat(facts("wordcount").affinity()).isEqualTo(0.25);
  }

  @Test
  void applicationThatGetsNoHitsIsGivenAFewToLearnFrom() {
    for (int round = 0; round < 6; round++) {
      run("aggregation", 0, 0.321, true);
      run("newcomer", 100, 0.7, true);
    }
    assertThat(facts("newcomer").learned()).isCloseTo(0.7, within(0.05));
  }

  @Test
  void applicationThatCannotBeLearnedIsExploredNowAndThen() {
    node.capacities.put(Tier.TIER_DRAM, 100 * BLOCK_BYTES);
    List<Integer> explored = new ArrayList<>();
    for (int run = 1; run <= 40; run++) {
      read(cluster.submit("never the same input"), run, 4_000_000, true);
      if (node.copyOf(run).getAffinity() == 1) {
        explored.add(run);
      }
    }
    assertThat(explored).containsExactly(2, 3, 4, 5, 6, 7, 8, 16, 17, 32, 33);
  }

  @Test
  void untimedReadsAreExploredOnceThereAreColdRunsToCompare() {
    for (int run = 1; run <= 4; run++) {
      readWhole("local", run, BLOCK_BYTES, 10_000);
    }
    assertThat(node.copyOf(3).getAffinity()).isEqualTo(0.25f);
    assertThat(node.copyOf(4).getAffinity()).isOne();
  }

  @Test
  void hitsDoNotUseUpTheProbes() {
    node.capacities.put(Tier.TIER_DRAM, 3 * BLOCKS * BLOCK_BYTES);
    run("aggregation", 0, 0.321, true);
    run("newcomer", 100, 0.7, false);
    String client = cluster.submit("newcomer");
    for (long block = 0; block < BLOCKS; block++) {
      read(client, block, 1_000_000, true);
    }
    read(client, 200, 4_000_000, true);
    assertThat(node.copyOf(200).getAffinity()).isOne();
  }

  @Test
  void learnedValuesSurviveANewCoordinator(@TempDir Path folder) throws IOException {
    turns("report 1", 0.6, true, 3);
    turns("local", 0.4, false, 3);
    double learned = facts("report #").affinity();
    SummaryStore keeper = new SummaryStore(new FileStore(folder), "pool");
    keeper.save(cluster.coordinator.applications().summaries());

    cluster.startCoordinator();
    cluster.coordinator.applications().restore(keeper.load());
    assertThat(facts("report #").affinity()).isCloseTo(learned, within(0.025));
    assertThat(facts("report #").source()).isEqualTo("learned");
    assertThat(facts("report #").timedMisses()).isEqualTo(3 * BLOCKS);
    assertThat(facts("local").learned()).isCloseTo(0.4, within(0.05));
  }

  @Test
  void hitsAndMissesThatBeganTogetherAreStoredAsPairs(@TempDir Path folder) throws IOException {
    run("report", 0, 0.6, true);
    String client = cluster.submit("report");
    node.capacities.put(Tier.TIER_DRAM, 2 * BLOCKS * BLOCK_BYTES);
    for (int wave = 0; wave < 10; wave++) {
      long startMillis = cluster.nowMillis;
      long missMillis = wave % 2 == 0 ? 4000 : 12_000;
      cluster.nowMillis = startMillis + missMillis * 4 / 10;
      read(client, wave, 400 * missMillis, true);
      cluster.nowMillis = startMillis + missMillis;
      read(client, BLOCKS + wave, 1000 * missMillis, true);
    }
    assertThat(facts("report").affinity()).isCloseTo(0.6, within(0.06));
    SummaryStore keeper = new SummaryStore(new FileStore(folder), "pool");
    keeper.save(cluster.coordinator.applications().summaries());

    cluster.startCoordinator();
    cluster.coordinator.applications().restore(keeper.load());
    assertThat(facts("report").affinity()).isCloseTo(0.6, within(0.06));
  }

  @Test
  void formatOneOpensWholeAndItsValueWaitsForNewSamples(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("howdah-applications-pool.json"), FORMAT_1);
    cluster
        .coordinator
        .applications()
        .restore(new SummaryStore(new FileStore(folder), "pool").load());
    assertThat(facts("report-#"))
        .isEqualTo(
            new ApplicationFacts(
                "report-#",
                0.25,
                "default",
                null,
                null,
                null,
                null,
                "too-few-samples",
                30,
                40,
                3,
                9,
                0,
                0,
                0));

    turns("report-1", 0.8, true, 3);
    assertThat(facts("report-#").learned()).isCloseTo(0.8, within(0.05));
    assertThat(facts("report-#").timedHits()).isEqualTo(30 + 3 * BLOCKS);
  }

  private ApplicationFacts facts(String name) {
    return cluster.coordinator.applications().facts(new Viewer("", true)).stream()
        .filter(each -> each.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  /** In each turn, a cold run on a new input and then a warm one. */
  private void turns(String name, double affinity, boolean timed, int turns) {
    node.capacities.put(Tier.TIER_DRAM, 10 * BLOCKS * BLOCK_BYTES);
    for (int turn = 0; turn < turns; turn++, nextInput += BLOCKS) {
      run(name, nextInput, affinity, timed);
      run(name, nextInput, affinity, timed);
    }
  }

  /** A run with one untimed read. */
  private void readWhole(String name, long block, long bytes, long containerMillis) {
    node.read(block, bytes, bytes, cluster.submit(name));
    cluster.settle();
    cluster.finish(containerMillis);
  }

  private void run(String name, long firstBlock, double affinity, boolean timed) {
    String client = cluster.submit(name);
    long totalMicros = 0;
    for (long block = firstBlock; block < firstBlock + BLOCKS; block++) {
      double share = node.blocks().contains(block) ? 1 - affinity : 1;
      long micros = (long) (4e6 * share * Math.exp(0.1 * random.nextGaussian()));
      totalMicros += micros;
      cluster.nowMillis += micros / 1000;
      read(client, block, micros, timed);
    }
    cluster.finish(totalMicros / 1000);
  }

  private void read(String client, long block, long micros, boolean timed) {
    node.read(
        Access.newBuilder()
            .setBlockId(block)
            .setBlockBytes(BLOCK_BYTES)
            .setChargeBytes(BLOCK_BYTES)
            .setReadBytes(BLOCK_BYTES)
            .setShortCircuit(!timed)
            .setDurationMicros(timed ? micros : 0)
            .setClient(client));
    cluster.settle();
  }
}
