package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.proto.Access;
import dev.howdah.proto.Report;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FurtherCopiesTest {
  private static final long BYTES = 100;
  private static final long HOT = 0;

  private final FakeCluster cluster = new FakeCluster(1000, 200, 200, 200, 200);
  private final String grep = cluster.submit("grep");

  @ParameterizedTest
  @ValueSource(strings = {"window", "adaptive", "lru"})
  void missesEarnCopiesUpToTheLimitWhichGoWhenTheBlockCools(String ranking) {
    setPolicy(FakeCluster.POLICY.replace("ranking: window", "ranking: " + ranking));
    read(0, HOT, 1);
    read(1, HOT, 3);
    assertThat(holders(HOT)).containsExactly("node0");
    read(1, HOT, 1);
    assertThat(holders(HOT)).containsExactly("node0", "node1");
    read(2, HOT, 3);
    assertThat(holders(HOT)).as("each copy needs a demand of its own").hasSize(2);
    read(2, HOT, 1);
    read(3, HOT, 20);
    assertThat(holders(HOT)).containsExactly("node0", "node1", "node2");

    pass(Duration.ofMinutes(10));
    assertThat(holders(HOT)).hasSize(3);
    pass(Duration.ofMinutes(10));
    assertThat(holders(HOT)).containsExactly("node0");
  }

  @Test
  void furtherCopyIsNoFirstRead() {
    read(0, HOT, 1);
    read(1, HOT, 4);
    assertThat(holders(HOT)).hasSize(2);
    assertThat(cluster.coordinator.timeline(Duration.ZERO).offers()).containsEntry("admitted", 1L);
  }

  @Test
  void observingEvictsNoCooledCopyButKeepsToTheLimit() {
    read(0, HOT, 1);
    read(1, HOT, 4);
    setPolicy(FakeCluster.POLICY + "mode: observe");
    pass(Duration.ofHours(1));
    assertThat(holders(HOT)).hasSize(2);
    setPolicy(FakeCluster.POLICY + "mode: observe\nmaxCopies: 1");
    pass(Duration.ofSeconds(1));
    assertThat(holders(HOT)).hasSize(1);
  }

  @Test
  void localHitsAndOccasionalMissesEarnNone() {
    for (int round = 0; round < 20; round++) {
      read(0, HOT, 50);
      read(1, HOT, 1);
      pass(Duration.ofMinutes(4));
    }
    assertThat(holders(HOT)).containsExactly("node0");
  }

  @Test
  void hitsAcrossTheNetworkEarnNone() {
    read(0, HOT, 1);
    for (int i = 0; i < 4; i++) {
      cluster.agents.get(0).read(access(HOT).setRemote(true));
    }
    cluster.settle();
    read(1, HOT, 1);
    assertThat(holders(HOT)).containsExactly("node0");
  }

  @Test
  void furtherCopyCompetesWithItsOwnReadsAndNotItsBlocks() {
    read(0, HOT, 100);
    read(1, 1, 6);
    read(1, 2, 8);
    read(1, HOT, 5);
    assertThat(cluster.agents.get(1).blocks()).containsExactly(1L, 2L);
    read(1, HOT, 2);
    assertThat(cluster.agents.get(1).blocks()).containsExactly(HOT, 2L);
    read(1, 3, 8);
    assertThat(cluster.agents.get(1).blocks()).containsExactly(2L, 3L);
    assertThat(holders(HOT)).containsExactly("node0");
  }

  @Test
  void furtherCopyTakesThePlaceOfALostFirst() {
    read(0, HOT, 1);
    read(1, HOT, 4);
    cluster.agents.get(0).lose(HOT);
    pass(Duration.ofHours(1));
    assertThat(holders(HOT)).containsExactly("node1");
    read(0, HOT, 1);
    assertThat(holders(HOT)).containsExactly("node1");
  }

  @Test
  void heirGetsTheBlocksRankUnreadAndLeavesNoneToTheNextCopy() {
    read(0, HOT, 100);
    read(1, HOT, 20);
    cluster.agents.get(0).lose(HOT);
    pass(Duration.ofSeconds(30));
    read(1, 1, 30);
    read(1, 2, 40);
    assertThat(cluster.agents.get(1).blocks()).containsExactly(HOT, 2L);

    read(2, 3, 8);
    read(2, 4, 8);
    read(2, HOT, 5);
    assertThat(holders(HOT)).containsExactly("node1");
  }

  @Test
  void wholeCopyStaysRatherThanAPartialFirst() {
    Access.Builder part = access(HOT).setWantedBytes(10).setChargeBytes(10).setReadBytes(10);
    cluster.agents.get(0).read(part);
    for (int i = 0; i < 4; i++) {
      cluster.settle();
      cluster.agents.get(1).read(part);
    }
    cluster.settle();
    read(1, HOT, 1);
    assertThat(holders(HOT)).hasSize(2);
    pass(Duration.ofHours(1));
    assertThat(holders(HOT)).containsExactly("node1");
  }

  @Test
  void pinsPassTheLimitAndLeaveOneCopyWhenTheirDirectiveEnds() {
    for (boolean pinned : new boolean[] {true, false}) {
      cluster.agents.forEach(agent -> agent.setPinned(HOT, BYTES, pinned));
      pass(Duration.ofSeconds(1));
      assertThat(holders(HOT)).hasSize(pinned ? 4 : 1);
    }
  }

  @Test
  void lowerLimitAppliesAtOnce() {
    read(0, HOT, 1);
    read(1, HOT, 4);
    read(2, HOT, 4);
    setPolicy(FakeCluster.POLICY + "maxCopies: 2");
    pass(Duration.ofSeconds(1));
    assertThat(holders(HOT)).containsExactly("node0", "node1");
    setPolicy(FakeCluster.POLICY + "maxCopies: 1");
    pass(Duration.ofSeconds(1));
    read(3, HOT, 20);
    assertThat(holders(HOT)).containsExactly("node0");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 10})
  void copiesOutliveAFailoverAndStillCool(int recentReads) {
    cluster.agents.forEach(agent -> agent.recentReads = recentReads);
    read(0, HOT, 1);
    read(1, HOT, 4);
    cluster.startCoordinator();
    pass(Duration.ofSeconds(1));
    assertThat(holders(HOT)).hasSize(2);
    pass(Duration.ofMinutes(20));
    assertThat(holders(HOT)).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"window", "adaptive"})
  void viewsAgreeAndLimitsHoldUnderRandomDemand(String ranking) {
    setPolicy(FakeCluster.POLICY.replace("ranking: window", "ranking: " + ranking));
    Random random = new Random(1);
    int mostHolders = 0;
    for (int step = 0; step < 5000; step++) {
      FakeAgent agent = cluster.agents.get(random.nextInt(4));
      long block = random.nextInt(1 + random.nextInt(8));
      agent.recentReads = random.nextInt(5);
      switch (random.nextInt(60)) {
        case 0 -> cluster.startCoordinator();
        case 1, 2 -> agent.lose(block);
        case 3 -> pass(Duration.ofMinutes(random.nextInt(10)));
        default -> agent.read(access(block).setRemote(random.nextBoolean()));
      }
      cluster.settle();
      for (long each = 0; each < 8; each++) {
        mostHolders = Math.max(mostHolders, holders(each).size());
      }
    }
    assertThat(mostHolders).isEqualTo(3);
    assertThat(cluster.agents).allMatch(agent -> agent.refusedFills == 0);
  }

  private void setPolicy(String yaml) {
    cluster.setPolicy(yaml);
    cluster.settle();
  }

  private Access.Builder access(long blockId) {
    return Access.newBuilder()
        .setBlockId(blockId)
        .setBlockBytes(BYTES)
        .setChargeBytes(BYTES)
        .setReadBytes(BYTES)
        .setClient(grep);
  }

  private void read(int node, long blockId, int times) {
    for (int i = 0; i < times; i++) {
      cluster.agents.get(node).read(access(blockId));
      cluster.settle();
    }
  }

  private void pass(Duration time) {
    cluster.pass(time);
    cluster.agents.forEach(agent -> agent.report(Report.newBuilder()));
    cluster.settle();
    cluster.coordinator.tick();
    cluster.settle();
  }

  /** By the agents, with whom the lens must agree. */
  private List<String> holders(long blockId) {
    List<String> holders =
        cluster.agents.stream()
            .filter(agent -> agent.blocks().contains(blockId))
            .map(agent -> agent.uuid)
            .toList();
    assertThat(cluster.view.holdersOf(blockId)).containsExactlyInAnyOrderElementsOf(holders);
    return holders;
  }
}
