package dev.howdah.bench.mix;

import dev.howdah.policy.FirstReads;
import dev.howdah.policy.readahead.Announcement;
import dev.howdah.policy.readahead.Disk;
import dev.howdah.policy.readahead.DiskHost;
import dev.howdah.policy.readahead.LoadKind;
import dev.howdah.policy.readahead.ReadAheadPlanner;
import dev.howdah.sandbox.model.Storage;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs the shipped read-ahead planner in modelled time, and stands for the agents that carry out
 * its orders. The real ones load through the real kernel, which the model cannot see.
 *
 * <p>It is less able than they are: a load takes only an idle disk, pays for as many seeks as any
 * reader, and does not give way to a reader that comes meanwhile. The planner is told sizes and
 * times at full scale. Only a timeline's events may call.
 */
final class ModelledReadAhead implements ReadAheadPlanner.Cluster {
  private static final long BLOCK_BYTES = Scale.FULL_BLOCK_BYTES;
  private static final Duration TICK = Duration.ofSeconds(1);

  private record Order(long blockId, LoadKind kind, long dueMillis) {}

  private final ReadAheadPlanner planner = new ReadAheadPlanner(this);
  private final Map<String, Worker> workers = new LinkedHashMap<>();
  private final Map<Long, String> routes = new HashMap<>();
  private final Set<Long> cached = new HashSet<>();
  private final Timeline timeline;

  /** With no page cache to spare, nothing is ever loaded. */
  ModelledReadAhead(Map<String, Storage> storages, int pageCacheBlocks, Timeline timeline) {
    this.timeline = timeline;
    long roomBytes = Math.round(FirstReads.DEFAULT.memory() * pageCacheBlocks * BLOCK_BYTES);
    storages.forEach((host, storage) -> workers.put(host, new Worker(host, storage)));
    workers.values().forEach(worker -> planner.setRoom(worker.host, roomBytes));
    if (roomBytes > 0) {
      tick();
    }
  }

  /** A job has listed these blocks, which are given with the hosts of their replicas. */
  void announce(String job, String folder, Map<Long, List<String>> blocks) {
    planner.announce(
        new Announcement(
            Announcement.Signal.LISTED,
            "bench",
            job,
            folder,
            new Announcement.Allowance(0, 1),
            blocks.entrySet().stream()
                .map(each -> new Announcement.Block(each.getKey(), BLOCK_BYTES, each.getValue()))
                .toList()),
        nowMillis());
  }

  void noteCached(long blockId, boolean isCached) {
    if (isCached) {
      cached.add(blockId);
    } else {
      cached.remove(blockId);
    }
  }

  /** The host whose replica the lens would put first, and show to the job hook as cached. */
  Optional<String> plannedHost(long blockId) {
    return Optional.ofNullable(routes.get(blockId));
  }

  void onStarted(long blockId, String host) {
    Worker worker = worker(host);
    planner.onStarted(blockId, worker.host, nowMillis());
    if (worker.orders.removeIf(order -> order.blockId() == blockId)) {
      planner.onLoaded(blockId, worker.host, BLOCK_BYTES, nowMillis()); // By its own reader.
    }
  }

  void onRead(long blockId, String host) {
    planner.onRead(blockId, worker(host).host, BLOCK_BYTES, nowMillis());
  }

  @Override
  public Disk diskOf(String host) {
    return worker(host).disk;
  }

  @Override
  public boolean mayLoad(long blockId) {
    return !cached.contains(blockId);
  }

  @Override
  public void route(long blockId, @Nullable Disk disk) {
    if (disk == null) {
      routes.remove(blockId);
    } else {
      routes.put(blockId, disk.host().uuid());
    }
  }

  @Override
  public void wasted(String user, String context, long bytes) {}

  private void tick() {
    workers.values().forEach(Worker::report);
    planner.tick(nowMillis());
    timeline.at(timeline.nowNanos() + Scale.nanos(TICK), this::tick);
  }

  private Worker worker(String host) {
    return Objects.requireNonNull(workers.get(host));
  }

  private long nowMillis() {
    return Math.round(1000 * Scale.seconds(timeline.nowNanos()));
  }

  private final class Worker implements DiskHost.Orders {
    final Queue<Order> orders =
        new PriorityQueue<>(Comparator.comparing(Order::kind).thenComparingLong(Order::dueMillis));
    final Storage storage;
    final DiskHost host;
    final Disk disk;
    boolean isWorking;

    Worker(String name, Storage storage) {
      this.storage = storage;
      host = new DiskHost(name, this);
      disk = new Disk(host);
    }

    @Override
    public void load(long blockId, LoadKind kind, long dueInMillis) {
      orders.add(new Order(blockId, kind, nowMillis() + dueInMillis));
      if (!isWorking) {
        isWorking = true;
        timeline.at(timeline.nowNanos(), this::loadNext);
      }
    }

    @Override
    public void release(long blockId) {
      orders.removeIf(order -> order.blockId() == blockId);
    }

    void report() {
      long rate = Scale.FULL_DISK_BYTES_PER_SECOND;
      double busySeconds = Scale.seconds(storage.busyNanos(timeline.nowNanos()));
      disk.report(rate, Math.round(busySeconds * rate), 0, false);
    }

    private void loadNext() {
      long nowNanos = timeline.nowNanos();
      long busyNanos = storage.busyNanos(nowNanos);
      if (orders.isEmpty()) {
        isWorking = false;
      } else if (busyNanos > 0) {
        timeline.at(nowNanos + busyNanos, this::loadNext);
      } else {
        long blockId = orders.remove().blockId();
        long loadNanos = storage.readAhead(blockId, Scale.BLOCK_BYTES, 0, nowNanos);
        long diskBytes = loadNanos == 0 ? 0 : BLOCK_BYTES;
        timeline.at(
            nowNanos + loadNanos, () -> planner.onLoaded(blockId, host, diskBytes, nowMillis()));
        timeline.at(
            nowNanos + Math.round(loadNanos / FirstReads.DEFAULT.diskTime()), this::loadNext);
      }
    }
  }
}
