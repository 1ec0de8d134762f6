package dev.howdah.policy.cache;

import dev.howdah.policy.ranking.Ranking;
import dev.howdah.policy.ranking.Read;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which blocks the tiers hold. Each block that is read is offered to the node that served
 * it, where it is probably still in the page cache:
 *
 * <ol>
 *   <li>The access is recorded, cached or not.
 *   <li>If some node has a copy, that is all.
 *   <li>If the tier has room, the block is admitted.
 *   <li>Otherwise it replaces the tier's worst copies, if each is strictly worse than it.
 * </ol>
 *
 * <p>One thread calls, with a time that never goes back. Decisions leave through each tier's {@link
 * TierView.Orders}, and count as done at once, so an admission never plans for more than a tier's
 * capacity.
 */
public final class Planner {
  /** A block is offered once its reads add up to this much of it, so a footer loads nothing. */
  public static final double LEAST_SHARE_READ = 0.5;

  private static final int MOST_VICTIMS = 1024;

  private static final int REFUSALS_PER_SPARED_VICTIM = 32;

  private final Ranking ranking;
  private final BlockTable blocks;
  private final List<Copy> victims = new ArrayList<>();

  public Planner(Ranking ranking, int maxTrackedBlocks) {
    this.ranking = ranking;
    blocks = new BlockTable(maxTrackedBlocks, ranking::forget);
  }

  public TierView addTier(long capacityBytes, TierView.Orders orders) {
    return new TierView(orders, ranking.newVictimOrder(), capacityBytes);
  }

  /** Records a read, and offers the block to the serving node's tier, if there is one. */
  public Verdict access(Read read, @Nullable TierView tier, long nowMillis) {
    int slot = blocks.find(read.blockId());
    if (slot == BlockTable.NONE) {
      slot = blocks.add(read.blockId(), nowMillis);
      if (slot == BlockTable.NONE) {
        return Verdict.UNTRACKED;
      }
    }
    ranking.record(slot, read, nowMillis);
    float shareRead = blocks.noteRead(slot, read.share(), nowMillis);
    Copy first = blocks.firstCopy(slot);
    if (first != null) {
      for (Copy copy = first; copy != null; copy = copy.sibling) {
        copy.tier().order.touch(copy, nowMillis);
      }
      return Verdict.ALREADY_CACHED;
    }
    if (tier == null || tier.capacityBytes == 0) {
      return Verdict.NO_TIER;
    }
    if (shareRead < LEAST_SHARE_READ) {
      return Verdict.READ_TOO_LITTLE;
    }
    Verdict verdict = makeRoom(tier, slot, read.chargeBytes(), nowMillis);
    if (verdict == Verdict.ADMITTED) {
      Copy copy = new Copy(slot, read.blockId(), tier, read.chargeBytes());
      place(copy, nowMillis);
      tier.orders.fill(copy, read.affinity());
    }
    return verdict;
  }

  /**
   * Takes note that a job has listed a block as its input, and so will probably read it once. Call
   * it when a job is planned, not when a task opens the file. It may be left out, or never be
   * followed by a read: the ranking learns how much it means.
   */
  public void announce(long blockId, long nowMillis) {
    if (!ranking.heedsAnnouncements()) {
      return;
    }
    int slot = blocks.find(blockId);
    if (slot == BlockTable.NONE) {
      slot = blocks.addAnnounced(blockId, nowMillis);
    }
    if (slot != BlockTable.NONE) {
      ranking.announce(slot, nowMillis);
    }
  }

  /**
   * Takes an agent's word that a tier holds a copy, whether or not it was planned. The rank is used
   * only if the block has no history here.
   *
   * @return null if the block cannot be tracked
   */
  public @Nullable Copy confirm(
      TierView tier, long blockId, long chargeBytes, RememberedRank rank, long nowMillis) {
    Copy copy = copyIn(tier, blockId);
    if (copy == null) {
      int slot = blocks.find(blockId);
      if (slot == BlockTable.NONE) {
        slot = blocks.add(blockId, nowMillis);
        if (slot == BlockTable.NONE) {
          return null;
        }
      }
      if (blocks.noteHistory(slot)) {
        ranking.restore(slot, rank.affinity(), rank.reads(), rank.idleMillis(), nowMillis);
      }
      copy = new Copy(slot, blockId, tier, chargeBytes);
      place(copy, nowMillis);
    }
    tier.usedBytes += chargeBytes - copy.chargeBytes;
    copy.chargeBytes = chargeBytes;
    copy.filled = true;
    return copy;
  }

