package dev.howdah.policy.cache;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.howdah.policy.ranking.Ranking;
import dev.howdah.policy.ranking.Read;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The copies of hot blocks beyond the first.
 *
 * <p>Each is ranked as if it were a block of its own, under an id made from the block's and its
 * number. Until it exists, its reads are the <i>overflow</i>: those that missed despite the other
 * copies. From then on they are the reads that it serves. So it competes for room with what it
 * adds, and not with the fame of its block.
 */
final class FurtherCopies {
  /** A task that now and then runs on another node is no demand. */
  private static final double OVERFLOW_THAT_HEATS = 3.5;

  /** Of all reads of the block. Well below the above, so that a copy does not come and go. */
  private static final double READS_THAT_KEEP = 2;

  private static final int HALF_LIVES_IN_A_WINDOW = 3;
  private static final int SWEEPS_IN_A_HALF_LIFE = 10;
  private static final int CELL_BITS = 15;

  /** Odd and large, so that the made-up ids lie far from those that HDFS hands out in sequence. */
  private static final long ID_STRIDE = 0x9E3779B97F4A7C15L;

  /** Which copies stay when some must go. Among equals the first does. */
  private static final Comparator<PlannedCopy> BEST_FIRST =
      Comparator.<PlannedCopy, Boolean>comparing(copy -> !copy.isHeld())
          .thenComparing(copy -> !copy.readable)
          .thenComparing(copy -> copy.partial)
          .thenComparingLong(copy -> -copy.chargeBytes);

  private static final class Hot {
    final Heat reads = new Heat();

    /** The highest number that one of its copies has had; the first is 0. */
    int highest;
  }

  private final Ranking ranking;
  private final BlockTable blocks;
  private final Placement placement;
  private final int mostHot;
  private final LongObjectHashMap<Hot> hot = new LongObjectHashMap<>();

  // Overflow, by hashed block id. Another block's overflow wears a cell down before it takes it
  // over.
  private long[] overflowing = {};
  private Heat[] overflows = {};

  private int maxCopies = 1;
  private long halfLifeMillis = 1;
  private long nextSweepMillis = Long.MAX_VALUE;

  FurtherCopies(Ranking ranking, BlockTable blocks, Placement placement, int maxTrackedBlocks) {
    this.ranking = ranking;
    this.blocks = blocks;
    this.placement = placement;
    mostHot = Math.min(1 << 16, maxTrackedBlocks / 16);
  }

  void allow(int maxCopies, Duration window) {
    this.maxCopies = maxCopies;
    halfLifeMillis = Math.max(1, window.toMillis() / HALF_LIVES_IN_A_WINDOW);
    nextSweepMillis = Long.MIN_VALUE;
    if (overflows.length == 0) {
      overflowing = new long[1 << CELL_BITS];
      overflows = new Heat[1 << CELL_BITS];
      Arrays.setAll(overflows, cell -> new Heat());
    }
  }

  /** In the order of their numbers. */
  List<PlannedCopy> of(long blockId) {
    Hot block = hot.get(blockId);
    if (block == null) {
      return List.of();
    }
    List<PlannedCopy> copies = new ArrayList<>();
    for (int number = 1; number <= block.highest; number++) {
      PlannedCopy copy = numbered(blockId, number);
      if (copy != null) {
        copies.add(copy);
      }
    }
    return copies;
  }

  @Nullable PlannedCopy on(TierView node, long blockId) {
    for (PlannedCopy copy : of(blockId)) {
      if (copy.tier().fastest == node.fastest) {
        return copy;
      }
    }
    return null;
  }

  /** Takes note of any read of a cached block. */
  void onRead(Read read, long nowMillis) {
    Hot block = hot.get(read.blockId());
    if (block != null) {
      block.reads.add(read.share(), halfLifeMillis, nowMillis);
    }
  }

