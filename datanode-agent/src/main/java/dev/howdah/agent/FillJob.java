package dev.howdah.agent;

import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.Layout;
import dev.howdah.agent.tier.Device;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Loss.Reason;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One ordered fill. Any thread may cancel it; the fill thread notices between two batches. */
final class FillJob {
  /** How it ended. */
  sealed interface Outcome {}

  /** The copy is the job's source, if that has grown. */
  record Filled(Copy copy) implements Outcome {}

  record Failed(Reason reason) implements Outcome {}

  /** The fill stops for a reason that is no fault. */
  static final class Abandoned extends Exception {
    private static final long serialVersionUID = 1;

    final Reason reason;

    Abandoned(Reason reason) {
      super(reason.name(), null, false, false);
      this.reason = reason;
    }
  }

  final Pool pool;
  final Fill order;
  final long blockId;
  final FileTier tier;

  /** The copy that is to move or grow. */
  final @Nullable Copy source;

  final long orderedNanos = System.nanoTime();

  /** A repeated order joins the fill under way, and is owed an answer too. For the link thread. */
  int orders;

  private final BitSet wanted;
  private final AtomicReference<@Nullable Reason> cancellation = new AtomicReference<>();

  private volatile long progressNanos = orderedNanos;
  private volatile String volume = "";
  private volatile @Nullable Device device;

  /** For the link thread. */
  FillJob(Pool pool, Fill order, FileTier tier, @Nullable Copy source) {
    this.pool = pool;
    this.order = order;
    blockId = order.getBlockId();
    this.tier = tier;
    this.source = source;
    wanted = pool.interest().wanted(blockId);
  }

  /** What the copy is to have: all that the source has, and the wanted as far as the plan goes. */
  Chunks chunks(Layout layout) {
    Chunks all = Chunks.all(layout.dataBytes());
    long plannedBytes = order.getChargeBytes();
    if (order.getWhole() || plannedBytes == 0 || plannedBytes >= layout.chargeBytes(all)) {
      return all;
    }
    Chunks none = Chunks.none(layout.dataBytes());
    return (source == null ? none : source.header().chunks())
        .plusAsManyAsFit(
            Chunks.of(layout.dataBytes(), wanted), plannedBytes - layout.chargeBytes(none));
  }

  boolean grows() {
    return source != null && source.room().tier().equals(tier);
  }

  boolean leaves(FileTier from) {
    return source != null && !grows() && source.room().tier().equals(from);
  }

  boolean movesDown() {
    return source != null && source.room().tier().kind().getNumber() < tier.kind().getNumber();
  }

  void cancel(Reason reason) {
    cancellation.compareAndSet(null, reason);
  }

  @Nullable Reason cancellation() {
    return cancellation.get();
  }

  /** Where the replica is; empty until the fill has begun. */
  String volume() {
    return volume;
  }

  void setVolume(String volumeId) {
    volume = volumeId;
  }

  void setDevice(Device written) {
    device = written;
  }

  /** Whether the device that it writes, or that of its source, hangs. */
  boolean usesHungDevice() {
    Device written = device;
    return (written != null && written.isHung())
        || (source != null && source.room().device().isHung());
  }

  void noteProgress() {
    progressNanos = System.nanoTime();
  }

  long nanosSinceProgress() {
    return System.nanoTime() - progressNanos;
  }

  /** The fill's thread calls this between any two steps, which shows that it is alive. */
  void checkWanted() throws Abandoned {
    noteProgress();
    Reason reason = cancellation.get();
    if (reason != null) {
      throw new Abandoned(reason);
    }
  }

  @Override
  public String toString() {
    return pool.id() + ":blk_" + blockId;
  }
}
