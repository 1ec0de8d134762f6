package dev.howdah.policy;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * How long a job waits for the nodes that cache its input.
 *
 * @param cacheSkips C, the offers that a fully cached job declines before it settles for a replica
 *     on disk; empty for auto
 * @param dataSkips D, the offers that it declines before it takes any node; empty for auto
 * @param maxAllocations the most containers that a job gets from one heartbeat of one node
 * @param maxWait the longest that a job waits, whatever its skips
 */
public record Scheduling(
    boolean enabled,
    OptionalInt cacheSkips,
    OptionalInt dataSkips,
    ResetSkips resetSkips,
    int maxAllocations,
    Duration maxWait) {

  public static final Scheduling DEFAULT =
      new Scheduling(
          true,
          OptionalInt.empty(),
          OptionalInt.empty(),
          ResetSkips.CACHE_LOCAL,
          2,
          Duration.ofSeconds(3));

  /**
   * From this share of a cluster in use, a host that has room when it is listed is often full when
   * asked for. An automatic C is then 0.
   */
  public static final double BUSY_SHARE = 0.75;

  /** The same cap, for a job that takes every node that it is offered. */
  public Scheduling withoutWaiting() {
    return new Scheduling(
        enabled, cacheSkips, dataSkips, resetSkips, maxAllocations, Duration.ZERO);
  }

  /** The same with C = 0, for a job whose cached hosts are not worth a wait. */
  public Scheduling withoutCacheSkips() {
    return new Scheduling(
        enabled, OptionalInt.of(0), dataSkips, resetSkips, maxAllocations, maxWait);
  }

  /** Which launches set a job's skips back to zero. */
  public enum ResetSkips {
    CACHE_LOCAL,
    /** A launch beside a replica on disk too, as published. */
    ANY_LOCAL
  }
}