  /**
   * Counts a read as overflow.
   *
   * @return the slot of the next copy, if there is enough overflow to consider one
   */
  int demand(Read read, long nowMillis) {
    if (maxCopies == 1) {
      return BlockTable.NONE;
    }
    int cell = cellOf(read.blockId());
    if (overflowing[cell] != read.blockId()) {
      if (overflows[cell].add(-read.share(), halfLifeMillis, nowMillis) > 0) {
        return BlockTable.NONE;
      }
      overflowing[cell] = read.blockId();
      overflows[cell].clear();
    }
    double overflow = overflows[cell].add(read.share(), halfLifeMillis, nowMillis);
    int slot =
        overflow < OVERFLOW_THAT_HEATS
            ? BlockTable.NONE
            : vacancy(read.blockId(), overflow, nowMillis);
    if (slot != BlockTable.NONE && blocks.noteHistory(slot)) {
      ranking.restore(slot, read.affinity(), overflow - read.share(), 0, nowMillis);
    }
    return slot;
  }

  /** The copy after this one needs a demand of its own. */
  void onAdmitted(long blockId) {
    overflows[cellOf(blockId)].clear();
  }

  /**
   * A slot for a further copy that an agent turns out to hold, if it has been in use. If the first
   * was found too, as after a failover, another coordinator may have wanted both, so it stays until
   * the block cools.
   */
  OptionalInt adopt(PlannedCopy first, double recentReads, long nowMillis) {
    long blockId = first.blockId();
    // Its agent counts only the reads of this copy, and the first has at least as many.
    double reads =
        Math.max(2 * recentReads, first.found && !first.isHeld() ? OVERFLOW_THAT_HEATS : 0);
    int slot = reads < OVERFLOW_THAT_HEATS ? BlockTable.NONE : vacancy(blockId, reads, nowMillis);
    return slot == BlockTable.NONE ? OptionalInt.empty() : OptionalInt.of(slot);
  }

  /** Makes a further copy, if there is one, the first of a block that has lost its first. */
  void succeed(long blockId, int slot, long nowMillis) {
    of(blockId).stream()
        .min(BEST_FIRST)
        .ifPresent(
            heir -> {
              int vacated = heir.slot();
              placement.rankAs(heir, slot, nowMillis);
              blocks.clearHistory(vacated); // The heir goes on serving those reads.
            });
  }

  void sweep(boolean evictCooled, long nowMillis) {
    if (nowMillis < nextSweepMillis) {
      return;
    }
    nextSweepMillis = nowMillis + halfLifeMillis / SWEEPS_IN_A_HALF_LIFE;
    for (long blockId : hot.keys().toArray()) {
      boolean cooled = hot.get(blockId).reads.add(0, halfLifeMillis, nowMillis) < READS_THAT_KEEP;
      all(blockId).stream()
          .sorted(BEST_FIRST)
          .skip(cooled && evictCooled ? 1 : maxCopies)
          .filter(copy -> !copy.isHeld())
          .forEach(placement::evict);
      int slot = blocks.find(blockId);
      if (slot != BlockTable.NONE && blocks.hasHistory(slot) && blocks.firstCopy(slot) == null) {
        succeed(blockId, slot, nowMillis);
      }
      if (cooled && of(blockId).isEmpty()) {
        hot.remove(blockId);
      }
    }
  }

  /** The first copy too. */
  private List<PlannedCopy> all(long blockId) {
    int slot = blocks.find(blockId);
    List<PlannedCopy> copies = slot == BlockTable.NONE ? new ArrayList<>() : blocks.copiesIn(slot);
    copies.addAll(of(blockId));
    return copies;
  }

  private int vacancy(long blockId, double reads, long nowMillis) {
    Hot block = hot.get(blockId);
    if (all(blockId).size() >= maxCopies || (block == null && hot.size() >= mostHot)) {
      return BlockTable.NONE;
    }
    if (block == null) {
      block = new Hot();
      block.reads.add(reads, halfLifeMillis, nowMillis);
      hot.put(blockId, block);
    }
    int number = 1;
    while (numbered(blockId, number) != null) {
      number++;
    }
    block.highest = Math.max(block.highest, number);
    return blocks.track(idOf(blockId, number), nowMillis);
  }

  private @Nullable PlannedCopy numbered(long blockId, int number) {
    int slot = blocks.find(idOf(blockId, number));
    return slot == BlockTable.NONE ? null : blocks.firstCopy(slot);
  }

  private static long idOf(long blockId, int number) {
    return blockId + number * ID_STRIDE;
  }

  private static int cellOf(long blockId) {
    return (int) ((blockId * ID_STRIDE) >>> (Long.SIZE - CELL_BITS));
  }
}
