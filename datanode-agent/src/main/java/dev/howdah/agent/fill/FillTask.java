package dev.howdah.agent.fill;

import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.cache.PendingFill;
import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.Layout;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.tier.Allocation;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.base.runtime.Clock;
import dev.howdah.proto.Loss.Reason;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One fill in its volume's queue. It starts only when it has its room, so a fill that waits for
 * room holds up no other. It waits briefly, since a victim's room returns only when its last reader
 * has closed it, and for longer while a copy is on its way out to another tier.
 */
final class FillTask extends DiskTask {
  /**
   * A slow tier holds up no faster one, and pins and warming hold up no fill that a read earned.
   */
  private record FillLane(CacheTier tier, boolean inBackground) {}

  /**
   * Past this a large block has left the page cache, and its next read is a cheaper time to fill
   * it. Small ones take too little of that to push each other out, so their pages are looked for.
   */
  private static final long MAX_QUEUED_NANOS = Duration.ofSeconds(30).toNanos();

  /** A fill that starts within this finds its block in the page cache, and must not dawdle. */
  private static final long PROMPT_NANOS = Duration.ofSeconds(5).toNanos();

  private static final long ROOM_WAIT_NANOS = Duration.ofSeconds(3).toNanos();
  private static final long MOVE_WAIT_NANOS = Duration.ofSeconds(30).toNanos();

  /** A fill that has used up its wait in the queue still gives an unlink time to happen. */
  private static final long MIN_WAIT_NANOS = Duration.ofMillis(100).toNanos();

  final PendingFill fill;
  final ReplicaVersion replica;
  final String volume;

  /** What the copy will hold. */
  final Chunks chunks;

  /** The part of that which is not in the copy's file yet. */
  final Chunks added;

  /** The room that it needs, beyond what a copy that grows has. */
  final long bytes;

  private final BlockCopier copier;
  private final long orderedNanos;
  private @Nullable Allocation allocation;
  private boolean yields;
  private boolean overdue;
  private boolean lacksRoom;
  private boolean awaitsMove;
  private long deadlineNanos;
  private boolean over;
  private volatile BlockCopier.Result result = new BlockCopier.Failed(Reason.REASON_IO_ERROR, true);

  FillTask(
      PendingFill fill,
      ReplicaVersion replica,
      String volume,
      Layout layout,
      long orderedNanos,
      BlockCopier copier,
      Clock clock) {
    super(clock);
    this.fill = fill;
    this.replica = replica;
    this.volume = volume;
    this.orderedNanos = orderedNanos;
    this.copier = copier;
    chunks = fill.chunks(layout);
    CachedReplica growing = fill.growing();
    added = growing == null ? chunks : chunks.minus(growing.header().chunks());
    bytes = layout.chargeBytes(chunks) - (growing == null ? 0 : growing.header().chargeBytes());
  }

  /** From its start on. */
  Allocation allocation() {
    return Objects.requireNonNull(allocation);
  }

  /** Whether it would take the disk from clients, and so gives way to them. From its start on. */
  boolean yields() {
    return yields;
  }

  /** Whether it had better be dropped than wait for a busy disk. From its start on. */
  boolean isOverdue() {
    return overdue && readBytes() <= Chunks.CHUNK_BYTES;
  }

  /** The room that it waits for and would have, were it not lent; usually 0. */
  long wantedBytes() {
    return lacksRoom && bytes <= fill.tier.freeBytes(fill.pool.id()) ? bytes : 0;
  }

  /** Whether it has been cancelled before its start, or has waited long enough for room. */
  boolean isDue() {
    return allocation == null
        && (fill.cancellation() != null || (lacksRoom && clock.nanoTime() - deadlineNanos > 0));
  }

  @Override
  Object lane() {
    return new FillLane(fill.tier, fill.order.getWhole());
  }

  @Override
  long readBytes() {
    return added.bytes();
  }

  @Override
  boolean tryStart() {
    long waitedNanos = clock.nanoTime() - orderedNanos;
    CachedReplica growing = fill.growing();
    if (fill.cancellation() != null || (growing != null && growing.isRetired())) {
      fail(Reason.REASON_STALE);
    } else if (growing != null && added.isEmpty()) {
      over = true;
      fill.pool.complete(fill, growing, growing.header());
    } else if (!lacksRoom && hasWaitedTooLong(waitedNanos) && readBytes() > Chunks.CHUNK_BYTES) {
      fail(Reason.REASON_BUSY);
    } else if (added.isEmpty()) {
      fail(Reason.REASON_STALE); // The parts that it was ordered for are no longer wanted.
    } else if (bytes > fill.tier.shareBytes() || !fill.tier.admits()) {
      fail(Reason.REASON_NO_ROOM);
    } else if (reserve(growing)) {
      lacksRoom = false;
      yields = fill.order.getWhole() || waitedNanos > PROMPT_NANOS;
      overdue = hasWaitedTooLong(waitedNanos);
      fill.setWritesToSource(growing != null);
      return true;
    } else if (!mayWaitForRoom(waitedNanos)) {
      fail(Reason.REASON_NO_ROOM);
    }
    return false;
  }

  @Override
  void run() {
    result = copier.copy(this);
  }

  @Override
  void finish() {
    over = true;
    BlockCopier.Result ended = result;
    if (ended instanceof BlockCopier.Filled filled) {
      fill.pool.complete(fill, filled.copy(), filled.header());
    } else if (ended instanceof BlockCopier.Failed failed) {
      fill.setWritesToSource(failed.hasWritten() && fill.growing() != null);
      fill.pool.abandon(fill, failed.reason());
    }
  }

  @Override
  void fail(Reason reason) {
    over = true;
    fill.pool.abandon(fill, reason);
  }

  @Override
  boolean isOver() {
    return over;
  }

  @Override
  boolean usesHungDevice() {
    return allocation().device().isHung()
        || (fill.source != null && fill.source.allocation().device().isHung());
  }

  private boolean hasWaitedTooLong(long waitedNanos) {
    return fill.source == null && !fill.order.getWhole() && waitedNanos > MAX_QUEUED_NANOS;
  }

  /** A growth also takes a hold on its copy's allocation, which the copier releases. */
  private boolean reserve(@Nullable CachedReplica growing) {
    if (growing == null) {
      allocation = fill.tier.reserve(replica, bytes);
    } else if (growing.allocation().hold()) {
      if (fill.tier.grow(growing.allocation(), replica.pool(), bytes)) {
        allocation = growing.allocation();
      } else {
        growing.allocation().release();
      }
    }
    return allocation != null;
  }

  private boolean mayWaitForRoom(long waitedNanos) {
    long nowNanos = orderedNanos + waitedNanos;
    if (waitedNanos < MOVE_WAIT_NANOS && fill.pool.expectsRoomFor(fill)) {
      awaitsMove = true;
      deadlineNanos = nowNanos + ROOM_WAIT_NANOS;
    } else if (awaitsMove) {
      awaitsMove = false;
      deadlineNanos = nowNanos + ROOM_WAIT_NANOS; // For the readers of the copy that has left.
    } else if (!lacksRoom) {
      deadlineNanos = nowNanos + Math.max(ROOM_WAIT_NANOS - waitedNanos, MIN_WAIT_NANOS);
    }
    lacksRoom = true;
    return nowNanos - deadlineNanos <= 0;
  }
}
