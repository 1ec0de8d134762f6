package dev.howdah.policy.cache;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.howdah.policy.ranking.IntColumn;
import dev.howdah.policy.ranking.Read;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives each tracked block a slot, and holds what the planner knows of it.
 *
 * <p>At its limit it forgets a block that has no copy: the least recently read of the next few in
 * its rotation. That is close to LRU, and needs no list. Blocks that have only been announced may
 * push out those with a history until they fill a quarter of the table, and then only each other.
 */
final class BlockTable {
  static final int NONE = -1;

  private static final int CANDIDATES = 8;
  private static final int LONGEST_SEARCH = 256;

  private static final int BLOCK_ID = 0;
  private static final int LAST_SECOND = 2;
  private static final int SHARE_READ = 3;
  private static final int LAST_OFFER = 4;
  private static final int OWNER = 5;
  private static final int ROW = 6;

  // The last offer: the reads so far in the low half, then the application, then the verdict + 1.
  private static final int MAX_READS = 0xffff;
  private static final int APPLICATION_SHIFT = 16;
  private static final int VERDICT_SHIFT = 28;
  private static final List<Verdict> VERDICTS = List.of(Verdict.values());

  /** In place of the share read, for a block that has been neither read nor restored. */
  private static final float NO_HISTORY = -1;

  private final int maxBlocks;
  private final IntConsumer onForget;
  private final LongIntHashMap slots = new LongIntHashMap();
  private final IntColumn rows = new IntColumn();
  private final List<@Nullable PlannedCopy> firstCopies = new ArrayList<>();
  private int hand;
  private int copies;
  private int withoutHistory;

  @SuppressWarnings("UnusedVariable") // Writing it keeps the compiler from dropping the fetches.
  private int touched;

  BlockTable(int maxBlocks, IntConsumer onForget) {
    this.maxBlocks = maxBlocks;
    this.onForget = onForget;
  }

  int size() {
    return slots.size();
  }

  /** The block's slot, or {@link #NONE}. */
  int find(long blockId) {
    return slots.getOrDefault(blockId, NONE);
  }

  /** The block's slot, or a new one; {@link #NONE} if no other block can make way. */
  int track(long blockId, long nowMillis) {
    int slot = find(blockId);
    return slot == NONE ? add(blockId, false, nowMillis) : slot;
  }

  /** A new slot for a block that nobody has read yet, or {@link #NONE}. */
  int addAnnounced(long blockId, long nowMillis) {
    return add(blockId, withoutHistory >= maxBlocks / 4, nowMillis);
  }

  private int add(long blockId, boolean keepHistory, long nowMillis) {
    int slot = firstCopies.size();
    if (slot < maxBlocks) {
      firstCopies.add(null);
    } else {
      slot = forgetOne(keepHistory);
      if (slot == NONE) {
        return NONE;
      }
    }
    slots.put(blockId, slot);
    rows.setLong(row(slot) + BLOCK_ID, blockId);
    rows.setFloat(row(slot) + SHARE_READ, NO_HISTORY);
    rows.set(row(slot) + LAST_SECOND, (int) (nowMillis / 1000));
    rows.set(row(slot) + LAST_OFFER, 0);
    rows.set(row(slot) + OWNER, NONE);
    withoutHistory++;
    return slot;
  }

  /** Notes that the block has a history from now on, and says whether that is new. */
  boolean noteHistory(int slot) {
    if (hasHistory(slot)) {
      return false;
    }
    rows.setFloat(row(slot) + SHARE_READ, 0);
    withoutHistory--;
    return true;
  }

  /** Makes a slot that has no copy as new. */
  void clearHistory(int slot) {
    onForget.accept(slot);
    rows.set(row(slot) + LAST_OFFER, 0);
    if (hasHistory(slot)) {
      rows.setFloat(row(slot) + SHARE_READ, NO_HISTORY);
      withoutHistory++;
    }
  }

  /** Returns the share of the block that all its reads add up to, at most 1. */
  float noteRead(int slot, double share, long nowMillis) {
    noteHistory(slot);
    float total = (float) Math.min(1, rows.getFloat(row(slot) + SHARE_READ) + share);
    rows.setFloat(row(slot) + SHARE_READ, total);
    rows.set(row(slot) + LAST_SECOND, (int) (nowMillis / 1000));
    return total;
  }

  @SuppressWarnings("EnumOrdinal") // It is kept in memory only.
  void noteOffer(int slot, int application, Verdict verdict) {
    int reads = Math.min(MAX_READS, reads(slot) + 1);
    rows.set(
        row(slot) + LAST_OFFER,
        reads | (application << APPLICATION_SHIFT) | ((verdict.ordinal() + 1) << VERDICT_SHIFT));
  }

