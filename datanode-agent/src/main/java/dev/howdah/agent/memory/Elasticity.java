package dev.howdah.agent.memory;

import dev.howdah.base.host.MemoryLimit;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Decides the capacity of an elastic tier. It does no I/O and reads no clock. For one thread.
 *
 * <p>It goes by the <em>room</em>: what the tier holds plus what is spare. The tier's own fills and
 * evictions leave that sum as it is, so they cannot feed back into the decision. Three things keep
 * the swings of other processes from becoming the tier's: each change leaves a margin below the
 * room, growth is only to the least room of a whole wait, and a growth that had to be taken back
 * lengthens that wait until it outlasts the swing.
 */
public final class Elasticity {
  private static final long SHORTEST_WAIT_NANOS = Duration.ofSeconds(5).toNanos();
  private static final long LONGEST_WAIT_NANOS = Duration.ofMinutes(10).toNanos();
  private static final int WAIT_GROWTH = 4;

  private final long floorBytes;
  private final long mostBytes;
  private final int freePercent;
  private long capacityBytes;
  private long waitNanos = SHORTEST_WAIT_NANOS;

  private boolean waiting;
  private long waitingSinceNanos;
  private long leastOfferBytes;

  /** The last growth is too recent to count as a success. */
  private boolean onTrial;

  private long grownNanos;

  /**
   * Starts at the most, so that a restart keeps as many copies as the first look allows.
   *
   * @param freePercent of each limit, to be left available to others
   */
  public Elasticity(long floorBytes, long mostBytes, int freePercent) {
    this.floorBytes = Math.min(floorBytes, mostBytes);
    this.mostBytes = mostBytes;
    this.freePercent = freePercent;
    capacityBytes = mostBytes;
  }

  public long floorBytes() {
    return floorBytes;
  }

  /** What is available beyond the part that is to stay free; negative if memory is short. */
  public long spareBytes(MemoryLimit limit) {
    return limit.availableBytes() - freeBytes(limit);
  }

  public MemoryLimit tightest(List<MemoryLimit> limits) {
    return Collections.min(limits, Comparator.comparingLong(this::spareBytes));
  }

  /** Takes one look, and returns the capacity from now on. */
  public long capacityAfter(MemoryLimit tightest, long heldBytes, long nowNanos) {
    long marginBytes = Math.min(freeBytes(tightest) / 2, (mostBytes - floorBytes) / 8);
    return follow(heldBytes + spareBytes(tightest), marginBytes, heldBytes, nowNanos);
  }

  /**
   * The same for a tier whose copies count as available memory. It settles at three quarters of
   * that, and leaves the rest to shuffles, writes and first reads.
   */
  public long capacityInPageCache(List<MemoryLimit> limits, long heldBytes, long nowNanos) {
    long availableBytes =
        Math.max(0, limits.stream().mapToLong(MemoryLimit::availableBytes).min().orElseThrow());
    return follow(availableBytes / 20 * 16, availableBytes / 20, heldBytes, nowNanos);
  }

  private long follow(long roomBytes, long marginBytes, long heldBytes, long nowNanos) {
    long offerBytes = Math.max(floorBytes, Math.min(mostBytes, roomBytes - marginBytes));
    if (onTrial && nowNanos - grownNanos > LONGEST_WAIT_NANOS) {
      onTrial = false;
      waitNanos = SHORTEST_WAIT_NANOS;
    }
    if (roomBytes < capacityBytes) {
      shrink(offerBytes, heldBytes);
    } else if (offerBytes >= Math.min(mostBytes, capacityBytes + marginBytes / 2)
        && offerBytes > capacityBytes) {
      growOnceSure(offerBytes, nowNanos);
    } else {
      waiting = false;
    }
    return capacityBytes;
  }

  private void shrink(long toBytes, long heldBytes) {
    if (onTrial && toBytes < Math.min(heldBytes, capacityBytes)) {
      onTrial = false;
      waitNanos = Math.min(LONGEST_WAIT_NANOS, waitNanos * WAIT_GROWTH);
    }
    capacityBytes = toBytes;
    waiting = false;
  }

  private void growOnceSure(long offerBytes, long nowNanos) {
    if (!waiting) {
      waiting = true;
      waitingSinceNanos = nowNanos;
      leastOfferBytes = offerBytes;
    }
    leastOfferBytes = Math.min(leastOfferBytes, offerBytes);
    if (nowNanos - waitingSinceNanos >= waitNanos) {
      capacityBytes = leastOfferBytes;
      waiting = false;
      onTrial = true;
      grownNanos = nowNanos;
    }
  }

  private long freeBytes(MemoryLimit limit) {
    return limit.totalBytes() / 100 * freePercent;
  }
}
