package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.tier.Allocation;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.base.runtime.Clock;
import dev.howdah.it.simulation.World;
import dev.howdah.proto.AgentSettings;
import dev.howdah.proto.Change;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Orders;
import dev.howdah.proto.Tier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped fill logic on hollow storage, with its threads and its clock moved by hand. */
class FillSchedulerTest {
  private static final long MIB = 1 << 20;
  private static final int MAX_WAITING = 131_072;

  /** Blocks from this one on have one byte. */
  private static final long FIRST_SMALL = 1_000_000;

  /** Room for two blocks and not three. */
  private static final long CAPACITY_BYTES = 10 * MIB;

  private final Queue<Runnable> linkTasks = new ArrayDeque<>();
  private final Queue<Runnable> workerTasks = new ArrayDeque<>();
  private final List<Change> changes = new ArrayList<>();
  private HollowCache cache;
  private long nowNanos;

  @BeforeEach
  void start(@TempDir Path directory) {
    Clock clock =
        new Clock() {
          @Override
          public long nanoTime() {
            return nowNanos;
          }

          @Override
          public long currentTimeMillis() {
            return monotonicMillis();
          }
        };
    cache =
        new HollowCache(
            Map.of(Tier.TIER_DRAM, CAPACITY_BYTES, Tier.TIER_SSD, CAPACITY_BYTES),
            directory.resolve("tier"),
            new HollowReplicas(
                "",
                blockId ->
                    new ReplicaVersion(
                        World.POOL, blockId, 1, blockId < FIRST_SMALL ? 4 * MIB : 1)),
            header -> {},
            linkTasks::add,
            workerTasks::add,
            clock);
    cache.recovery.admit(cache.pool);
    cache.pool.apply(AgentSettings.newBuilder().setMode(Mode.MODE_ACTIVE).build());
    cache.pool.setListener(changes::add);
  }

  @AfterEach
  void nothingIsLeftOrHasLeaked() {
    runAll();
    assertThat(cache.pool.pendingFills()).isEmpty();
    assertThat(cache.faults()).isZero();
    assertThat(cache.tiers.all().stream().mapToLong(CacheTier::usedBytes).sum())
        .isEqualTo(
            cache.pool.liveCopies().stream().mapToLong(copy -> copy.header().chargeBytes()).sum());
  }

  @Test
  void eachOrderIsAnsweredWithItsIdAlsoIfItHasNone() {
    order(fill(1, Tier.TIER_DRAM).setOrderId(7), fill(1, Tier.TIER_DRAM), fill(1, Tier.TIER_DRAM));
    runAll();
    order(fill(1, Tier.TIER_DRAM).setOrderId(8), fill(2, Tier.TIER_PMEM).setOrderId(9));

    assertThat(changes).extracting(Change::getOrderId).containsExactly(7L, 0L, 0L, 8L, 9L);
    assertThat(changes)
        .extracting(Change::hasFilled)
        .containsExactly(true, true, true, true, false);
  }

  @Test
  void fillThatLacksRoomTakesNoThreadAndStartsWhenTheRoomReturns() {
    Allocation stillRead = evictWhileItIsRead();
    order(fill(3, Tier.TIER_DRAM));
    runAll();

    pass(Duration.ofMillis(2900));
    assertThat(linkTasks).as("it does not poll").isEmpty();
    assertThat(workerTasks).isEmpty();

    stillRead.release();
    runAll();
    assertThat(tierOf(3)).isEqualTo(Tier.TIER_DRAM);
  }

  @Test
  void promotionThatFindsNoRoomKeepsItsCopy() {
    Allocation stillRead = evictWhileItIsRead();
    order(fill(3, Tier.TIER_SSD));
    runAll();

    order(fill(3, Tier.TIER_DRAM).setOrderId(5));
    runAll();
    pass(Duration.ofSeconds(4));
    runAll();

    assertThat(last().getOrderId()).isEqualTo(5);
    assertThat(last().getFilled().getTier()).isEqualTo(Tier.TIER_SSD);
    assertThat(tierOf(3)).isEqualTo(Tier.TIER_SSD);
    stillRead.release();
  }

  @Test
  void growthThatFindsNoRoomKeepsItsCopy() {
    for (int read = 0; read < 3; read++) {
      cache.pool.hotChunks().afterRead(3, 4 * MIB, MIB, 100, Chunks.none(4 * MIB));
    }
    order(
        fill(1, Tier.TIER_DRAM),
        fill(2, Tier.TIER_DRAM),
        fill(3, Tier.TIER_DRAM).setChargeBytes(MIB + MIB / 2));
    runAll();

    order(fill(3, Tier.TIER_DRAM).setOrderId(5));
    runAll();
    pass(Duration.ofSeconds(4));
    runAll();

    assertThat(last().getOrderId()).isEqualTo(5);
    assertThat(last().getFilled().getPartial()).isTrue();
    assertThat(tierOf(3)).isEqualTo(Tier.TIER_DRAM);
  }

