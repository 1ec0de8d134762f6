package dev.howdah.policy.cache;

import dev.howdah.policy.ranking.Ranking;
import dev.howdah.policy.ranking.VictimOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the copies that must leave a tier for a candidate: the worst, if each is strictly worse.
 *
 * <p>Quotas bind only here, when the tier is full. Another tenant's copy is safe while that tenant
 * is within its quota. Beyond it, the copy yields to a candidate that is within its own, whatever
 * their goodness.
 */
final class VictimSearch {
  /** The victims have left their orders and their tenants' accounts, but not the tier. */
  record Outcome(Verdict verdict, List<PlannedCopy> victims) {}

  private static final int MAX_VICTIMS = 1024;
  private static final int REFUSALS_PER_SPARED_VICTIM = 32;
  private static final Outcome FITS = new Outcome(Verdict.ADMITTED, List.of());
  private static final Outcome TOO_LARGE = new Outcome(Verdict.TOO_LARGE, List.of());
  private static final Outcome OUTRANKED = new Outcome(Verdict.OUTRANKED, List.of());
  private static final Outcome OVER_QUOTA = new Outcome(Verdict.OVER_QUOTA, List.of());
  private static final Outcome HELD = new Outcome(Verdict.HELD, List.of());
  private static final Outcome RESERVED = new Outcome(Verdict.RESERVED, List.of());

  private final Ranking ranking;
  private final Tenants tenants;
  private final List<PlannedCopy> found = new ArrayList<>();
  private @Nullable PlannedCopy rival;

  VictimSearch(Ranking ranking, Tenants tenants) {
    this.ranking = ranking;
    this.tenants = tenants;
  }

  /**
   * An infinite bid is an operator's order, which no quota refuses.
   *
   * @param trial take no victim, and admit if the first one would yield
   */
  Outcome makeRoom(
      TierView tier, long bytes, int tenant, double bid, boolean trial, long nowMillis) {
    rival = null;
    if (bytes > tier.capacityBytes) {
      return TOO_LARGE;
    }
    long lackingBytes = tier.lackingBytes(bytes);
    if (lackingBytes <= 0) {
      return FITS;
    }
    if (isStillOutranked(tier, bid, lackingBytes, nowMillis)) {
      rival = tier.obstacle;
      return OUTRANKED;
    }
    boolean ordered = bid == Double.POSITIVE_INFINITY;
    boolean withinQuota = tenants.isWithin(tenant, bytes);
    found.clear();
    while (lackingBytes > 0 && found.size() < MAX_VICTIMS) {
      PlannedCopy victim =
          ordered ? worst(tier, nowMillis) : next(tier, tenant, withinQuota, nowMillis);
      boolean yields = victim != null && withinQuota && victim.owned && victim.tenant != tenant;
      // A tie keeps the copy, or a loop larger than the tier would rewrite it for ever.
      if (victim == null || (!yields && ranking.goodness(victim.slot(), nowMillis) >= bid)) {
        Outcome refusal = refusal(tier, victim, withinQuota);
        rival = victim;
        spare(tier, victim, nowMillis);
        return refusal;
      }
      if (trial) {
        return FITS;
      }
      tier.orderOf(victim).remove(victim);
      tenants.charge(victim.tenant, -victim.chargeBytes);
      found.add(victim);
      lackingBytes -= victim.chargeBytes;
    }
    return new Outcome(
        lackingBytes > 0 ? Verdict.MAKING_ROOM : Verdict.ADMITTED, List.copyOf(found));
  }

  /** The copy that the last search could not outbid, if that is why it failed. */
  @Nullable PlannedCopy rival() {
    return rival;
  }

  /** The worst copy of any tenant; null if there is none, or all are held. */
  @Nullable PlannedCopy worst(TierView tier, long nowMillis) {
    PlannedCopy worst = null;
    for (VictimOrder<PlannedCopy> order : tier.byTenant) {
      worst = worseOf(worst, order, nowMillis);
    }
    return worst;
  }

  private Outcome refusal(TierView tier, @Nullable PlannedCopy victim, boolean withinQuota) {
    if (victim == null && tier.copyCount() == tier.held.size()) {
      return HELD;
    }
    if (!withinQuota && tenants.count() > 1) {
      return OVER_QUOTA;
    }
    return victim == null ? RESERVED : OUTRANKED;
  }

  private @Nullable PlannedCopy next(
      TierView tier, int tenant, boolean withinQuota, long nowMillis) {
    PlannedCopy excess = null;
    for (int other = 0; other < tenants.count(); other++) {
      if (other != tenant && !tenants.isWithin(other, 0)) {
        excess = worseOf(excess, tier.byTenant.get(other), nowMillis);
      }
    }
    return withinQuota && excess != null
        ? excess
        : worseOf(excess, tier.byTenant.get(tenant), nowMillis);
  }

  private @Nullable PlannedCopy worseOf(
      @Nullable PlannedCopy copy, VictimOrder<PlannedCopy> order, long nowMillis) {
    if (order.members().isEmpty()) {
      return copy;
    }
    PlannedCopy other = order.worst(nowMillis);
    return copy == null
            || ranking.goodness(other.slot(), nowMillis) < ranking.goodness(copy.slot(), nowMillis)
        ? other
        : copy;
  }

  private void spare(TierView tier, @Nullable PlannedCopy obstacle, long nowMillis) {
    if (found.isEmpty()) {
      return;
    }
    boolean mayCutCorners = tenants.count() == 1 && !tier.byTenant.get(0).isExact();
    tier.obstacle = obstacle;
    tier.bytesBeforeObstacle = 0;
    tier.refusalsLeft = mayCutCorners ? REFUSALS_PER_SPARED_VICTIM * found.size() : 0;
    for (PlannedCopy spared : found) {
      tier.orderOf(spared).add(spared, nowMillis);
      tenants.charge(spared.tenant, spared.chargeBytes);
      tier.bytesBeforeObstacle += spared.chargeBytes;
    }
  }

  /** Saves each large candidate from going through the same few small, poor copies in vain. */
  private boolean isStillOutranked(TierView tier, double bid, long lackingBytes, long nowMillis) {
    PlannedCopy obstacle = tier.obstacle;
    if (tier.refusalsLeft == 0 || obstacle == null || !obstacle.isMember()) {
      return false;
    }
    tier.refusalsLeft--;
    return lackingBytes > tier.bytesBeforeObstacle
        && ranking.goodness(obstacle.slot(), nowMillis) >= bid;
  }
}
