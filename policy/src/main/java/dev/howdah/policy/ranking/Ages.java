package dev.howdah.policy.ranking;

/**
 * The scale on which the adaptive ranking measures how long a block has waited: two buckets to each
 * doubling, from 2 seconds to 12 days when the window is 30 minutes.
 *
 * <p>Times are ticks, which wrap round. A block that has lain idle for 2^32 ticks (34 years at that
 * window) looks young for a moment, which costs nothing but a poor choice.
 */
final class Ages {
  static final int TICKS_PER_WINDOW = 7200;
  static final int BUCKETS = 39;

  private static final int FIRST_BITS = 3;
  private static final int OLDEST_TICKS = lowerTicks(BUCKETS) - 1;

  private Ages() {}

  /** The ticks from one time to a later one, up to the end of the scale. */
  static int between(int earlierTick, int laterTick) {
    int age = laterTick - earlierTick;
    return age < 0 || age > OLDEST_TICKS ? OLDEST_TICKS : age;
  }

  static int bucket(int ageTicks) {
    int power = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(ageTicks);
    return power < FIRST_BITS ? 0 : 1 + 2 * (power - FIRST_BITS) + ((ageTicks >> (power - 1)) & 1);
  }

  /** The part of a fading tally that is left after some time. */
  static double fading(long ticks, double halfLifeWindows) {
    return Math.exp(-Math.log(2) * ticks / (halfLifeWindows * TICKS_PER_WINDOW));
  }

  /** The least age in a bucket. */
  static int lowerTicks(int bucket) {
    return bucket == 0 ? 0 : (2 + ((bucket - 1) & 1)) << (FIRST_BITS - 1 + (bucket - 1) / 2);
  }

  static int widthTicks(int bucket) {
    return lowerTicks(bucket + 1) - lowerTicks(bucket);
  }
}
