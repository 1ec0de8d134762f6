package dev.howdah.policy.cache;

import dev.howdah.policy.ranking.Ranking;
import dev.howdah.policy.ranking.VictimOrder;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts copies in a node's tiers and takes them out, keeping every account in step.
 *
 * <p>A candidate goes to the fastest tier that admits it. A victim moves down if it outranks
 * something there. A copy moves up only once it has been read several times where it is, and is far
 * better than what it displaces, so that nothing bounces.
 */
final class Placement {
  private static final int READS_BEFORE_PROMOTION = 3;
  private static final double PROMOTION_MARGIN = 2;

  private final Ranking ranking;
  private final BlockTable blocks;
  private final Tenants tenants;
  private final VictimSearch search;

  Placement(Ranking ranking, BlockTable blocks, Tenants tenants) {
    this.ranking = ranking;
    this.blocks = blocks;
    this.tenants = tenants;
    search = new VictimSearch(ranking, tenants);
  }

  /** The tier that has made room; or why none has, with any copy that was too good to replace. */
  record Room(Verdict verdict, @Nullable TierView tier, @Nullable PlannedCopy rival) {}

  /**
   * Tries each tier from the first down.
   *
   * @param trial change nothing. A refusal is final, but an admission may still fail.
   */
  Room findRoom(Offer offer, long bytes, double bid, boolean trial, long nowMillis) {
    Verdict refusal = Verdict.NO_TIER;
    PlannedCopy rival = null;
    for (TierView tier = offer.node();
        tier != null;
        tier = offer.firstTierOnly() ? null : tier.slower) {
      if (tier.admits()) {
        Verdict verdict =
            trial
                ? search.makeRoom(tier, bytes, offer.tenant(), bid, true, nowMillis).verdict()
                : makeRoom(tier, bytes, offer.tenant(), bid, nowMillis);
        if (verdict == Verdict.ADMITTED) {
          return new Room(verdict, tier, null);
        }
        if (refusal == Verdict.NO_TIER || verdict != Verdict.TOO_LARGE) {
          refusal = verdict;
          rival = verdict == Verdict.MAKING_ROOM ? null : search.rival();
        }
      }
    }
    return new Room(refusal, null, rival);
  }

  /** The node's worst copy in any tier, if it is worse than the bid. */
  @Nullable PlannedCopy worstBelow(TierView node, double bid, long nowMillis) {
    PlannedCopy worst = null;
    double lowest = bid;
    for (TierView tier = node; tier != null; tier = tier.slower) {
      PlannedCopy candidate = tier.admits() ? search.worst(tier, nowMillis) : null;
      if (candidate != null && ranking.goodness(candidate.slot(), nowMillis) < lowest) {
        worst = candidate;
        lowest = ranking.goodness(candidate.slot(), nowMillis);
      }
    }
    return worst;
  }

  /** Gives a partial copy room for more chunks. */
  void grow(PlannedCopy copy, long chargeBytes, double bid, long nowMillis) {
    TierView tier = copy.tier();
    if (!tier.admits()) {
      return;
    }
    tier.orderOf(copy).remove(copy); // It must not be its own victim.
    Verdict verdict = makeRoom(tier, chargeBytes - copy.chargeBytes, copy.tenant, bid, nowMillis);
    tier.orderOf(copy).add(copy, nowMillis);
    if (verdict == Verdict.ADMITTED) {
      recharge(copy, chargeBytes);
      copy.filled = false;
      tier.orders.fill(copy, copy.affinity);
    }
  }

  /** Takes note of a read of a filled copy, which may earn it a faster tier. */
  void considerPromotion(PlannedCopy copy, long nowMillis) {
    TierView tier = copy.tier();
    if (tier == tier.fastest) {
      return;
    }
    if (copy.readsInTier == 0) {
      copy.countingSinceSecond = (int) (nowMillis / 1000);
    }
    if (++copy.readsInTier < READS_BEFORE_PROMOTION) {
      return;
    }
    copy.readsInTier = 0;
    // Its room counts as taken until it has left: if a victim moved into it, each of the two moves
    // would wait for the other.
    tier.orderOf(copy).remove(copy);
    TierView faster = findRoomAbove(copy, nowMillis);
    tier.orderOf(copy).add(copy, nowMillis);
    if (faster != null) {
      remove(copy);
      move(copy, faster, nowMillis);
    }
  }

  /** Sends a tier's worst copies down or out until the rest fit, or only held ones are left. */
  void trim(TierView tier, long nowMillis) {
    while (tier.usedBytes > tier.capacityBytes) {
      PlannedCopy victim = search.worst(tier, nowMillis);
      if (victim == null) {
        return;
      }
      remove(victim);
      demoteOrEvict(victim, nowMillis);
    }
  }

  @Nullable PlannedCopy worst(TierView tier, long nowMillis) {
    return search.worst(tier, nowMillis);
  }

  void add(PlannedCopy copy, long nowMillis) {
    blocks.link(copy);
    copy.tier().usedBytes += copy.chargeBytes;
    rank(copy, nowMillis);
  }

  void remove(PlannedCopy copy) {
    if (!copy.tier().held.remove(copy)) {
      unrank(copy);
    }
    vacate(copy);
  }

  void recharge(PlannedCopy copy, long chargeBytes) {
    long moreBytes = chargeBytes - copy.chargeBytes;
    copy.chargeBytes = chargeBytes;
    copy.tier().usedBytes += moreBytes;
    if (copy.isMember()) {
      tenants.charge(copy.tenant, moreBytes);
    }
  }

