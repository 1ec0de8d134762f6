package dev.howdah.agent;

import dev.howdah.agent.tier.FileTier;
import dev.howdah.proto.Change;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Loss;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Orders;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

/**
 * Carries out one block pool's orders, and puts what comes of them in order. It runs on the link
 * thread, and does no I/O.
 */
final class Steward {
  private record Ended(FillJob job, FillJob.Outcome outcome) {}

  private final Pool pool;
  private final List<FileTier> tiers;
  private final Filler filler;
  private final Unlinker unlinker;
  private final Meters meters;
  private final Consumer<Change> changes;
  private final Queue<Ended> ended = new ConcurrentLinkedQueue<>();

  Steward(
      Pool pool,
      List<FileTier> tiers,
      Filler filler,
      Unlinker unlinker,
      Meters meters,
      Consumer<Change> changes) {
    this.pool = pool;
    this.tiers = tiers;
    this.filler = filler;
    this.unlinker = unlinker;
    this.meters = meters;
    this.changes = changes;
  }

  void setMode(Mode mode) {
    // A mode from a later release is one in which this agent must not act.
    pool.setMode(mode == Mode.UNRECOGNIZED ? Mode.MODE_OBSERVE : mode);
    if (mode != Mode.MODE_ACTIVE) {
      pool.cancelFills(Reason.REASON_EVICTED);
    }
    settle();
  }

  void obey(Orders orders) {
    orders.getEvictList().forEach(blockId -> pool.drop(blockId, Reason.REASON_EVICTED));
    settle();
    orders.getFillList().forEach(this::start);
  }

  /** Draws the consequences of what other threads have done since the last call. */
  void settle() {
    if (pool.mode() == Mode.MODE_DISABLED) {
      pool.dropAll(Reason.REASON_EVICTED); // Each time, since recovery may still be finding some.
      pool.accesses().clear();
    }
    for (Ended next = ended.poll(); next != null; next = ended.poll()) {
      finish(next.job(), next.outcome());
    }
    for (Pool.Retirement next = pool.nextRetirement(); next != null; next = pool.nextRetirement()) {
      Copy copy = next.copy();
      unlinker.unlinkSoon(copy.room());
      meters.copyRemoved(next.reason());
      if (pool.copies().remove(copy.blockId(), copy)) {
        changes.accept(Change.newBuilder().setRemoved(loss(copy.blockId(), next.reason())).build());
      }
    }
  }

  private void start(Fill order) {
    long blockId = order.getBlockId();
    Optional<FileTier> tier =
        tiers.stream().filter(each -> each.kind() == order.getTier()).findAny();
    Copy copy = pool.copies().get(blockId);
    FillJob underWay = pool.fills().get(blockId);
    if (pool.mode() != Mode.MODE_ACTIVE) {
      fail(blockId, Reason.REASON_EVICTED);
    } else if (!pool.isReady()) {
      fail(blockId, Reason.REASON_BUSY);
    } else if (copy != null) {
      copy.setAffinity(order.getAffinity());
      succeed(copy);
    } else if (underWay != null && underWay.cancellation() == null) {
      underWay.orders++;
    } else if (tier.isEmpty() || !tier.get().isConfigured()) {
      fail(blockId, Reason.REASON_NO_ROOM);
    } else {
      if (underWay != null) { // Its failure must be reported before its successor's outcome.
        fail(underWay, Objects.requireNonNull(underWay.cancellation()));
      }
      FillJob job = new FillJob(pool.id(), blockId, tier.get(), order.getAffinity());
      pool.fills().put(blockId, job);
      filler.submit(job, outcome -> ended.add(new Ended(job, outcome)));
    }
  }

  private void finish(FillJob job, FillJob.Outcome outcome) {
    Reason cancellation = job.cancellation();
    if (outcome instanceof FillJob.Failed failed) {
      fail(job, cancellation != null ? cancellation : failed.reason());
    } else if (outcome instanceof FillJob.Filled filled) {
      if (cancellation != null) {
        unlinker.unlinkSoon(filled.copy().room());
        fail(job, cancellation);
      } else {
        publish(job, filled.copy());
      }
    }
    pool.fills().remove(job.blockId, job);
  }

  private void publish(FillJob job, Copy copy) {
    pool.copies().put(job.blockId, copy);
    meters.filledBytes.increment((double) copy.replica().lengthBytes());
    for (; job.orders > 0; job.orders--) {
      succeed(copy);
    }
    Reason lateCancellation = job.cancellation();
    if (lateCancellation != null) {
      pool.retire(copy, lateCancellation);
    }
  }

  private void succeed(Copy copy) {
    changes.accept(Change.newBuilder().setFilled(copy.describe()).build());
  }

  private void fail(FillJob job, Reason reason) {
    for (; job.orders > 0; job.orders--) {
      fail(job.blockId, reason);
    }
  }

  private void fail(long blockId, Reason reason) {
    meters.fillFailed(reason);
    changes.accept(Change.newBuilder().setFillFailed(loss(blockId, reason)).build());
  }

  private static Loss loss(long blockId, Reason reason) {
    return Loss.newBuilder().setBlockId(blockId).setReason(reason).build();
  }
}
