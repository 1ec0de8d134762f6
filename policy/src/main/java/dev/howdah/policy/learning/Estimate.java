package dev.howdah.policy.learning;

/** An affinity with its 95% confidence interval. */
public record Estimate(double value, double low, double high) {
  /** A value is used only while both ends of its interval are this near to it. */
  public static final double NARROW = 0.15;

  /**
   * Takes what a comparison of warm samples with cold ones has found.
   *
   * <p>Nobody knows how much of a sample's time was start-up. If none, the times per byte are to be
   * compared, and if all, the times themselves. The interval covers both, and the value is the
   * lower of the two, so start-up never passes for a cost of misses.
   *
   * @param costLog the logarithm of the warm time per byte over the cold
   * @param sizeLog the logarithm of the warm size over the cold
   * @param margin how far noise may have moved {@code costLog}
   */
  static Estimate of(
      double costLog, double sizeLog, double margin, double coldHitShare, double warmHitShare) {
    double slowest = Math.max(costLog, costLog + sizeLog);
    // Hits that seem slower than misses are no surer a sign of 0 than hits that are as quick.
    double quickest = Math.min(0, Math.min(costLog, costLog + sizeLog));
    return new Estimate(
        affinity(slowest, coldHitShare, warmHitShare),
        affinity(slowest + margin, coldHitShare, warmHitShare),
        affinity(quickest - margin, coldHitShare, warmHitShare));
  }

  /** Half of a 95% interval, by Student's t, which this gives within 3% from 3 degrees up. */
  static double margin(double variance, double degreesOfFreedom) {
    return (1.96 + (2.4 + 3 / degreesOfFreedom) / degreesOfFreedom) * Math.sqrt(variance);
  }

  public boolean isNarrow() {
    return reach() <= NARROW;
  }

  public boolean isNarrowerThan(Estimate other) {
    return reach() < other.reach();
  }

  boolean allows(double affinity) {
    return low <= affinity && affinity <= high;
  }

  private double reach() {
    return Math.max(value - low, high - value);
  }

  /** Time falls in a line with the hit share, which is extended to shares of 0 and 1. */
  private static double affinity(double log, double coldHitShare, double warmHitShare) {
    double ratio = Math.exp(log);
    return ratio < 1 ? Math.min(1, (1 - ratio) / (warmHitShare - ratio * coldHitShare)) : 0;
  }
}