  /** A held copy is in no order and no tenant's account. */
  void setHeld(PlannedCopy copy, boolean held, long nowMillis) {
    if (held && copy.tier().held.add(copy)) {
      unrank(copy);
    } else if (!held && copy.tier().held.remove(copy)) {
      rank(copy, nowMillis);
    }
  }

  /** Lets a copy go by another slot's history. */
  void rankAs(PlannedCopy copy, int slot, long nowMillis) {
    boolean ranked = copy.isMember();
    if (ranked) {
      unrank(copy);
    }
    blocks.unlink(copy);
    copy.rankAs(slot);
    blocks.link(copy);
    if (ranked) {
      rank(copy, nowMillis);
    }
  }

  void evict(PlannedCopy copy) {
    remove(copy);
    copy.tier().orders.evict(copy);
  }

  void setOwner(PlannedCopy copy, int tenant, long nowMillis) {
    copy.owned = true;
    blocks.setOwner(copy.slot(), tenant);
    if (copy.tenant != tenant) {
      unrank(copy);
      copy.tenant = (byte) tenant;
      rank(copy, nowMillis);
    }
  }

  /** Files every copy again, under its tenant's new number. */
  void changeTenants(QuotaChange change, Collection<TierView> tiers, long nowMillis) {
    int[] successors = change.successors();
    List<PlannedCopy> copies = tiers.stream().flatMap(tier -> tier.copies().stream()).toList();
    copies.stream().filter(PlannedCopy::isMember).forEach(this::unrank);
    tenants.setShares(change.shares());
    blocks.renumberOwners(successors);
    for (TierView tier : tiers) {
      tier.byTenant = newOrders();
      tier.refusalsLeft = 0;
    }
    for (PlannedCopy copy : copies) {
      int tenant = successors[copy.tenant];
      copy.owned = tenant != BlockTable.NONE;
      copy.tenant = (byte) (copy.owned ? tenant : 0);
      if (!copy.isHeld()) {
        rank(copy, nowMillis);
      }
    }
  }

  /** An empty one for each tenant. */
  List<VictimOrder<PlannedCopy>> newOrders() {
    return Stream.generate(ranking::<PlannedCopy>newVictimOrder).limit(tenants.count()).toList();
  }

  private @Nullable TierView findRoomAbove(PlannedCopy riser, long nowMillis) {
    double bid = ranking.bid(riser.slot(), nowMillis) / PROMOTION_MARGIN;
    TierView own = riser.tier();
    for (TierView tier = own.fastest; tier != null && tier != own; tier = tier.slower) {
      if (tier.admits()
          && !keepsUpWith(riser, tier, nowMillis)
          && makeRoom(tier, riser.chargeBytes, riser.tenant, bid, nowMillis) == Verdict.ADMITTED) {
        return tier;
      }
    }
    return null;
  }

  /**
   * Whether the tier is full, and even its worst copy has been read while the riser was counting,
   * by a reader who gains about as much. A forecast depends on the time since the last read, so it
   * can put two blocks of one loop far apart.
   */
  private boolean keepsUpWith(PlannedCopy riser, TierView tier, long nowMillis) {
    PlannedCopy worst = tier.lackingBytes(riser.chargeBytes) > 0 ? worst(tier, nowMillis) : null;
    return worst != null
        && blocks.lastSecond(worst.slot()) >= riser.countingSinceSecond
        && PROMOTION_MARGIN * worst.affinity >= riser.affinity;
  }

  private Verdict makeRoom(TierView tier, long bytes, int tenant, double bid, long nowMillis) {
    VictimSearch.Outcome outcome = search.makeRoom(tier, bytes, tenant, bid, false, nowMillis);
    for (PlannedCopy victim : outcome.victims()) {
      vacate(victim);
      demoteOrEvict(victim, nowMillis);
    }
    return outcome.verdict();
  }

  private void demoteOrEvict(PlannedCopy victim, long nowMillis) {
    TierView lower = victim.filled && !victim.firstTierOnly ? victim.tier().slower : null;
    if (lower != null) {
      int slot = victim.slot();
      double bid = Math.min(ranking.bid(slot, nowMillis), ranking.goodness(slot, nowMillis));
      Offer offer = new Offer(victim.tenant, lower, false);
      lower = findRoom(offer, victim.chargeBytes, bid, false, nowMillis).tier();
    }
    if (lower == null) {
      victim.tier().orders.evict(victim);
    } else {
      move(victim, lower, nowMillis);
    }
  }

  private void move(PlannedCopy from, TierView tier, long nowMillis) {
    PlannedCopy to = new PlannedCopy(from.slot(), from.blockId(), tier, from.chargeBytes);
    to.affinity = from.affinity;
    to.readable = true;
    to.partial = from.partial;
    to.tenant = from.tenant;
    to.owned = from.owned;
    add(to, nowMillis);
    tier.orders.move(from, to, to.affinity);
  }

  private void rank(PlannedCopy copy, long nowMillis) {
    copy.tier().orderOf(copy).add(copy, nowMillis);
    tenants.charge(copy.tenant, copy.chargeBytes);
  }

  private void unrank(PlannedCopy copy) {
    copy.tier().orderOf(copy).remove(copy);
    tenants.charge(copy.tenant, -copy.chargeBytes);
  }

  private void vacate(PlannedCopy copy) {
    blocks.unlink(copy);
    copy.tier().usedBytes -= copy.chargeBytes;
  }
}
