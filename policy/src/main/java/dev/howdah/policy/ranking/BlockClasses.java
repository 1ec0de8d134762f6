package dev.howdah.policy.ranking;

/**
 * Sorts blocks into classes that tend to come back alike, in two ways: by their recent reads, which
 * suits data that cools, and by their lasting popularity, which suits data that does not.
 *
 * <p>Either way a first read is classed by its application, since some applications' input never
 * comes back. A block that another job still awaits is kept apart, so that the other classes learn
 * of the reads that come unannounced.
 */
final class BlockClasses {
  static final int UNREAD = 0;

  /** 2 and 16 seconds, and 2, 10 and 40 minutes, when the window is 30 minutes. */
  private static final int[] GAP_TICKS = {8, 64, 480, 2400, 9600};

  private static final int GAPS = GAP_TICKS.length + 1;
  private static final int RECENT_LEVELS = 8;
  private static final int LASTING_LEVELS = 16;
  private static final double MIDDLE_AFFINITY = 0.2;
  private static final double HIGH_AFFINITY = 0.45;

  /** Applications beyond this many share their classes. */
  private static final int APPLICATIONS = 256;

  private static final int LATER_READS = 1 + APPLICATIONS;
  static final int COUNT = LATER_READS + 2 * RECENT_LEVELS * GAPS;

  private BlockClasses() {}

  static int ofFirstRead(int application) {
    return 1 + application % APPLICATIONS;
  }

  /** By doublings of a count that fades quickly, and by the gap before the last read. */
  static int recent(double reads, int gapTicks, boolean awaited) {
    int gap = 0;
    while (gap < GAP_TICKS.length && gapTicks >= GAP_TICKS[gap]) {
      gap++;
    }
    return LATER_READS + ((awaited ? RECENT_LEVELS : 0) + level(reads, RECENT_LEVELS)) * GAPS + gap;
  }

  /** By doublings of a count that fades slowly, and by the kind of the last reader. */
  static int lasting(double reads, double affinity, boolean awaited) {
    if (awaited) {
      return COUNT - 1;
    }
    int kind = affinity > HIGH_AFFINITY ? 2 : affinity > MIDDLE_AFFINITY ? 1 : 0;
    return LATER_READS + kind * LASTING_LEVELS + level(reads, LASTING_LEVELS);
  }

  private static int level(double reads, int levels) {
    return Math.min(Math.getExponent(Math.max(1, reads)), levels - 1);
  }
}
