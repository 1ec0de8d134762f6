package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.api.Coverage;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.proto.Access;
import dev.howdah.proto.Report;
import dev.howdah.proto.Tier;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Slower tiers, partial copies, pins and warming. */
class TiersTest {
  private static final long MIB = 1 << 20;
  private static final long BLOCK_BYTES = 100 * MIB;

  private final FakeCluster cluster = new FakeCluster(1000, 110 * MIB, 110 * MIB);
  private final FakeAgent node = cluster.agents.get(0);
  private final FakeAgent other = cluster.agents.get(1);
  private final String grep = cluster.submit("grep");
  private final String wordCount = cluster.submit("wordcount");

  @AfterEach
  void viewsAgree() {
    cluster.settle();
    cluster.assertViewsAgree(10);
    assertThat(cluster.agents).allMatch(agent -> agent.refusedFills == 0);
  }

  @Test
  void victimMovesDownAndStaysVisibleMeanwhile() {
    addSsd(1);
    read(1, wordCount, 1);
    node.read(2, BLOCK_BYTES, BLOCK_BYTES, grep);
    node.deliverOne();
    assertThat(cluster.view.holdersOf(1)).containsExactly(node.uuid);

    cluster.settle();
    assertThat(node.copyOf(1).getTier()).isEqualTo(Tier.TIER_SSD);
    assertThat(node.copyOf(2).getTier()).isEqualTo(Tier.TIER_DRAM);
  }

  @Test
  void riserMovesUpOnlyWhenFarAhead() {
    addSsd(2);
    read(1, grep, 3);
    cluster.pass(Duration.ofSeconds(1));
    read(2, grep, 5);
    assertThat(node.copyOf(2).getTier()).isEqualTo(Tier.TIER_SSD);
    read(2, grep, 3);
    assertThat(node.copyOf(2).getTier()).isEqualTo(Tier.TIER_DRAM);
    assertThat(node.copyOf(1).getTier()).isEqualTo(Tier.TIER_SSD);
  }

  @Test
  void onALoopLargerThanAllTiersWritesDieAway() {
    addSsd(2);
    for (int round = 0; round < 20; round++) {
      LongStream.range(0, 6).forEach(block -> read(block, grep, 1));
    }
    assertThat(node.fills).isEqualTo(3);
  }

  @Test
  void partialCopyTakesItsOwnRoomAndGrows() {
    readPart(1, 5);
    assertThat(node.copyOf(1).getChargeBytes()).isEqualTo(5 * MIB);
    readPart(1, 8);
    read(2, wordCount, 1);
    assertThat(node.copyOf(1).getChargeBytes()).isEqualTo(8 * MIB);
    assertThat(node.blocks()).containsExactly(1L, 2L);
  }

  @Test
  void partialCopyGivesWayToAWholeOneElsewhere() {
    readPart(1, 5);
    other.read(1, BLOCK_BYTES, BLOCK_BYTES, grep);
    cluster.settle();
    cluster.settle();
    assertThat(node.blocks()).isEmpty();
    assertThat(other.copyOf(1).getPartial()).isFalse();
  }

  @Test
  void pinIsNeverAVictimUntilItIsUnpinned() {
    node.setPinned(1, BLOCK_BYTES, true);
    read(2, grep, 5);
    cluster.coordinator.evict(replicas(1), Duration.ZERO);
    cluster.settle();
    assertThat(node.blocks()).containsExactly(1L);

    node.setPinned(1, BLOCK_BYTES, false);
    read(2, grep, 1);
    assertThat(node.blocks()).containsExactly(2L);
  }

  @Test
  void warmedBlocksSpreadDisplaceBetterOnesAndAreHeldForATime() {
    read(9, grep, 10);
    cluster.coordinator.warm(replicas(1, 2, 3), Duration.ofMinutes(1), null);
    cluster.settle();
    assertThat(cluster.coordinator.coverage(replicas(1, 2, 3)))
        .isEqualTo(new Coverage(3, 3 * BLOCK_BYTES, 2, 2 * BLOCK_BYTES, 0, 0));
    read(9, grep, 1);
    assertThat(node.blocks()).doesNotContain(9L);

    cluster.pass(Duration.ofMinutes(1));
    cluster.coordinator.tick();
    cluster.settle();
    read(9, grep, 1);
    assertThat(node.blocks()).containsExactly(9L);
  }

  @Test
  void evictedBlockIsKeptOutForATime() {
    read(1, grep, 1);
    cluster.coordinator.evict(replicas(1), Duration.ofSeconds(5));
    read(1, grep, 1);
    assertThat(node.blocks()).isEmpty();

    cluster.pass(Duration.ofSeconds(5));
    cluster.coordinator.tick();
    cluster.open(1, "/data/a");
    read(1, grep, 1);
    assertThat(node.blocks()).containsExactly(1L);
  }

  @Test
  void lateReportDoesNotUndoAnEvictionButANewReadCounts() {
    cluster.open(1, "/data/a");
    node.read(1, BLOCK_BYTES, BLOCK_BYTES, grep);
    cluster.coordinator.evict(replicas(1), Duration.ZERO);
    cluster.pass(Duration.ofSeconds(60));
    cluster.coordinator.tick();
    cluster.settle();
    read(1, grep, 1);
    assertThat(node.fills).isZero();

    cluster.open(1, "/data/a");
    read(1, grep, 1);
    assertThat(node.blocks()).containsExactly(1L);
  }

