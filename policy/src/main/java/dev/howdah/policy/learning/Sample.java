package dev.howdah.policy.learning;

/**
 * One run, or the typical read of a batch. Many are stored, so it has small whole numbers.
 *
 * @param size 100 times the logarithm of its bytes
 * @param cost 100 times the logarithm of its nanoseconds for each byte
 */
public record Sample(int size, int hitPercent, int cost) {
  static final double SCALE = 100;

  /** Sizes are alike if their logarithms are this near, which is a factor of 1.2. */
  static final double LIKE_SIZE_LOG = 0.18;

  static Sample of(double sizeLog, double hitShare, double costLog) {
    return new Sample(scaled(sizeLog), scaled(hitShare), scaled(costLog));
  }

  boolean isWarm() {
    return hitPercent >= 50;
  }

  boolean isLike(Sample other) {
    return Math.abs(size - other.size) <= SCALE * LIKE_SIZE_LOG;
  }

  private static int scaled(double value) {
    return (int) Math.round(SCALE * value);
  }
}