  /** Replaces the verdict on the last offer. */
  @SuppressWarnings("EnumOrdinal") // It is kept in memory only.
  void noteVerdict(int slot, Verdict verdict) {
    int rest = rows.get(row(slot) + LAST_OFFER) & ((1 << VERDICT_SHIFT) - 1);
    rows.set(row(slot) + LAST_OFFER, rest | ((verdict.ordinal() + 1) << VERDICT_SHIFT));
  }

  void warmCpuCache(int slot) {
    touched += rows.get(row(slot) + LAST_OFFER) + (firstCopies.get(slot) == null ? 0 : 1);
  }

  int reads(int slot) {
    return rows.get(row(slot) + LAST_OFFER) & MAX_READS;
  }

  int lastApplication(int slot) {
    return (rows.get(row(slot) + LAST_OFFER) >>> APPLICATION_SHIFT) % Read.MAX_APPLICATIONS;
  }

  Optional<Verdict> lastVerdict(int slot) {
    int number = rows.get(row(slot) + LAST_OFFER) >>> VERDICT_SHIFT;
    return number == 0 ? Optional.empty() : Optional.of(VERDICTS.get(number - 1));
  }

  long idleSeconds(int slot, long nowMillis) {
    return nowMillis / 1000 - lastSecond(slot);
  }

  @Nullable PlannedCopy firstCopy(int slot) {
    return firstCopies.get(slot);
  }

  /** A new list of the copies that go by this slot. */
  List<PlannedCopy> copiesIn(int slot) {
    List<PlannedCopy> all = new ArrayList<>();
    for (PlannedCopy copy = firstCopy(slot); copy != null; copy = copy.sibling) {
      all.add(copy);
    }
    return all;
  }

  /** That of them which is in any tier of this tier's node. */
  @Nullable PlannedCopy copyOn(TierView node, int slot) {
    PlannedCopy copy = slot == NONE ? null : firstCopy(slot);
    while (copy != null && copy.tier().fastest != node.fastest) {
      copy = copy.sibling;
    }
    return copy;
  }

  /**
   * The tenant of its last copy, or {@link #NONE}. It outlasts the copy, whose agent may return.
   */
  int owner(int slot) {
    return rows.get(row(slot) + OWNER);
  }

  void setOwner(int slot, int tenant) {
    rows.set(row(slot) + OWNER, tenant);
  }

  void renumberOwners(int[] successors) {
    for (int slot = 0; slot < firstCopies.size(); slot++) {
      setOwner(slot, owner(slot) == NONE ? NONE : successors[owner(slot)]);
    }
  }

  /** Cached blocks cannot be forgotten, so a quarter of the table is kept for candidates. */
  boolean hasRoomForACopy() {
    return copies < maxBlocks - maxBlocks / 4;
  }

  void link(PlannedCopy copy) {
    copies++;
    copy.sibling = firstCopies.set(copy.slot(), copy);
  }

  void unlink(PlannedCopy copy) {
    copies--;
    PlannedCopy before = firstCopies.get(copy.slot());
    if (before == copy) {
      firstCopies.set(copy.slot(), copy.sibling);
      return;
    }
    for (; before != null; before = before.sibling) {
      if (before.sibling == copy) {
        before.sibling = copy.sibling;
        return;
      }
    }
  }

  private int forgetOne(boolean keepHistory) {
    int oldest = NONE;
    for (int searched = 0, seen = 0; seen < CANDIDATES && searched < LONGEST_SEARCH; searched++) {
      hand = (hand + 1) % maxBlocks;
      if (firstCopies.get(hand) == null && !(keepHistory && hasHistory(hand))) {
        seen++;
        if (oldest == NONE || lastSecond(hand) - lastSecond(oldest) < 0) {
          oldest = hand;
        }
      }
    }
    if (oldest != NONE) {
      slots.remove(rows.getLong(row(oldest) + BLOCK_ID));
      onForget.accept(oldest);
      if (!hasHistory(oldest)) {
        withoutHistory--;
      }
    }
    return oldest;
  }

  boolean hasHistory(int slot) {
    return rows.getFloat(row(slot) + SHARE_READ) != NO_HISTORY;
  }

  int lastSecond(int slot) {
    return rows.get(row(slot) + LAST_SECOND);
  }

  private static long row(int slot) {
    return (long) slot * ROW;
  }
}
