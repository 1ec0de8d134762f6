package dev.howdah.agent.fill;

import dev.howdah.agent.format.Layout;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.base.runtime.Clock;
import dev.howdah.proto.Loss.Reason;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds how large a replica's copy would be, which takes the length of its meta file. */
final class MeasureTask extends DiskTask {
  private final ReplicaVersion replica;
  private final BlockCopier copier;
  private final Consumer<Layout> onMeasured;
  private final Consumer<Reason> onFailed;
  private volatile @Nullable Layout layout;
  private volatile boolean over;

  MeasureTask(
      ReplicaVersion replica,
      BlockCopier copier,
      Consumer<Layout> onMeasured,
      Consumer<Reason> onFailed,
      Clock clock) {
    super(clock);
    this.replica = replica;
    this.copier = copier;
    this.onMeasured = onMeasured;
    this.onFailed = onFailed;
  }

  /** A lane of their own, so that they do not wait for a copy. */
  @Override
  Object lane() {
    return MeasureTask.class;
  }

  @Override
  long readBytes() {
    return 0;
  }

  @Override
  boolean tryStart() {
    return true;
  }

  @Override
  void run() {
    if (!over) {
      layout = copier.measure(replica);
    }
  }

  @Override
  void finish() {
    Layout found = layout;
    if (found == null) {
      fail(Reason.REASON_STALE);
    } else if (!over) {
      over = true;
      onMeasured.accept(found);
    }
  }

  @Override
  void fail(Reason reason) {
    if (!over) {
      over = true;
      onFailed.accept(reason);
    }
  }

  @Override
  boolean isOver() {
    return over;
  }
}
