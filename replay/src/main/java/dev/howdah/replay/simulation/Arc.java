package dev.howdah.replay.simulation;

import dev.howdah.policy.ranking.Read;
import dev.howdah.replay.simulation.BlockQueue.Block;

/** Megiddo and Modha's Adaptive Replacement Cache, with its lists measured in bytes. */
final class Arc implements SimulatedCache {
  private final long capacityBytes;
  private final BlockQueue recent = new BlockQueue();
  private final BlockQueue frequent = new BlockQueue();
  private final BlockQueue recentGhosts = new BlockQueue();
  private final BlockQueue frequentGhosts = new BlockQueue();
  private double recentTargetBytes;

  Arc(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  @Override
  public boolean peek(Read read) {
    return recent.has(read.blockId()) || frequent.has(read.blockId());
  }

  @Override
  public Outcome read(Read read, long nowMillis) {
    long id = read.blockId();
    long bytes = read.chargeBytes();
    if (recent.move(id, frequent) || frequent.move(id, frequent)) {
      return Outcome.HIT;
    }
    if (bytes > capacityBytes) {
      return Outcome.BYPASSED;
    }
    boolean wasRecent = recentGhosts.get(id) != null;
    boolean wasFrequent = frequentGhosts.get(id) != null;
    if (wasRecent) {
      double step = Math.max(1, (double) frequentGhosts.bytes() / recentGhosts.bytes());
      recentTargetBytes = Math.min((double) capacityBytes, recentTargetBytes + step * bytes);
      recentGhosts.remove(id);
    } else if (wasFrequent) {
      double step = Math.max(1, (double) recentGhosts.bytes() / frequentGhosts.bytes());
      recentTargetBytes = Math.max(0, recentTargetBytes - step * bytes);
      frequentGhosts.remove(id);
    }
    makeRoom(bytes, wasFrequent);
    (wasRecent || wasFrequent ? frequent : recent).add(new Block(id, bytes));
    recentGhosts.trimTo(capacityBytes - recent.bytes());
    frequentGhosts.trimTo(
        2 * capacityBytes - recent.bytes() - frequent.bytes() - recentGhosts.bytes());
    return Outcome.FILLED;
  }

  private void makeRoom(long bytes, boolean wasFrequent) {
    while (recent.bytes() + frequent.bytes() + bytes > capacityBytes) {
      double excess = recent.bytes() - recentTargetBytes;
      if (frequent.isEmpty() || (!recent.isEmpty() && (wasFrequent ? excess >= 0 : excess > 0))) {
        recentGhosts.add(recent.removeOldest());
      } else {
        frequentGhosts.add(frequent.removeOldest());
      }
    }
  }
}
