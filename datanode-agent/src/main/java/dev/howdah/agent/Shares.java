package dev.howdah.agent;

import com.google.common.collect.Lists;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.proto.Loss.Reason;
import java.util.List;

/**
 * Divides the tiers among the block pools, and cuts each pool to its part. For the upkeep thread.
 */
final class Shares {
  private final Pools pools;
  private final List<FileTier> tiers;

  Shares(Pools pools, List<FileTier> tiers) {
    this.pools = pools;
    this.tiers = tiers;
  }

  /** A pool that is away keeps its share for as long as it keeps its copies. */
  void divide() {
    List<Pool> sharers =
        pools.all().stream()
            .filter(
                pool ->
                    pool.isAttached() || !pool.copies().values().stream().allMatch(Copy::isRetired))
            .toList();
    for (FileTier tier : tiers) {
      tier.divideAmong(sharers.size());
      sharers.forEach(pool -> keepBest(pool, tier));
    }
  }

  private static void keepBest(Pool pool, FileTier tier) {
    List<Copy> held = pool.liveIn(tier);
    long leftBytes = tier.entitlementBytes();
    if (Copy.bytesOf(held) <= leftBytes) {
      return;
    }
    for (Copy next : Lists.reverse(Copy.worstFirst(held))) {
      if (next.room().bytes() <= leftBytes) {
        leftBytes -= next.room().bytes();
      } else {
        pool.retire(next, Reason.REASON_NO_ROOM);
      }
    }
  }
}