  @Test
  void failedPromotionKeepsTheOldCopy() {
    node.capacities.put(Tier.TIER_DRAM, 0L);
    addSsd(1);
    read(1, grep, 1);
    node.capacities.put(Tier.TIER_DRAM, BLOCK_BYTES);
    node.busy = true;
    read(1, grep, 3);
    assertThat(node.copyOf(1).getTier()).isEqualTo(Tier.TIER_SSD);
    cluster.assertViewsAgree(10);

    node.busy = false;
    read(1, grep, 3);
    assertThat(node.copyOf(1).getTier()).isEqualTo(Tier.TIER_DRAM);
  }

  @Test
  void shortCircuitReadersGetNoCopyBelowDram() {
    addSsd(3);
    readByShortCircuit(1, wordCount);
    readByShortCircuit(2, wordCount);
    assertThat(node.blocks()).containsExactly(1L);
    readByShortCircuit(3, grep);
    assertThat(node.blocks()).containsExactly(3L);
  }

  @Test
  void warmingOutlastsAHoldOfNoTime() {
    List<BlockReplicas> blocks =
        LongStream.range(100, 140)
            .mapToObj(block -> new BlockReplicas(block, MIB, List.of(node.uuid)))
            .toList();
    cluster.coordinator.warm(blocks, Duration.ZERO, null);
    cluster.tickAfter(Duration.ofSeconds(1));
    assertThat(node.blocks()).hasSize(40);
  }

  @Test
  void holdFollowsItsBlockUntilTheFileIsDeleted() {
    cluster.coordinator.warm(replicas(1), Duration.ofHours(2), null);
    cluster.settle();
    node.lose(1);
    cluster.replicas.put(1L, List.of(other.uuid));
    cluster.settle();
    cluster.tickAfter(Duration.ofSeconds(1));
    assertThat(other.blocks()).containsExactly(1L);

    cluster.setPolicy(FakeCluster.POLICY.replace("12m", "13m"));
    cluster.settle();
    cluster.tickAfter(Duration.ofSeconds(1));
    for (int i = 0; i < 10; i++) {
      other.read(2, BLOCK_BYTES, BLOCK_BYTES, grep);
      cluster.settle();
    }
    assertThat(other.blocks()).containsExactly(1L);

    other.lose(1);
    cluster.replicas.clear();
    cluster.settle();
    cluster.tickAfter(Duration.ofSeconds(1));
    cluster.replicas.put(1L, List.of(other.uuid));
    cluster.tickAfter(Duration.ofSeconds(10));
    assertThat(other.blocks()).isEmpty();
  }

  @Test
  void nodeOutOfServiceGivesUpItsCopiesAndTakesNoneUntilItIsBack() {
    cluster.replicas.put(1L, List.of(node.uuid, other.uuid));
    cluster.coordinator.warm(replicas(1), Duration.ofHours(2), null);
    cluster.settle();
    assertThat(node.blocks()).containsExactly(1L);

    cluster.outOfService = () -> Set.of(node.uuid);
    cluster.tickAfter(Duration.ofSeconds(1));
    cluster.coordinator.warm(replicas(2), Duration.ofHours(2), null);
    read(3, grep, 1);
    assertThat(node.blocks()).isEmpty();
    assertThat(other.blocks()).containsExactly(1L);

    cluster.outOfService = Set::of;
    cluster.tickAfter(Duration.ofSeconds(1));
    read(3, grep, 1);
    assertThat(node.blocks()).containsExactly(3L);
  }

  private void readByShortCircuit(long block, String client) {
    node.read(
        Access.newBuilder()
            .setBlockId(block)
            .setBlockBytes(BLOCK_BYTES)
            .setChargeBytes(BLOCK_BYTES)
            .setReadBytes(BLOCK_BYTES)
            .setShortCircuit(true)
            .setClient(client));
    cluster.settle();
  }

  private void addSsd(int blocks) {
    node.capacities.put(Tier.TIER_SSD, blocks * BLOCK_BYTES);
    node.report(Report.newBuilder());
    cluster.settle();
  }

  private List<BlockReplicas> replicas(long... blocks) {
    return LongStream.of(blocks)
        .mapToObj(
            block -> new BlockReplicas(block, BLOCK_BYTES, List.of(node.uuid, other.uuid, "dead")))
        .toList();
  }

  private void readPart(long block, int mebibytes) {
    node.read(
        Access.newBuilder()
            .setBlockId(block)
            .setBlockBytes(BLOCK_BYTES)
            .setWantedBytes(mebibytes * MIB)
            .setChargeBytes(mebibytes * MIB)
            .setReadBytes(mebibytes * MIB)
            .setClient(grep));
    cluster.settle();
  }

  private void read(long block, String client, int times) {
    for (int i = 0; i < times; i++) {
      node.read(block, BLOCK_BYTES, BLOCK_BYTES, client);
      cluster.settle();
    }
  }
}
