package dev.howdah.namenode.usage;

import dev.howdah.proto.Access;
import dev.howdah.proto.Tier;

/**
 * Estimates what a hit saves, from how long the read stayed open and its reader's affinity.
 *
 * <p>A read also stays open while its reader does something else, or nothing. So the saving is at
 * most what a busy disk would have taken over those bytes, and a stalled read saves nothing.
 */
public final class ReadCost {
  /** A hit's time stands for at most ten times as long a miss. */
  private static final double MIN_SHARE_OF_MISS_TIME = 0.1;

  private static final double BUSY_SEEK_SECONDS = 0.05;
  private static final double BUSY_DISK_BYTES_PER_SECOND = 10 << 20;

  // A read is stalled if it takes longer than these allow.
  private static final double GRACE_SECONDS = 2;
  private static final double SLOWEST_BYTES_PER_SECOND = 256 << 10;

  private ReadCost() {}

  /** Whether its duration says something: it has one, and did not stall. */
  static boolean isTimed(Access access) {
    return access.getDurationMicros() > 0
        && access.getDurationMicros() / 1e6
            <= GRACE_SECONDS + access.getReadBytes() / SLOWEST_BYTES_PER_SECOND;
  }

  /** What it saved as a hit or, if it missed, would have. */
  public static double savedSeconds(Access access, double affinity) {
    double hitShareOfTime = Math.max(MIN_SHARE_OF_MISS_TIME, 1 - affinity);
    double onMiss = isHit(access) ? seconds(access) / hitShareOfTime : seconds(access);
    return Math.min(
        onMiss * (1 - hitShareOfTime),
        BUSY_SEEK_SECONDS + access.getReadBytes() / BUSY_DISK_BYTES_PER_SECOND);
  }

  public static double secondsOnMiss(Access access, double affinity) {
    return seconds(access) + (isHit(access) ? savedSeconds(access, affinity) : 0);
  }

  private static double seconds(Access access) {
    return isTimed(access) ? access.getDurationMicros() / 1e6 : 0;
  }

  /** The part of a miss that had been read ahead, held to what is possible. */
  public static long aheadBytes(Access access) {
    return isHit(access) ? 0 : Math.max(0, Math.min(access.getAheadBytes(), access.getReadBytes()));
  }

  public static boolean isHit(Access access) {
    return access.getTier() != Tier.TIER_NONE;
  }
}
