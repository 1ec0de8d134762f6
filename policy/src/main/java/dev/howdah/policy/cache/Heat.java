package dev.howdah.policy.cache;

/** A count of whole-block reads, which fades. */
final class Heat {
  private float reads;
  private long atMillis;

  /** Returns the new count. */
  double add(double share, long halfLifeMillis, long nowMillis) {
    reads =
        (float) (share + reads * Math.pow(0.5, (double) (nowMillis - atMillis) / halfLifeMillis));
    atMillis = nowMillis;
    return reads;
  }

  void clear() {
    reads = 0;
  }
}
