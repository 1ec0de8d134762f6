package dev.howdah.agent.memory;

import java.time.Duration;

/**
 * Decides when resident copies are touched again, and when they are only looked at. It does no I/O
 * and reads no clock. For one thread.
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

  private static final double LOOKING_SHARE = 0.01;

  /** A host that reclaims ahead of need, as with DAMON, may take what is idle for 5 s. */
  private static final long IDLE_NANOS = Duration.ofSeconds(2).toNanos();

  /** After a loss, rounds without pressure may take as much as those with it, for this long. */
  private static final long WARY_NANOS = Duration.ofMinutes(10).toNanos();

  /** When a round or a look began, and the processor time of all those before it. */
  private record Start(long nanos, long spentNanos) {
    boolean isPaidOff(double share, long spentNowNanos, long nowNanos) {
      return (double) (spentNowNanos - spentNanos) <= (double) (nowNanos - nanos) * share;
    }

    boolean isOld(long nowNanos) {
      return nowNanos - nanos >= IDLE_NANOS;
    }
  }

  private Start round;
  private Start look;
  private long reclaimedAtRoundBytes;
  private long waryUntilNanos;

  TouchPace(long nowNanos) {
    round = new Start(nowNanos - IDLE_NANOS, 0); // What a restart has found may be gone already.
    look = round;
    waryUntilNanos = nowNanos;
  }

  /** A copy has been found to be gone. */
  void onLoss(long nowNanos) {
    waryUntilNanos = nowNanos + WARY_NANOS;
  }

  /** If not, {@link #beginRound} would refuse under any pressure, so nobody need measure it. */
  boolean canAffordRound(long touchingNanos, long nowNanos) {
    return round.isPaidOff(MAX_BUSY_SHARE, touchingNanos, nowNanos);
  }

  /**
   * Says whether to begin a round, and takes it as begun.
   *
   * @param reclaimedBytes all that the kernel has taken back so far
   * @param touchingNanos the processor time of all rounds so far
   */
  boolean beginRound(long reclaimedBytes, long inactiveBytes, long touchingNanos, long nowNanos) {
    boolean pressed = reclaimedBytes - reclaimedAtRoundBytes > inactiveBytes / ROUNDS_IN_A_TURNOVER;
    double idleShare = nowNanos - waryUntilNanos < 0 ? MAX_BUSY_SHARE : IDLE_BUSY_SHARE;
    boolean due =
        pressed
            ? canAffordRound(touchingNanos, nowNanos)
            : round.isOld(nowNanos) && round.isPaidOff(idleShare, touchingNanos, nowNanos);
    if (due) {
      round = new Start(nowNanos, touchingNanos);
      reclaimedAtRoundBytes = reclaimedBytes;
    }
    return due;
  }

  /**
   * The same for a quick look, which only stands in for a round that is overdue.
   *
   * @param lookingNanos the processor time of all looks so far
   */
  boolean beginLook(long lookingNanos, long nowNanos) {
    boolean due =
        round.isOld(nowNanos)
            && look.isOld(nowNanos)
            && look.isPaidOff(LOOKING_SHARE, lookingNanos, nowNanos);
    if (due) {
      look = new Start(nowNanos, lookingNanos);
    }
    return due;
  }
}
