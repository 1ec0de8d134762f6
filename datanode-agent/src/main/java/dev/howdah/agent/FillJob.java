package dev.howdah.agent;

import dev.howdah.agent.tier.FileTier;
import dev.howdah.proto.Loss.Reason;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One ordered fill. Any thread may cancel it; the fill thread notices between two batches. */
final class FillJob {
  /** How it ended. */
  sealed interface Outcome {}

  record Filled(Copy copy) implements Outcome {}

  record Failed(Reason reason) implements Outcome {}

  final String pool;
  final long blockId;
  final FileTier tier;
  final float affinity;
  final long orderedNanos = System.nanoTime();

  /** A repeated order joins the fill under way, and is owed an answer too. For the link thread. */
  int orders = 1;

  private final AtomicReference<@Nullable Reason> cancellation = new AtomicReference<>();

  FillJob(String pool, long blockId, FileTier tier, float affinity) {
    this.pool = pool;
    this.blockId = blockId;
    this.tier = tier;
    this.affinity = affinity;
  }

  void cancel(Reason reason) {
    cancellation.compareAndSet(null, reason);
  }

  @Nullable Reason cancellation() {
    return cancellation.get();
  }

  @Override
  public String toString() {
    return pool + ":blk_" + blockId;
  }
}
