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

  @Test
  void runsThatDifferByDateShareWhatTheirReadsTeach() {
    run("report-2026-12-24", 0, 0.6, true);
    assertThat(facts("report-#").source()).isEqualTo("default");
    run("report-2026-12-25", 0, 0.6, true);

    ApplicationFacts facts = facts("report-#");
    assertThat(facts.affinity()).isCloseTo(0.6, within(0.05));
    assertThat(facts.source()).isEqualTo("learned");
    assertThat(facts.learnedFrom()).isEqualTo("reads");
    assertThat(facts.timedHits()).isEqualTo(BLOCKS);
  }

  @Test
  void queriesOfHiveSessionsLearnApartByTheirTables() {
    for (int session = 1; session <= 2; session++) {
      String client = cluster.submit("HIVE-0f8fad5b-d9cb-469f-a165-7086772895" + session + "e");
      String digits = "1700000000000_000" + session;
      query(client, digits, 1, "/warehouse/orders/day=" + session, 0, 0.6);
      query(client, digits, 2, "/warehouse/users/delta_0000001_0000001", BLOCKS / 2, 0.2);
    }
    assertThat(facts("HIVE-# /warehouse/orders").affinity()).isCloseTo(0.6, within(0.07));
    assertThat(facts("HIVE-# /warehouse/users").affinity()).isCloseTo(0.2, within(0.07));
    assertThat(facts("HIVE-# /warehouse/users").runs()).isEqualTo(2);

    assertThat(facts("HIVE-#").hitBytes()).isEqualTo(BLOCKS * BLOCK_BYTES);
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
    run("local", 0, 0.4, false);
    run("local", 0, 0.4, false);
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
    for (String name : new String[] {"wordcount", "wordcount", "other", "other"}) {
      run(name, 0, 0.9, true);
    }
    assertThat(facts("wordcount").affinity()).isEqualTo(0.087);
    assertThat(facts("wordcount").learned()).isCloseTo(0.9, within(0.05));

    cluster.setPolicy("{ranking: window, affinity: {learn: false}}");
    run("wordcount", 0, 0.9, true);
    assertThat(facts("wordcount").affinity()).isEqualTo(0.25);
  }

  @Test
  void applicationThatGetsNoHitsIsGivenAFewToLearnFrom() {
    for (int round = 0; round < 3; round++) {
      run("aggregation", 0, 0.321, true);
      run("newcomer", 100, 0.7, true);
    }
    assertThat(facts("newcomer").learned()).isCloseTo(0.7, within(0.05));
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
    run("report 1", 0, 0.6, true);
    run("report 2", 0, 0.6, true);
    double learned = facts("report #").affinity();
    SummaryStore keeper = new SummaryStore(new FileStore(folder), "pool");
    keeper.save(cluster.coordinator.applications().summaries());

    cluster.startCoordinator();
    cluster.coordinator.applications().restore(keeper.load());
    assertThat(facts("report #").affinity()).isCloseTo(learned, within(0.025));
    assertThat(facts("report #").timedMisses()).isEqualTo(BLOCKS);
  }

  @Test
  void hitsAndMissesThatBeganTogetherAreStoredAsPairs(@TempDir Path folder) throws IOException {
    run("report", 0, 0.6, true);
    String client = cluster.submit("report");
    long startMillis = cluster.nowMillis;
    for (long block = BLOCKS - 10; block < BLOCKS + 10; block++) {
      long millis = block < BLOCKS ? 4800 : 12_000; // Three times as slow as the first run.
      cluster.nowMillis = startMillis + millis;
      read(client, block, 1000 * millis, true);
    }
    assertThat(facts("report").affinity()).isCloseTo(0.6, within(0.06));
    SummaryStore keeper = new SummaryStore(new FileStore(folder), "pool");
    keeper.save(cluster.coordinator.applications().summaries());

    cluster.startCoordinator();
    cluster.coordinator.applications().restore(keeper.load());
    assertThat(facts("report").affinity()).isCloseTo(0.6, within(0.06));
  }

  @Test
  void formatOneOpensWhole(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("howdah-applications-pool.json"), FORMAT_1);
    cluster
        .coordinator
        .applications()
        .restore(new SummaryStore(new FileStore(folder), "pool").load());
    assertThat(facts("report-#"))
        .isEqualTo(
            new ApplicationFacts(
                "report-#", 0.5, "learned", 0.5, "reads", null, 30, 40, 3, 9, 0, 0, 0));
  }

  private ApplicationFacts facts(String name) {
    return cluster.coordinator.applications().facts(new Viewer("", true)).stream()
        .filter(each -> each.name().equals(name))
        .findAny()
        .orElseThrow();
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
