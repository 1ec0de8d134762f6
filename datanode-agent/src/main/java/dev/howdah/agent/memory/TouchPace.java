package dev.howdah.agent.memory;

import java.time.Duration;

/**
 * Decides when resident copies are touched again. It does no I/O and reads no clock. For one
 * thread.
 *
 * <p>A touch does nothing for a page on Linux's active list, which ages all the same. It saves a
 * page only while that passes through the inactive list. So rounds go by how fast that list turns
 * over, and not by time.
 */
final class TouchPace {
  private static final int ROUNDS_IN_A_TURNOVER = 3;

  /** Of one core. When that is not enough, copies are lost until it is. */
  private static final double MAX_BUSY_SHARE = 0.08;

  /** Some losses show in no counter, so rounds go on without pressure too. */
  private static final double IDLE_BUSY_SHARE = 0.01;

  /** A host that reclaims ahead of need, as with DAMON, may take what is idle for 5 s. */
  private static final long IDLE_NANOS = Duration.ofSeconds(2).toNanos();

  private long startNanos;
  private long spentAtStartNanos;
  private long reclaimedAtStartBytes;

  TouchPace(long nowNanos) {
    startNanos = nowNanos - IDLE_NANOS; // What a restart has found may be gone already.
  }

  /**
   * Says whether to begin a round, and takes it as begun.
   *
   * @param reclaimedBytes all that the kernel has taken back so far
   * @param spentNanos the processor time of all rounds so far
   */
  boolean begin(long reclaimedBytes, long inactiveBytes, long spentNanos, long nowNanos) {
    long waitedNanos = nowNanos - startNanos;
    boolean pressed = reclaimedBytes - reclaimedAtStartBytes > inactiveBytes / ROUNDS_IN_A_TURNOVER;
    double allowedNanos = (double) waitedNanos * (pressed ? MAX_BUSY_SHARE : IDLE_BUSY_SHARE);
    if ((double) (spentNanos - spentAtStartNanos) > allowedNanos
        || (!pressed && waitedNanos < IDLE_NANOS)) {
      return false;
    }
    startNanos = nowNanos;
    spentAtStartNanos = spentNanos;
    reclaimedAtStartBytes = reclaimedBytes;
    return true;
  }
}
