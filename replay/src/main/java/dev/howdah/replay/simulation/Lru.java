package dev.howdah.replay.simulation;

import dev.howdah.policy.ranking.Read;
import dev.howdah.replay.simulation.BlockQueue.Block;

/** Admits everything, and evicts the least recently read. */
final class Lru implements SimulatedCache {
  private final long capacityBytes;
  private final BlockQueue blocks = new BlockQueue();

  Lru(long capacityBytes) {
    this.capacityBytes = capacityBytes;
  }

  @Override
  public boolean peek(Read read) {
    return blocks.has(read.blockId());
  }

  @Override
  public Outcome read(Read read, long nowMillis) {
    if (blocks.move(read.blockId(), blocks)) {
      return Outcome.HIT;
    }
    if (read.chargeBytes() > capacityBytes) {
      return Outcome.BYPASSED;
    }
    blocks.add(new Block(read.blockId(), read.chargeBytes()));
    blocks.trimTo(capacityBytes);
    return Outcome.FILLED;
  }
}