  /** Takes note that a copy is gone, or will never be filled. No order follows. */
  public void drop(Copy copy) {
    copy.tier().order.remove(copy);
    unplace(copy);
  }

  /** Sets a tier's capacity, and evicts its worst copies until they fit. */
  public void resize(TierView tier, long capacityBytes, long nowMillis) {
    tier.capacityBytes = capacityBytes;
    while (tier.usedBytes > capacityBytes) {
      Copy victim = tier.order.worst(nowMillis);
      drop(victim);
      tier.orders.evict(victim);
    }
  }

  public @Nullable Copy copyIn(TierView tier, long blockId) {
    int slot = blocks.find(blockId);
    Copy copy = slot == BlockTable.NONE ? null : blocks.firstCopy(slot);
    while (copy != null && copy.tier() != tier) {
      copy = copy.sibling;
    }
    return copy;
  }

  /** Whether the block has a copy besides this one. */
  public boolean hasOtherCopy(Copy copy) {
    return blocks.firstCopy(copy.slot()) != copy || copy.sibling != null;
  }

  /** Zero for a block that is not tracked. */
  public double goodness(long blockId, long nowMillis) {
    int slot = blocks.find(blockId);
    return slot == BlockTable.NONE ? 0 : ranking.goodness(slot, nowMillis);
  }

  public int trackedBlocks() {
    return blocks.size();
  }

  private Verdict makeRoom(TierView tier, int slot, long bytes, long nowMillis) {
    if (bytes > tier.capacityBytes) {
      return Verdict.TOO_LARGE;
    }
    long lackingBytes = tier.usedBytes + bytes - tier.capacityBytes;
    if (lackingBytes <= 0) {
      return Verdict.ADMITTED;
    }
    double bid = ranking.bid(slot, nowMillis);
    if (isStillOutranked(tier, bid, lackingBytes, nowMillis)) {
      return Verdict.OUTRANKED;
    }
    victims.clear();
    while (lackingBytes > 0 && victims.size() < MOST_VICTIMS) {
      Copy worst = tier.order.worst(nowMillis);
      // A tie keeps the copy, or a loop larger than the tier would rewrite it for ever.
      if (ranking.goodness(worst.slot(), nowMillis) >= bid) {
        spareVictims(tier, worst, nowMillis);
        return Verdict.OUTRANKED;
      }
      tier.order.remove(worst);
      victims.add(worst);
      lackingBytes -= worst.chargeBytes;
    }
    for (Copy victim : victims) {
      unplace(victim);
      tier.orders.evict(victim);
    }
    return lackingBytes > 0 ? Verdict.MAKING_ROOM : Verdict.ADMITTED;
  }

  private void spareVictims(TierView tier, Copy obstacle, long nowMillis) {
    if (victims.isEmpty()) {
      return;
    }
    tier.obstacle = obstacle;
    tier.bytesBeforeObstacle = 0;
    tier.refusalsLeft = tier.order.isExact() ? 0 : REFUSALS_PER_SPARED_VICTIM * victims.size();
    for (Copy spared : victims) {
      tier.order.add(spared, nowMillis);
      tier.bytesBeforeObstacle += spared.chargeBytes;
    }
  }

  /** Saves each large candidate from going through the same few small, poor copies in vain. */
  private boolean isStillOutranked(TierView tier, double bid, long lackingBytes, long nowMillis) {
    Copy obstacle = tier.obstacle;
    if (tier.refusalsLeft == 0 || obstacle == null || !obstacle.isMember()) {
      return false;
    }
    tier.refusalsLeft--;
    return lackingBytes > tier.bytesBeforeObstacle
        && ranking.goodness(obstacle.slot(), nowMillis) >= bid;
  }

  private void place(Copy copy, long nowMillis) {
    blocks.link(copy);
    copy.tier().usedBytes += copy.chargeBytes;
    copy.tier().order.add(copy, nowMillis);
  }

  private void unplace(Copy copy) {
    blocks.unlink(copy);
    copy.tier().usedBytes -= copy.chargeBytes;
  }
}
