package dev.howdah.replay.simulation;

import dev.howdah.policy.ranking.Read;

/** One simulated cache. A fill takes no time. */
interface SimulatedCache {
  enum Outcome {
    HIT,
    /** A miss that wrote the block to the cache. */
    FILLED,
    /** A miss that left the block out. */
    BYPASSED
  }

  Outcome read(Read read, long nowMillis);

  /** For a cache that has quotas. */
  default Outcome read(Read read, int tenant, long nowMillis) {
    return read(read, nowMillis);
  }

  /** Whether a read that may bring nothing in is a hit. */
  boolean peek(Read read);

  default void announce(long blockId, long nowMillis) {}
}
