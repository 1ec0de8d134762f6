package dev.howdah.policy.cache;

import dev.howdah.policy.ranking.Ranking;
import dev.howdah.policy.ranking.Read;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which blocks the tiers hold. Each block that is read is offered to the node that served
 * it, where it is probably still in the page cache:
 *
 * <ol>
 *   <li>The access is recorded, cached or not.
 *   <li>If some node has a copy, that is all, unless demand justifies {@link FurtherCopies}.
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
  public static final double MIN_SHARE_READ = 0.5;

  private static final int REMEMBERED_REFUSALS = 1 << 16;

  private final Ranking ranking;
  private final BlockTable blocks;
  private final Tenants tenants;
  private final Placement placement;
  private final FurtherCopies further;

  /** By slot, wrapped round. Two blocks in one cell only lose the older one's numbers. */
  private final @Nullable Refusal[] refusals;

  public Planner(Ranking ranking, int maxTrackedBlocks) {
    this(ranking, maxTrackedBlocks, List.of());
  }

  /**
   * Makes a planner with quotas.
   *
   * @param quotas the shares of all capacity of tenants 1 and up; tenant 0 has what is left
   */
  public Planner(Ranking ranking, int maxTrackedBlocks, List<Double> quotas) {
    this.ranking = ranking;
    blocks = new BlockTable(maxTrackedBlocks, ranking::forget);
    tenants = new Tenants(quotas);
    refusals = new Refusal[Math.min(maxTrackedBlocks, REMEMBERED_REFUSALS)];
    placement = new Placement(ranking, blocks, tenants);
    further = new FurtherCopies(ranking, blocks, placement, maxTrackedBlocks);
  }

  /** Lets hot blocks have more than one copy. Call {@link #tick} from then on. */
  public void allowCopies(int maxCopies, Duration window) {
    further.allow(maxCopies, window);
  }

  /**
   * Evicts further copies beyond the limit and, if so told, those of blocks that have cooled. Call
   * it about once a second.
   */
  public void tick(boolean evictCooled, long nowMillis) {
    further.sweep(evictCooled, nowMillis);
  }

  /** Adds a node with its fastest tier. */
  public TierView addTier(long capacityBytes, TierView.Orders orders) {
    return newTier(null, capacityBytes, orders);
  }

  /** Gives a node its next tier, below the slowest that it has. */
  public TierView addTierBelow(TierView slowest, long capacityBytes) {
    TierView tier = newTier(slowest, capacityBytes, slowest.orders);
    slowest.slower = tier;
    return tier;
  }

  /**
   * Readies the blocks that are about to be read, and changes nothing. With millions tracked, an
   * access spends most of its time waiting for memory; fetched in one loop, those waits overlap.
   */
  public void warmCpuCache(long[] blockIds) {
    int[] slots = new int[blockIds.length];
    for (int i = 0; i < slots.length; i++) {
      slots[i] = blocks.find(blockIds[i]);
    }
    for (int slot : slots) {
      if (slot != BlockTable.NONE) {
        blocks.warmCpuCache(slot);
        ranking.warmCpuCache(slot);
      }
    }
  }

  /** Records a read, and offers the block to the node that served it, if one is given. */
  public Verdict access(Read read, @Nullable TierView node, long nowMillis) {
    return access(read, 0, node, nowMillis);
  }

  /** The same, for a reader that may have a quota. */
  public Verdict access(Read read, int tenant, @Nullable TierView node, long nowMillis) {
    return Objects.requireNonNull(access(read, new Offer(tenant, node, false), true, nowMillis));
  }

  /**
   * The same, for a block that may yet turn out to be excluded.
   *
   * @param cleared it is known not to be excluded
   * @return null if it is not cleared and stands to be admitted. Nothing has been evicted for it;
   *     call {@link #offerCleared} or {@link #exclude} once that is known.
   */
  public @Nullable Verdict access(Read read, Offer offer, boolean cleared, long nowMillis) {
    int slot = track(read.blockId(), nowMillis);
    if (slot == BlockTable.NONE) {
      return Verdict.UNTRACKED;
    }
    TierView node = offer.node();
    PlannedCopy here =
        node != null && offer.firstTierOnly() ? copyOn(node, read.blockId(), slot) : null;
    if (here != null && here.tier() != node) {
      // The copy is of no use to this reader, so the read must not help to keep it where it is.
      if (here.filled && here.isMember()) {
        placement.considerPromotion(here, nowMillis);
      }
      return Verdict.ALREADY_CACHED;
    }
    float shareRead = record(slot, read, offer.tenant(), nowMillis);
    boolean cached = blocks.firstCopy(slot) != null;
    boolean trial = !cleared && !cached;
    Verdict verdict;
    if (cached && !outgrowsItsCopy(slot, read, node)) {
      verdict = readAgain(slot, read, offer, nowMillis);
    } else if (node != null && shareRead < MIN_SHARE_READ) {
      verdict = Verdict.READ_TOO_LITTLE;
    } else {
      verdict = admit(slot, read, offer, ranking.bid(slot, nowMillis), trial, nowMillis);
    }
    blocks.noteOffer(slot, read.application(), verdict);
    return trial && verdict == Verdict.ADMITTED ? null : verdict;
  }

  /** Settles an access that got no verdict. Its read has been recorded already. */
  public Verdict offerCleared(Read read, Offer offer, long nowMillis) {
    int slot = track(read.blockId(), nowMillis);
    if (slot == BlockTable.NONE || !blocks.hasHistory(slot)) {
      return Verdict.UNTRACKED;
    }
    Verdict verdict =
        blocks.firstCopy(slot) == null
            ? admit(slot, read, offer, ranking.bid(slot, nowMillis), false, nowMillis)
            : Verdict.ALREADY_CACHED;
    blocks.noteVerdict(slot, verdict);
    return verdict;
  }

  /** Evicts a block's copies, but for held ones, and forgets its reads if none is left. */
  public void exclude(long blockId) {
    copiesOf(blockId).stream().filter(copy -> !copy.isHeld()).forEach(placement::evict);
    int slot = blocks.find(blockId);
    if (slot != BlockTable.NONE && copiesOf(blockId).isEmpty()) {
      blocks.clearHistory(slot);
    }
  }

  /**
   * Changes the quotas, and keeps every copy and all history. A copy whose quota is gone, or which
   * had none, belongs to its next reader.
   *
   * @param tiers all that are in use
   */
  public void setQuotas(QuotaChange change, Collection<TierView> tiers, long nowMillis) {
    if (change.keepsTenants()) {
      tenants.setShares(change.shares());
    } else {
      placement.changeTenants(change, tiers, nowMillis);
    }
  }

  /**
   * Admits a whole block whatever its goodness, by order. Hold the copy to keep it.
   *
   * @param read stands for the use that is expected, and gives the copy its rank
   * @param tenant whose order it is, which takes no room from others within their quotas; empty for
   *     an operator's, which does
   */
  public Verdict warm(Read read, OptionalInt tenant, TierView node, long nowMillis) {
    int slot = track(read.blockId(), nowMillis);
    if (slot == BlockTable.NONE) {
      return Verdict.UNTRACKED;
    }
    double bid = tenant.isPresent() ? Double.MAX_VALUE : Double.POSITIVE_INFINITY;
    Offer offer = new Offer(tenant.orElse(0), node, false);
    Verdict verdict =
        copiesOf(read.blockId()).stream().allMatch(copy -> copy.partial && !copy.isHeld())
            ? admit(slot, read, offer, bid, true, nowMillis)
            : Verdict.ALREADY_CACHED;
    // An order that finds no room is tried again and again, which must not raise the block's rank.
    if (verdict == Verdict.ADMITTED) {
      record(slot, read, offer.tenant(), nowMillis);
      verdict = admit(slot, read, offer, bid, false, nowMillis);
    }
    blocks.noteVerdict(slot, verdict);
    return verdict;
  }

  /** Counts the copies that a tenant holds by its own order towards its quota. */
  public void setHeldBytes(int tenant, long bytes) {
    tenants.setHeldBytes(tenant, bytes);
  }

  /** Tenant 0's is what the quotas leave. */
  public long quotaBytes(int tenant) {
    return tenants.quotaBytes(tenant);
  }

  /** Of all tiers, less what is borrowed. */
  public long capacityBytes() {
    return tenants.capacityBytes();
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
  public @Nullable PlannedCopy confirm(
      TierView tier, long blockId, long chargeBytes, RememberedRank rank, long nowMillis) {
    PlannedCopy copy = copyOn(tier, blockId);
    if (copy == null || copy.tier() != tier) {
      if (copy != null) {
        placement.remove(copy);
      }
      int slot = copy == null ? slotForFound(blockId, rank, nowMillis) : copy.slot();
      if (slot == BlockTable.NONE) {
        return null;
      }
      if (blocks.noteHistory(slot)) {
        ranking.restore(slot, rank.affinity(), rank.reads(), rank.idleMillis(), nowMillis);
      }
      copy = new PlannedCopy(slot, blockId, tier, chargeBytes);
      copy.affinity = (float) rank.affinity();
      copy.found = true;
      placement.add(copy, nowMillis);
      if (blocks.owner(slot) != BlockTable.NONE) {
        placement.setOwner(copy, blocks.owner(slot), nowMillis);
      }
    }
    placement.recharge(copy, chargeBytes);
    copy.filled = true;
    copy.readable = true;
    return copy;
  }

  /** Whether the block has enough copies without this one, which was found and not planned. */
  public boolean isSurplus(PlannedCopy copy) {
    return blocks.copiesIn(copy.slot()).size() > 1;
  }

  /** A partial copy may grow, or give way to a larger one on another node. */
  public void setPartial(PlannedCopy copy, boolean partial) {
    copy.partial = partial;
  }

  /** A held copy is never a victim, never moves, and counts towards no quota. */
  public void setHeld(PlannedCopy copy, boolean held, long nowMillis) {
    placement.setHeld(copy, held, nowMillis);
  }

  /** Takes note that a copy is gone, or will never be filled. No order follows. */
  public void drop(PlannedCopy copy) {
    placement.remove(copy);
  }

  /** Sets a tier's capacity, and sends its worst copies down or out until the rest fit. */
  public void resize(TierView tier, long capacityBytes, long nowMillis) {
    tenants.addCapacity(tier.borrowed ? 0 : capacityBytes - tier.capacityBytes);
    tier.capacityBytes = capacityBytes;
    placement.trim(tier, nowMillis);
  }

  /** The block's copy in any tier of the node that this tier belongs to. */
  public @Nullable PlannedCopy copyOn(TierView node, long blockId) {
    return copyOn(node, blockId, blocks.find(blockId));
  }

  /** On any node. */
  public List<PlannedCopy> copiesOf(long blockId) {
    int slot = blocks.find(blockId);
    List<PlannedCopy> copies = further.of(blockId);
    return slot == BlockTable.NONE
        ? copies
        : Stream.concat(blocks.copiesIn(slot).stream(), copies.stream()).toList();
  }

  /** Whether a read of the block is remembered. */
  public boolean hasHistory(long blockId) {
    int slot = blocks.find(blockId);
    return slot != BlockTable.NONE && blocks.hasHistory(slot);
  }

  /** Empty for a block that is not tracked. */
  public Optional<BlockFacts> describe(long blockId, long nowMillis) {
    int slot = blocks.find(blockId);
    if (slot == BlockTable.NONE) {
      return Optional.empty();
    }
    Optional<Verdict> verdict = blocks.lastVerdict(slot);
    boolean outbid =
        verdict.filter(last -> last == Verdict.OUTRANKED || last == Verdict.OVER_QUOTA).isPresent();
    return Optional.of(
        new BlockFacts(
            ranking.goodness(slot, nowMillis),
            ranking.bid(slot, nowMillis),
            blocks.reads(slot),
            blocks.idleSeconds(slot, nowMillis),
            blocks.lastApplication(slot),
            verdict,
            Optional.ofNullable(refusals[slot % refusals.length])
                .filter(refusal -> outbid && refusal.blockId() == blockId),
            copiesOf(blockId)));
  }

  public int trackedBlocks() {
    return blocks.size();
  }

  private TierView newTier(@Nullable TierView faster, long capacityBytes, TierView.Orders orders) {
    TierView tier = new TierView(orders, placement.newOrders(), faster);
    tier.capacityBytes = capacityBytes;
    tenants.addCapacity(capacityBytes);
    return tier;
  }

  private int track(long blockId, long nowMillis) {
    int slot = blocks.track(blockId, nowMillis);
    if (slot != BlockTable.NONE && blocks.firstCopy(slot) == null) {
      further.succeed(blockId, slot, nowMillis);
    }
    return slot;
  }

  private int slotForFound(long blockId, RememberedRank rank, long nowMillis) {
    int slot = blocks.hasRoomForACopy() ? track(blockId, nowMillis) : BlockTable.NONE;
    PlannedCopy first = slot == BlockTable.NONE ? null : blocks.firstCopy(slot);
    return first == null ? slot : further.adopt(first, rank.reads(), nowMillis).orElse(slot);
  }

  private @Nullable PlannedCopy copyOn(TierView node, long blockId, int slot) {
    PlannedCopy first = blocks.copyOn(node, slot);
    return first == null ? further.on(node, blockId) : first;
  }

  private float record(int slot, Read read, int tenant, long nowMillis) {
    ranking.record(slot, read, nowMillis);
    for (PlannedCopy copy = blocks.firstCopy(slot); copy != null; copy = copy.sibling) {
      copy.affinity = (float) read.affinity();
      if (copy.isMember()) {
        copy.tier().orderOf(copy).touch(copy, nowMillis);
        if (!copy.owned) {
          placement.setOwner(copy, tenant, nowMillis);
        }
      }
    }
    return blocks.noteRead(slot, read.share(), nowMillis);
  }

  /** Whether the only copy is a small part, on another node, of what has just been read. */
  private boolean outgrowsItsCopy(int slot, Read read, @Nullable TierView node) {
    PlannedCopy only = blocks.firstCopy(slot);
    return node != null
        && only != null
        && only.partial
        && only.sibling == null
        && only.isMember()
        && copyOn(node, read.blockId(), slot) == null
        && further.of(read.blockId()).isEmpty()
        && read.share() >= MIN_SHARE_READ
        && read.chargeBytes() >= 2 * only.chargeBytes;
  }

  /** A read of a block that some node has. */
  private Verdict readAgain(int slot, Read read, Offer offer, long nowMillis) {
    TierView node = offer.node();
    int tenant = offer.tenant();
    further.onRead(read, nowMillis);
    PlannedCopy here = node == null ? null : copyOn(node, read.blockId(), slot);
    PlannedCopy first = blocks.firstCopy(slot);
    if (here != null) {
      if (here.slot() != slot) {
        record(here.slot(), read, tenant, nowMillis);
      }
      here.firstTierOnly &= offer.firstTierOnly();
      improve(here, read, nowMillis);
    } else if (node != null && first != null && first.readable) {
      int next = further.demand(read, nowMillis);
      if (next != BlockTable.NONE) {
        record(next, read, tenant, nowMillis);
        double bid = ranking.bid(next, nowMillis);
        if (admit(next, read, offer, bid, false, nowMillis) == Verdict.ADMITTED) {
          further.onAdmitted(read.blockId());
        }
      }
    }
    return Verdict.ALREADY_CACHED;
  }

  private void improve(PlannedCopy copy, Read read, long nowMillis) {
    if (!copy.filled || !copy.isMember()) {
      return;
    }
    if (copy.partial && read.chargeBytes() > copy.chargeBytes) {
      placement.grow(copy, read.chargeBytes(), ranking.bid(copy.slot(), nowMillis), nowMillis);
    } else {
      placement.considerPromotion(copy, nowMillis);
    }
  }

  private Verdict admit(
      int slot, Read read, Offer offer, double bid, boolean trial, long nowMillis) {
    TierView node = offer.node();
    if (node != null && !blocks.hasRoomForACopy()) {
      PlannedCopy worst = placement.worstBelow(node, bid, nowMillis);
      if (worst == null) {
        return Verdict.UNTRACKED;
      }
      if (!trial) {
        placement.evict(worst);
      }
    }
    Placement.Room room = placement.findRoom(offer, read.chargeBytes(), bid, trial, nowMillis);
    TierView tier = room.tier();
    PlannedCopy rival = room.rival();
    refusals[slot % refusals.length] =
        rival == null
            ? null
            : new Refusal(read.blockId(), bid, rival, ranking.goodness(rival.slot(), nowMillis));
    if (tier != null && !trial) {
      if (blocks.firstCopy(slot) != null) {
        copiesOf(read.blockId()).forEach(placement::evict); // They are partial, and superseded.
      }
      PlannedCopy copy = new PlannedCopy(slot, read.blockId(), tier, read.chargeBytes());
      copy.affinity = (float) read.affinity();
      copy.tenant = (byte) offer.tenant();
      copy.owned = true;
      copy.firstTierOnly = offer.firstTierOnly();
      blocks.setOwner(slot, offer.tenant());
      placement.add(copy, nowMillis);
      tier.orders.fill(copy, read.affinity());
    }
    return room.verdict();
  }
}
