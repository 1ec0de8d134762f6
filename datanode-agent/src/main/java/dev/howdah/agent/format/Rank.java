package dev.howdah.agent.format;

import java.time.Duration;

/**
 * What a copy is worth, for whoever has no history of its block.
 *
 * @param recentReads whole-block reads as of {@code lastReadMillis}, halving every 20 minutes
 * @param lastReadMillis since 1970, so that it means the same after a restart
 */
public record Rank(float affinity, float recentReads, long lastReadMillis) {
  static final Rank UNKNOWN = new Rank(0, 0, 0);

  private static final double HALF_LIFE_MILLIS = Duration.ofMinutes(20).toMillis();

  public long idleMillis(long nowMillis) {
    return Math.max(0, nowMillis - lastReadMillis);
  }

  public float readsAt(long nowMillis) {
    return (float) (recentReads * Math.pow(0.5, idleMillis(nowMillis) / HALF_LIFE_MILLIS));
  }

  public double goodnessAt(long nowMillis) {
    return (double) affinity * readsAt(nowMillis);
  }

  public Rank afterRead(float shareOfBlock, long nowMillis) {
    return new Rank(affinity, readsAt(nowMillis) + shareOfBlock, nowMillis);
  }

  public Rank withAffinity(float newAffinity) {
    return new Rank(newAffinity, recentReads, lastReadMillis);
  }
}
