package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import com.carrotsearch.hppc.LongArrayList;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.proto.Report;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Blocks that rules keep, and that owners hold. One node has room for eight. */
class KeptBlocksTest {
  private static final long BLOCK = 1 << 20;
  private static final long CHARGE = BLOCK + BLOCK / 100 + 8192;
  private static final Duration HOUR = Duration.ofHours(1);

  private final FakeCluster cluster = new FakeCluster(1000, 8 * CHARGE);
  private final FakeAgent node = cluster.agents.get(0);

  @Test
  void ruleKeepsItsBlocksAgainstReadsAndEvictionsUntilItLetsThemGo() {
    keep(0, 8);
    cluster.coordinator.evict(blocks(0, 8), HOUR);
    read(100, 108, cluster.submit("grep"), 5);
    assertThat(node.blocks()).containsExactlyElementsOf(ids(0, 8));

    keep(4, 8);
    read(100, 104, cluster.submit("grep"), 5);
    assertThat(node.blocks()).containsExactly(4L, 5L, 6L, 7L, 100L, 101L, 102L, 103L);
  }

  @Test
  void ruleGetsItsRoomWhenAHoldRunsOutAndAHoldOutlastsARule() {
    cluster.coordinator.warm(blocks(0, 8), Duration.ofSeconds(5), null);
    cluster.settle();
    keep(8, 10);
    assertThat(node.blocks()).containsExactlyElementsOf(ids(0, 8));
    for (int second = 0; second < 10; second++) {
      node.report(Report.newBuilder());
      cluster.tickAfter(Duration.ofSeconds(1));
    }
    assertThat(node.blocks()).contains(8L, 9L);

    cluster.coordinator.warm(blocks(8, 9), HOUR, null);
    keep(0, 0);
    read(100, 108, cluster.submit("grep"), 5);
    assertThat(node.blocks()).contains(8L).doesNotContain(9L);
  }

  @Test
  void ownersWithNoQuotaShareAQuarter() {
    assertThat(cluster.coordinator.warm(blocks(0, 2), HOUR, "alice")).isEmpty();
    assertThat(cluster.coordinator.warm(blocks(0, 2), HOUR, "alice"))
        .as("the same again")
        .isEmpty();
    assertThat(cluster.coordinator.warm(blocks(2, 3), HOUR, "bob"))
        .get()
        .asString()
        .contains("takes 1.0 MiB", "owners with no quota may hold 2.0 MiB", "2.0 MiB is held");
    cluster.settle();
    assertThat(node.blocks()).containsExactly(0L, 1L);

    cluster.coordinator.evict(blocks(0, 1), Duration.ZERO);
    assertThat(cluster.coordinator.warm(blocks(2, 3), HOUR, "bob")).isEmpty();
  }

  @Test
  void ownersHoldCountsTowardsTheirQuotaAndSparesOthersWithinTheirs() {
    cluster.setPolicy(
        FakeCluster.POLICY + "quotas: [{user: alice, share: 0.5}, {user: bob, share: 0.5}]");
    read(100, 104, cluster.submit("wordcount", "bob", "root.b"), 1);
    String alice = cluster.submit("grep", "alice", "root.a");
    read(200, 204, alice, 5);

    assertThat(cluster.coordinator.warm(blocks(0, 5), HOUR, "alice"))
        .get()
        .asString()
        .contains("alice's quota is 4.1 MiB");
    assertThat(cluster.coordinator.warm(blocks(0, 4), HOUR, "alice")).isEmpty();
    cluster.tickAfter(Duration.ofSeconds(1));
    read(200, 204, alice, 5);

    assertThat(node.blocks()).containsExactly(0L, 1L, 2L, 3L, 100L, 101L, 102L, 103L);
  }

  @Test
  void holdBeyondTheQuotaHoldsOnlyWhatFitsHoweverItCameAbout() {
    cluster.coordinator.holdAgain(blocks(0, 8), HOUR, "alice");
    cluster.tickAfter(Duration.ofSeconds(1));
    assertThat(node.blocks()).as("after a failover").containsExactly(0L, 1L);

    keep(0, 8);
    keep(0, 0);
    String grep = cluster.submit("grep");
    read(100, 108, grep, 5);
    assertThat(node.blocks())
        .as("after a rule")
        .filteredOn(block -> block < 8)
        .containsExactly(0L, 1L);

    node.lose(1);
    node.lose(100);
    cluster.settle();
    node.setPinned(1, 2 * CHARGE, false); // The block has been appended to, and has a new copy.
    cluster.settle();
    cluster.tickAfter(Duration.ofSeconds(1));
    cluster.tickAfter(Duration.ofSeconds(1));
    read(100, 108, grep, 5);
    assertThat(node.blocks()).as("after an append").contains(0L).doesNotContain(1L);
  }

  private void keep(int from, int to) {
    LongArrayList blockIds = new LongArrayList();
    LongArrayList sizes = new LongArrayList();
    for (BlockReplicas block : blocks(from, to)) {
      blockIds.add(block.blockId());
      sizes.add(block.bytes());
    }
    cluster.coordinator.keep(blockIds, sizes);
    cluster.tickAfter(Duration.ofSeconds(1));
  }

  private void read(int from, int to, String client, int times) {
    for (int time = 0; time < times; time++) {
      ids(from, to).forEach(block -> node.read(block, CHARGE, CHARGE, client));
      cluster.settle();
    }
  }

  private List<BlockReplicas> blocks(int from, int to) {
    ids(from, to).forEach(block -> cluster.replicas.put(block, List.of(node.uuid)));
    return ids(from, to).stream()
        .map(block -> new BlockReplicas(block, BLOCK, List.of(node.uuid)))
        .toList();
  }

  private static List<Long> ids(int from, int to) {
    return LongStream.range(from, to).boxed().toList();
  }
}
