package dev.howdah.agent;

import dev.howdah.agent.tier.FileTier;
import dev.howdah.proto.Loss.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Brings a tier that has shrunk down to its capacity, if the coordinator has not done so in time or
 * is not there. For the link thread, on which pins are made.
 *
 * <p>Copies that wait to move to another tier go first, and their fills then read the disk instead.
 * The others go by the rank that the agent keeps, the worst first.
 */
final class Shedder {
  private record Candidate(Pool pool, Copy copy, double goodness) {}

  private static final long GRACE_NANOS = Duration.ofMillis(500).toNanos();

  private final FileTier tier;
  private final Pools pools;
  private long settledNanos = System.nanoTime();

  Shedder(FileTier tier, Pools pools) {
    this.tier = tier;
    this.pools = pools;
  }

  void step() {
    step(System.nanoTime());
  }

  void step(long nowNanos) {
    if (tier.usedBytes() <= tier.capacityBytes()) {
      settledNanos = nowNanos;
    } else if (nowNanos - settledNanos >= GRACE_NANOS) {
      shed();
      settledNanos = nowNanos;
    }
  }

  /** It counts live copies alone: the room of those that are retired is on its way back. */
  private void shed() {
    long nowMillis = System.currentTimeMillis();
    long excessBytes = -tier.capacityBytes();
    List<Candidate> candidates = new ArrayList<>();
    for (Pool pool : pools.all()) {
      for (Copy copy : pool.copies().values()) {
        if (copy.room().tier().equals(tier) && !copy.isRetired()) {
          excessBytes += copy.room().bytes();
          if (!copy.isPinned()) {
            double goodness = isLeaving(pool, copy) ? -1 : copy.rank().goodnessAt(nowMillis);
            candidates.add(new Candidate(pool, copy, goodness));
          }
        }
      }
    }
    if (excessBytes > 0) {
      candidates.sort(Comparator.comparingDouble(Candidate::goodness));
    }
    for (int next = 0; excessBytes > 0 && next < candidates.size(); next++) {
      Candidate victim = candidates.get(next);
      excessBytes -= victim.copy().room().bytes();
      victim.pool().retire(victim.copy(), Reason.REASON_NO_ROOM);
    }
  }

  private boolean isLeaving(Pool pool, Copy copy) {
    FillJob fill = pool.fills().get(copy.blockId());
    return fill != null && !fill.tier.equals(tier);
  }
}
