package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.namenode.locations.BlockReplicas;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The policy's exclusions, quotas and limits, on one node with room for eight blocks. */
class RestrictionsTest {
  private final FakeCluster cluster = new FakeCluster(1000, 8);
  private final FakeAgent node = cluster.agents.get(0);
  private final String adHoc = cluster.submit("grep", "bob", "root.adhoc");
  private final String production = cluster.submit("wordcount", "etl", "root.production");

  @AfterEach
  void viewsAgree() {
    cluster.assertViewsAgree(200);
    assertThat(node.refusedFills).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"window", "adaptive"})
  void scanLeavesAnotherTenantsBlocksWithinQuotaInPlace(String ranking) {
    usePolicy("quotas: [{queue: root.production, share: 0.5}]", ranking);
    read(0, 4, production);
    node.disconnect(); // Which must not cost the copies their owner.
    node.connect(cluster.coordinator);
    cluster.settle();
    for (int round = 0; round < 3; round++) {
      read(100, 200, adHoc);
    }
    assertThat(node.blocks()).hasSize(8).contains(0L, 1L, 2L, 3L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"window", "adaptive"})
  void quotaBindsOnlyWhenOthersWantTheRoom(String ranking) {
    usePolicy("quotas: [{queue: root.adhoc, share: 0.25}]", ranking);
    read(100, 108, adHoc);
    read(100, 108, adHoc);
    assertThat(node.blocks()).hasSize(8);

    read(0, 20, production);
    read(100, 108, adHoc);
    assertThat(node.blocks()).filteredOn(block -> block >= 100).hasSize(2);
  }

  @Test
  void excludedFilesAreNeverFilledAndEvictNothing() {
    read(0, 8, production);
    LongStream.range(100, 150).forEach(block -> cluster.paths.put(block, "/hbase/data/" + block));
    read(100, 150, adHoc);
    assertThat(node.fills).isEqualTo(8);
    assertThat(node.blocks()).hasSize(8);
  }

  @Test
  void openedBlocksAreJudgedWithoutALookup() {
    cluster.open(1, "/data/a");
    cluster.open(2, "/hbase/b");
    read(1, 3, production);
    assertThat(node.blocks()).containsExactly(1L);
    assertThat(cluster.pathsLookedUp).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/.reserved/.inodes/16390",
        "/.reserved/raw/apps/hbase/a",
        "/apps/.snapshot/s1/hbase/a",
        "/apps//hbase/a",
        ""
      })
  void pathThatMayNotBeTheRealOneIsLookedUp(String given) {
    cluster.paths.put(1L, "/apps/hbase/a");
    cluster.open(1, given);
    cluster.open(2, given);
    read(1, 3, production);
    assertThat(node.blocks()).containsExactly(2L);
    assertThat(node.fills).isOne();
  }

  @ParameterizedTest
  @CsvSource({"1, 1", "-9223372036854775792, -9223372036854775790"}) // The second is erasure-coded.
  void renameTakesEffectAtTheNextOpen(long opened, long block) {
    cluster.open(opened, "/sales/.hive-staging_1/part");
    read(block, block + 1, production);
    assertThat(node.blocks()).isEmpty();

    cluster.open(opened, "/sales/part");
    read(block, block + 1, production);
    assertThat(node.blocks()).containsExactly(block);

    cluster.open(opened, "/hbase/part");
    cluster.tickAfter(Duration.ofSeconds(1));
    assertThat(node.blocks()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"window", "adaptive"})
  void changeOfQuotasKeepsHistoryAndOwners(String ranking) {
    usePolicy("quotas: [{queue: root.production, share: 0.25}]", ranking);
    read(0, 4, production);
    read(100, 120, adHoc);
    int tracked = cluster.status().trackedBlocks();
    usePolicy("quotas: [{queue: root.production, share: 0.5}]", ranking);
    read(0, 4, production);
    usePolicy("quotas: [{user: carol, share: 0.1}, {queue: root.production, share: 0.5}]", ranking);
    assertThat(cluster.status().trackedBlocks()).isEqualTo(tracked);

    for (int round = 0; round < 3; round++) {
      read(100, 200, adHoc);
    }
    assertThat(node.blocks()).hasSize(8).contains(0L, 1L, 2L, 3L);
    usePolicy("", ranking);
    read(100, 200, adHoc);
    assertThat(node.blocks()).hasSize(8);
  }

  @Test
  void newExclusionEvictsAndItsRemovalAdmitsAgain() {
    cluster.paths.put(1L, "/secret/a/b");
    read(0, 2, adHoc);
    usePolicy("exclude: [{path: /secret/}]", "window");
    assertThat(node.blocks()).containsExactly(0L);
    assertThat(cluster.meters.find("howdah.coordinator.resyncs").counters()).hasSize(1);

    usePolicy("exclude: []", "window");
    read(0, 2, adHoc);
    assertThat(node.blocks()).containsExactly(0L, 1L);
  }

  @Test
  void excludedCopyGoesWhenItsPinEndsOrItsFillEndsLate() {
    cluster.paths.put(1L, "/hbase/pinned");
    cluster.paths.put(2L, "/hbase/late");
    node.setPinned(1, 1, true);
    cluster.settle();
    assertThat(node.blocks()).containsExactly(1L);

    node.setPinned(1, 1, false);
    node.setPinned(2, 1, false); // As the answer to an order from before the last contents.
    cluster.settle();
    assertThat(node.blocks()).isEmpty();
  }

  @Test
  void warmingIsGivenUpWhereTheModeIsNotActive() {
    usePolicy("mode: observe", "window");
    BlockReplicas block = new BlockReplicas(1, 1, List.of(node.uuid));
    cluster.coordinator.warm(List.of(block), Duration.ofHours(1), null);
    assertThat(cluster.status().fillsUnderWay()).isZero();
  }

  @Test
  void excludedUserIsKnownFromYarnOrFromTheOpen() {
    usePolicy("exclude: [{user: bob}]", "window");
    read(0, 2, adHoc);
    cluster.open(2, "bob", "", "");
    cluster.open(3, "bob", "", "");
    cluster.open(3, "alice", "", "");
    read(2, 4, "DFSClient_NONMAPREDUCE_1_1");
    assertThat(node.blocks()).containsExactly(3L);
  }

  @Test
  void callerContextOfAnOpenNamesTheApplication() {
    String context = "SPARK_TASK_application_1700000000000_0001_JId_0_SId_0_0_TId_3_0";
    cluster.open(5, "bob", context, "");
    read(5, 6, "DFSClient_NONMAPREDUCE_1_1");
    assertThat(node.copyOf(5).getAffinity()).isEqualTo(0.638f);
  }

  @Test
  void limitEvictsTheWorstAndAppliesOnlyToItsNodes() {
    read(0, 6, production);
    read(6, 8, adHoc);
    usePolicy(
        "limits: [{tier: dram, node: 'other*', capacity: 0}, {tier: DRAM, capacity: 2}]", "window");
    assertThat(node.blocks()).containsExactly(6L, 7L);
    assertThat(cluster.status().capacityBytes()).isEqualTo(2);
  }

  private void usePolicy(String more, String ranking) {
    cluster.setPolicy(FakeCluster.POLICY.replace("ranking: window", "ranking: " + ranking) + more);
    cluster.settle();
  }

  private void read(long from, long to, String client) {
    for (long block = from; block < to; block++) {
      cluster.nowMillis += 500;
      node.read(block, 1, 1, client);
      cluster.settle();
    }
  }
}
