package dev.howdah.replay.simulation;

import dev.howdah.policy.ranking.Read;
import dev.howdah.replay.simulation.BlockQueue.Block;

/** Yang and others' S3-FIFO: a small queue on probation, a main queue, and a queue of ghosts. */
final class S3Fifo implements SimulatedCache {
  private static final int HITS_TO_STAY = 2;
  private static final int MAX_HITS = 3;

  private final long capacityBytes;
  private final long mainCapacityBytes;
  private final BlockQueue small = new BlockQueue();
  private final BlockQueue main = new BlockQueue();
  private final BlockQueue ghosts = new BlockQueue();

  S3Fifo(long capacityBytes) {
    this.capacityBytes = capacityBytes;
    mainCapacityBytes = capacityBytes - capacityBytes / 10;
  }

  @Override
  public boolean peek(Read read) {
    return small.has(read.blockId()) || main.has(read.blockId());
  }

  @Override
  public Outcome read(Read read, long nowMillis) {
    Block block = small.get(read.blockId());
    if (block == null) {
      block = main.get(read.blockId());
    }
    if (block != null) {
      block.hits = Math.min(MAX_HITS, block.hits + 1);
      return Outcome.HIT;
    }
    if (read.chargeBytes() > capacityBytes) {
      return Outcome.BYPASSED;
    }
    boolean returned = ghosts.remove(read.blockId()) != null;
    while (small.bytes() + main.bytes() + read.chargeBytes() > capacityBytes) {
      if (main.bytes() > mainCapacityBytes || small.isEmpty()) {
        turnMain();
      } else {
        turnSmall();
      }
    }
    (returned ? main : small).add(new Block(read.blockId(), read.chargeBytes()));
    return Outcome.FILLED;
  }

  private void turnSmall() {
    Block oldest = small.removeOldest();
    if (oldest.hits >= HITS_TO_STAY) {
      oldest.hits = 0;
      main.add(oldest);
    } else {
      ghosts.add(oldest);
      ghosts.trimTo(mainCapacityBytes);
    }
  }

  private void turnMain() {
    Block oldest = main.removeOldest();
    if (oldest.hits > 0) {
      oldest.hits--;
      main.add(oldest);
    }
  }
}
