package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo.Expiration;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PinTest extends OnCluster {
  private static final String POOL = "pins";

  @BeforeEach
  void addPool() throws IOException {
    cluster.hdfs.addCachePool(new CachePoolInfo(POOL));
  }

  @AfterEach
  void removePool() throws IOException {
    cluster.hdfs.removeCachePool(POOL);
    Waiting.until("the pins' end", () -> dataset().getNumBlocksCached() == 0);
    assertThat(dataset().getCacheUsed()).isZero();
    coordinator.resync();
  }

  @Test
  void pinsDisplaceTheWorstCopiesSpillToTheNextTierAndCannotBeEvicted() throws Exception {
    TestFile worse = cluster.writeAndFill(2 * BLOCK_BYTES);
    TestFile better = cluster.writeAndFill(BLOCK_BYTES);
    cluster.sourceOf(better);
    TestFile first = cluster.write(3 * BLOCK_BYTES);
    awaitCached(pin(first), first.length());
    Waiting.until("the report", () -> coordinator.status().getPinnedBytes() > first.length());
    assertThat(coordinator.copies).containsKey(better.blockId());
    assertThat(coordinator.removals(worse.blockId())).containsExactly(Reason.REASON_NO_ROOM);
    assertThat(dataset().getCacheReport(coordinator.pool))
        .containsExactlyInAnyOrderElementsOf(first.blockIds());
    assertThat(dataset().isCached(coordinator.pool, first.blockId())).isFalse();

    TestFile second = cluster.write(2 * BLOCK_BYTES);
    awaitCached(pin(second), second.length());
    coordinator.order(first.blockIds(), List.of(), 0);
    coordinator.resync();
    assertThat(coordinator.copies.values())
        .allMatch(dev.howdah.proto.Copy::getPinned)
        .extracting(dev.howdah.proto.Copy::getTier)
        .containsExactlyInAnyOrder(
            Tier.TIER_DRAM, Tier.TIER_DRAM, Tier.TIER_DRAM, Tier.TIER_DRAM, Tier.TIER_PMEM);
    assertThat(cluster.sourceOf(first)).isEqualTo(Tier.TIER_DRAM);
  }

  @Test
  void copyIsPinnedWhereItLiesAndTheLastPinToExpireIsListedNoMore() throws Exception {
    coordinator.tier = Tier.TIER_SSD;
    TestFile file = cluster.writeAndFill(MIB);
    long blockId = file.blockId();
    long directive = pin(file);
    awaitCached(directive, MIB);
    Waiting.until("the report", () -> coordinator.copies.get(blockId).getPinned());

    cluster.hdfs.modifyCacheDirective(
        new CacheDirectiveInfo.Builder()
            .setId(directive)
            .setExpiration(Expiration.newRelative(1))
            .build());
    Waiting.until("the report", () -> !coordinator.copies.get(blockId).getPinned());
    Waiting.until("the NameNode", () -> file.blocks().get(0).getCachedLocations().length == 0);
    assertThat(cluster.sourceOf(file)).as("an ordinary copy now").isEqualTo(Tier.TIER_SSD);
  }

  @Test
  void pinReturnsAfterDamageAnAppendAndARestartButNotWhileDisabled() throws Exception {
    TestFile file = cluster.write(MIB);
    long directive = pin(file);
    awaitCached(directive, MIB);
    flipByte(cluster.copyFile(file.blockId()), MIB / 2);
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_NONE);
    Waiting.until("a new pin", () -> cluster.sourceOf(file) == Tier.TIER_DRAM);

    file.append(1000);
    Waiting.until("a new pin", () -> cluster.sourceOf(file) == Tier.TIER_DRAM);
    awaitCached(directive, MIB + 1000);

    cluster.restartDataNode(Map.of());
    coordinator.lead(Mode.MODE_ACTIVE);
    Waiting.until("the pin", () -> coordinator.status().getPinnedBytes() > MIB);

    coordinator.lead(Mode.MODE_DISABLED);
    awaitCached(directive, 0);
  }

  @Test
  void dataNodeWithMemoryForStockCachingCachesAsStock() throws Exception {
    cluster.restartDataNode(Map.of("dfs.datanode.max.locked.memory", String.valueOf(BLOCK_BYTES)));
    coordinator.lead(Mode.MODE_ACTIVE);
    TestFile pinned = cluster.writeAndFill(MIB);
    TestFile copied = cluster.writeAndFill(MIB);
    long directive = pin(pinned);
    awaitCached(directive, MIB);

    pinned.verify();
    assertThat(coordinator.awaitRemoval(pinned.blockId())).isEqualTo(Reason.REASON_STALE);
    assertThat(cluster.sourceOf(copied)).isEqualTo(Tier.TIER_DRAM);
    assertThat(dataset().getCacheCapacity()).isEqualTo(BLOCK_BYTES);
    assertThat(dataset().isCached(coordinator.pool, pinned.blockId())).isTrue();
    cluster.hdfs.removeCacheDirective(directive);
    cluster.restartDataNode(Map.of());
    coordinator.lead(Mode.MODE_ACTIVE);
  }

  private long pin(TestFile file) throws IOException {
    return cluster.hdfs.addCacheDirective(
        new CacheDirectiveInfo.Builder().setPool(POOL).setPath(file.path).build());
  }

  /** What {@code -listDirectives -stats} prints. */
  private void awaitCached(long directive, long bytes) {
    CacheDirectiveInfo filter = new CacheDirectiveInfo.Builder().setId(directive).build();
    Waiting.until(
        bytes + " cached bytes",
        () -> cluster.hdfs.listCacheDirectives(filter).next().getStats().getBytesCached() == bytes);
  }

  private FsDatasetSpi<?> dataset() {
    return cluster.dataNode().getFSDataset();
  }
}
