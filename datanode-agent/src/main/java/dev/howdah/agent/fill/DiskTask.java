package dev.howdah.agent.fill;

import dev.howdah.base.runtime.Clock;
import dev.howdah.proto.Loss.Reason;
import java.time.Duration;

/**
 * Work that reads one volume. All but {@link #run} is called on the link thread, and does no I/O.
 */
abstract class DiskTask {
  final Clock clock;

  /** It has paused for the clients of a busy disk. */
  volatile boolean hasYielded;

  private volatile long progressNanos;

  DiskTask(Clock clock) {
    this.clock = clock;
  }

  /** A volume's tasks with equal lanes share a queue, from which one large task runs at a time. */
  abstract Object lane();

  /** The data that it will read. */
  abstract long readBytes();

  /** Takes what it needs to run. If it cannot, it either fails or keeps its place in the queue. */
  abstract boolean tryStart();

  /** Does the reading, on a thread of its own, and throws nothing. */
  abstract void run();

  /** Delivers the result, after {@link #run}. The task may have failed meanwhile. */
  abstract void finish();

  /** Gives up, without waiting for its thread if it has one. */
  abstract void fail(Reason reason);

  /** Whether it has failed or finished. */
  abstract boolean isOver();

  /** Whether a tier's device that it uses hangs, so that a stall says nothing of the volume. */
  boolean usesHungDevice() {
    return false;
  }

  /** Shows that its thread is alive, and will be silent for so long. */
  final void noteProgress(long pauseNanos) {
    progressNanos = clock.nanoTime() + pauseNanos;
  }

  final boolean isStalledFor(Duration time) {
    return clock.nanoTime() - progressNanos > time.toNanos();
  }
}