  @Test
  void ofTwoCopiesThatSwapFullTiersTheOneThatMovesDownGivesWay() {
    order(
        fill(1, Tier.TIER_DRAM),
        fill(2, Tier.TIER_DRAM),
        fill(3, Tier.TIER_SSD),
        fill(4, Tier.TIER_SSD));
    runAll();

    order(fill(1, Tier.TIER_SSD), fill(3, Tier.TIER_DRAM));
    runAll();
    for (int second = 0; second < 5; second++) {
      pass(Duration.ofSeconds(1));
      runAll();
    }

    assertThat(tierOf(1)).isEqualTo(Tier.TIER_NONE);
    assertThat(tierOf(3)).isEqualTo(Tier.TIER_DRAM);
  }

  @Test
  void hungVolumeHoldsUpNoOtherAndIsLeftAloneUntilItReturns() {
    order(fill(1, Tier.TIER_DRAM), fill(3, Tier.TIER_SSD));
    linkTasks.remove().run();
    Runnable hung = workerTasks.remove();

    order(fill(2, Tier.TIER_DRAM));
    runAll();
    assertThat(tierOf(2)).isEqualTo(Tier.TIER_DRAM);

    pass(Duration.ofSeconds(11));
    order(fill(5, Tier.TIER_DRAM));
    assertThat(changes)
        .filteredOn(change -> change.getFillFailed().getReason() == Reason.REASON_IO_ERROR)
        .hasSize(3);
    assertThat(cache.tiers.dram().status(World.POOL).getWarning()).contains("volume-1");

    hung.run();
    runAll();
    order(fill(1, Tier.TIER_DRAM));
    runAll();
    assertThat(tierOf(1)).isEqualTo(Tier.TIER_DRAM);
  }

  @Test
  void ordersPastAVolumesQueueAreRefusedAtOnceAndCancelledOnesAreAnswered() {
    for (long count = 0; count < MAX_WAITING + 10; count++) {
      order(fill(2 * count + 1, Tier.TIER_DRAM));
    }
    order(fill(2, Tier.TIER_DRAM));
    assertThat(changes)
        .hasSize(10)
        .allMatch(change -> change.getFillFailed().getReason() == Reason.REASON_BUSY);

    cache.pool.dropAll(Reason.REASON_EVICTED);
    runAll();
    assertThat(changes).hasSize(MAX_WAITING + 11).allMatch(Change::hasFillFailed);
  }

  @Test
  void backlogOfSmallFillsTakesAFewThreadsAndOutlastsALongWait() {
    for (long count = 0; count < 1200; count++) {
      order(fill(FIRST_SMALL + 2 * count, Tier.TIER_DRAM));
    }
    pass(Duration.ofMinutes(1));

    linkTasks.remove().run();
    assertThat(workerTasks).hasSize(8);
    runAll();

    assertThat(changes).hasSize(1200).allMatch(Change::hasFilled);
  }

  @Test
  void batchThatHangsAnswersAllItsFillsAndKeepsNoRoom() {
    order(fill(FIRST_SMALL, Tier.TIER_DRAM), fill(FIRST_SMALL + 2, Tier.TIER_DRAM));
    linkTasks.remove().run();
    workerTasks.remove().run(); // They are measured.
    while (!linkTasks.isEmpty()) {
      linkTasks.remove().run();
    }
    assertThat(workerTasks).hasSize(1);

    pass(Duration.ofSeconds(11));

    assertThat(changes).hasSize(2).allMatch(Change::hasFillFailed);
  }

  /** Leaves DRAM full, though one of its two copies has been evicted. */
  private Allocation evictWhileItIsRead() {
    order(fill(1, Tier.TIER_DRAM), fill(2, Tier.TIER_DRAM));
    runAll();
    Allocation allocation = cache.pool.live(1).allocation();
    assertThat(allocation.hold()).isTrue();
    cache.commands.process(cache.pool, Orders.newBuilder().addEvict(1).build());
    return allocation;
  }

  private static Fill.Builder fill(long blockId, Tier tier) {
    return Fill.newBuilder().setBlockId(blockId).setTier(tier);
  }

  private void order(Fill.Builder... fills) {
    Orders.Builder orders = Orders.newBuilder();
    List.of(fills).forEach(orders::addFill);
    cache.commands.process(cache.pool, orders.build());
  }

  private void pass(Duration time) {
    nowNanos += time.toNanos();
    cache.commands.tick();
  }

  private void runAll() {
    while (!linkTasks.isEmpty() || !workerTasks.isEmpty()) {
      (linkTasks.isEmpty() ? workerTasks : linkTasks).remove().run();
    }
  }

  private Change last() {
    return changes.get(changes.size() - 1);
  }

  private Tier tierOf(long blockId) {
    CachedReplica copy = cache.pool.live(blockId);
    return copy == null ? Tier.TIER_NONE : copy.tier().kind();
  }
}
