package dev.howdah.replay.simulation;

import dev.howdah.policy.cache.PlannedCopy;
import dev.howdah.policy.cache.Planner;
import dev.howdah.policy.cache.TierView;
import dev.howdah.policy.ranking.Read;

/** The shipped planner with one tier, whose orders need no carrying out. */
final class PlannedCache implements SimulatedCache {
  private final Planner planner;
  private final TierView tier;

  PlannedCache(Planner planner, long capacityBytes) {
    this.planner = planner;
    tier =
        planner.addTier(
            capacityBytes,
            new TierView.Orders() {
              @Override
              public void fill(PlannedCopy copy, double affinity) {}

              @Override
              public void evict(PlannedCopy victim) {}
            });
  }

  @Override
  public boolean peek(Read read) {
    return !planner.copiesOf(read.blockId()).isEmpty();
  }

  @Override
  public Outcome read(Read read, long nowMillis) {
    return read(read, 0, nowMillis);
  }

  @Override
  public Outcome read(Read read, int tenant, long nowMillis) {
    return switch (planner.access(read, tenant, tier, nowMillis)) {
      case ALREADY_CACHED -> Outcome.HIT;
      case ADMITTED -> Outcome.FILLED;
      default -> Outcome.BYPASSED;
    };
  }

  @Override
  public void announce(long blockId, long nowMillis) {
    planner.announce(blockId, nowMillis);
  }
}
