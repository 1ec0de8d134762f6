package dev.howdah.agent.fill;

import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.cache.PendingFill;
import dev.howdah.agent.format.Layout;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.replica.LocalReplicas;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.agent.tier.CacheTiers;
import dev.howdah.base.runtime.Clock;
import dev.howdah.proto.Loss.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Schedules the disk reads of fills, with a {@link VolumeQueue} for each HDFS volume. For the link
 * thread, on which it does no I/O; the reads run on other threads.
 *
 * <p>A fill is measured, then waits for its lane and its room, and then runs to its end. The queues
 * are looked at only when something has changed: a task has come or ended, a tier has more room, or
 * a wait has run out.
 */
public final class FillScheduler {
  private final CacheTiers tiers;
  private final LocalReplicas replicas;
  private final BlockCopier copier;
  private final Executor linkThread;
  private final Executor workers;
  private final Clock clock;
  private final Map<String, VolumeQueue> volumes = new TreeMap<>();

  private final AtomicBoolean dispatchIsDue = new AtomicBoolean();

  /**
   * Makes an idle scheduler.
   *
   * @param workers must start each task at once. The queues bound how many there are.
   */
  public FillScheduler(
      CacheTiers tiers,
      LocalReplicas replicas,
      BlockCopier copier,
      Executor linkThread,
      Executor workers,
      Clock clock) {
    this.tiers = tiers;
    this.replicas = replicas;
    this.copier = copier;
    this.linkThread = linkThread;
    this.workers = workers;
    this.clock = clock;
  }

  /** Begins a fill in its block pool, and sees to it that it ends there. */
  public void submit(PendingFill fill) {
    fill.pool.begin(fill);
    long orderedNanos = clock.nanoTime();
    CachedReplica source = fill.source;
    ReplicaVersion replica = replicas.cacheable(fill.pool.id(), fill.blockId);
    if (replica == null || (source != null && !source.replica().equals(replica))) {
      fill.pool.abandon(fill, Reason.REASON_STALE);
      return;
    }
    if (source == null && fill.pool.fillCount() > CacheTier.MAX_COPIES) {
      fill.pool.abandon(fill, Reason.REASON_BUSY); // A waiting fill takes as much heap as a copy.
      return;
    }
    String volume = replicas.volumeOf(replica.pool(), replica.blockId());
    Consumer<Layout> enqueue =
        layout ->
            add(volume, new FillTask(fill, replica, volume, layout, orderedNanos, copier, clock));
    if (source == null) {
      add(
          volume,
          new MeasureTask(
              replica, copier, enqueue, reason -> fill.pool.abandon(fill, reason), clock));
    } else {
      enqueue.accept(source.header().layout());
    }
  }

  /** Finds how large a block's copy would be. One of the two is called, on the link thread. */
  public void measure(
      String pool, long blockId, Consumer<Layout> onMeasured, Consumer<Reason> onFailed) {
    ReplicaVersion replica = replicas.cacheable(pool, blockId);
    if (replica == null) {
      onFailed.accept(Reason.REASON_STALE);
    } else {
      add(
          replicas.volumeOf(pool, blockId),
          new MeasureTask(replica, copier, onMeasured, onFailed, clock));
    }
  }

  /** The timer: ends what hangs, has been cancelled in a queue, or has waited too long for room. */
  public void watch() {
    volumes.values().forEach(VolumeQueue::watch);
    for (FillTask task : nextFills()) {
      if (task.isDue()) {
        Reason cancellation = task.fill.cancellation();
        if (cancellation != null) {
          task.fail(cancellation);
        }
        wake();
      }
    }
    String hung =
        volumes.entrySet().stream()
            .filter(volume -> volume.getValue().isHung())
            .map(Map.Entry::getKey)
            .collect(Collectors.joining(", "));
    String warning =
        hung.isEmpty()
            ? ""
            : "a read of the HDFS volume %s has hung for over %d s, so its blocks are not filled; check its disk"
                .formatted(hung, VolumeQueue.TIMEOUT.toSeconds());
    tiers.all().forEach(tier -> tier.warn("volumes", warning));
  }

  private List<FillTask> nextFills() {
    return volumes.values().stream().flatMap(VolumeQueue::nextFills).toList();
  }

  private void add(String volume, DiskTask task) {
    volumes
        .computeIfAbsent(volume, unused -> new VolumeQueue(linkThread, workers, this::wake))
        .add(task);
    wake();
  }

  /** Any thread may call. */
  private void wake() {
    if (!dispatchIsDue.getAndSet(true)) {
      linkThread.execute(this::dispatch);
    }
  }

  private void dispatch() {
    dispatchIsDue.set(false);
    if (volumes.values().stream().anyMatch(VolumeQueue::hasWaiting)) {
      // Before the attempts, so that room which returns during one is not missed.
      tiers.all().forEach(tier -> tier.onMoreRoom(this::wake));
    }
    volumes.values().forEach(VolumeQueue::dispatch);

    Map<CacheTier, Long> wanted = new HashMap<>();
    nextFills().forEach(task -> wanted.merge(task.fill.tier, task.wantedBytes(), Math::max));
    tiers.all().forEach(tier -> tier.setWanted(wanted.getOrDefault(tier, 0L)));
  }
}
