package dev.howdah.agent;

import dev.howdah.agent.FillJob.Abandoned;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.base.Faults;
import dev.howdah.proto.Loss.Reason;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Runs fills. Each tier has two threads and a queue of its own, so that a slow device holds up no
 * other, and takes its fills in the order in which they were asked for.
 */
final class Filler {
  static final int MOST_WAITING = 1024;

  private static final int THREADS = 2;

  /** Past this a block has left the page cache, and its next read is a cheaper time to fill it. */
  private static final long LONGEST_QUEUED_NANOS = Duration.ofSeconds(30).toNanos();

  private record Lane(ThreadPoolExecutor threads, Pacer pacer) {}

  private final Map<FileTier, Lane> lanes = new HashMap<>();
  private final Transfer.Means means;
  private final Faults faults;

  Filler(List<FileTier> tiers, long bytesPerSecond, Transfer.Means means, Faults faults) {
    this.means = means;
    this.faults = faults;
    for (FileTier tier : tiers) {
      ThreadPoolExecutor threads =
          new ThreadPoolExecutor(
              THREADS,
              THREADS,
              0,
              TimeUnit.SECONDS,
              new ArrayBlockingQueue<>(MOST_WAITING),
              faults.threads("fill"));
      if (tier.isConfigured()) {
        threads.prestartAllCoreThreads();
      }
      lanes.put(tier, new Lane(threads, new Pacer(bytesPerSecond, System.nanoTime())));
    }
  }

  /** Never waits. The outcome is given exactly once, on any thread. */
  void submit(FillJob job, Consumer<FillJob.Outcome> whenDone) {
    Lane lane = laneOf(job.tier);
    try {
      lane.threads().execute(() -> whenDone.accept(attempt(job, lane.pacer())));
    } catch (RejectedExecutionException full) {
      whenDone.accept(new FillJob.Failed(Reason.REASON_BUSY));
    }
  }

  boolean isBusy(FileTier tier) {
    return laneOf(tier).threads().getActiveCount() > 0;
  }

  List<ExecutorService> threads() {
    return lanes.values().stream().<ExecutorService>map(Lane::threads).toList();
  }

  private Lane laneOf(FileTier tier) {
    return Objects.requireNonNull(lanes.get(tier));
  }

  private FillJob.Outcome attempt(FillJob job, Pacer pacer) {
    ReplicaVersion replica = null;
    try {
      job.checkWanted();
      replica = means.replicas().cacheable(job.pool.id(), job.blockId);
      if (replica == null || (job.source != null && !job.source.replica().equals(replica))) {
        throw new Abandoned(Reason.REASON_STALE);
      }
      if (job.source == null
          && !job.order.getWhole()
          && System.nanoTime() - job.orderedNanos > LONGEST_QUEUED_NANOS) {
        throw new Abandoned(Reason.REASON_BUSY);
      }
      return new FillJob.Filled(new Transfer(job, replica, pacer, means).run());
    } catch (Abandoned e) {
      return new FillJob.Failed(e.reason);
    } catch (Throwable e) {
      if (replica != null && !means.replicas().isCurrent(replica)) {
        return new FillJob.Failed(Reason.REASON_STALE);
      }
      faults.report("fill", job, e);
      return new FillJob.Failed(Pool.reasonFor(e));
    }
  }
}
