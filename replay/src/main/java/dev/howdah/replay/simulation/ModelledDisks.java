package dev.howdah.replay.simulation;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.howdah.policy.Policy;
import dev.howdah.policy.readahead.Announcement;
import dev.howdah.policy.readahead.Disk;
import dev.howdah.policy.readahead.DiskHost;
import dev.howdah.policy.readahead.LoadKind;
import dev.howdah.policy.readahead.ReadAheadPlanner;
import dev.howdah.replay.trace.BlockScan;
import dev.howdah.replay.trace.NameHashes;
import dev.howdah.replay.trace.TracedRead;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The shipped planner of reading ahead, on disks that each serve one block at a time in the order
 * of arrival. Reads keep the times that the trace gives them, however far behind a disk is.
 */
final class ModelledDisks implements ReadAheadPlanner.Cluster {
  private static final int REPLICAS = 3;
  private static final long TICK_MILLIS = 1000;

  private record Load(long blockId, long bytes, Spindle disk, double fromMillis, double toMillis) {}

  /** A disk with its share of the memory, which the planner takes for a node. */
  private final class Spindle implements DiskHost.Orders {
    final String name;
    final DiskHost host;
    final Disk estimate;
    double freeAtMillis = Double.NEGATIVE_INFINITY;

    Spindle(String name) {
      this.name = name;
      host = new DiskHost(name, this);
      estimate = new Disk(host);
      estimate.report(model.bytesPerSecond(), 0, 0, false);
    }

    @Override
    public void load(long blockId, LoadKind kind, long dueInMillis) {
      long bytes = unreadBytes.get(blockId);
      double fromMillis = occupy(estimate.millisToRead(bytes) / policy.firstReads().diskTime());
      Load load = new Load(blockId, bytes, this, fromMillis, freeAtMillis);
      loads.put(blockId, load);
      unfinished.add(load);
    }

    @Override
    public void release(long blockId) {
      loads.remove(blockId);
    }

    /** Returns when that work starts. */
    double occupy(double millis) {
      double fromMillis = Math.max(freeAtMillis, (double) nowMillis);
      freeAtMillis = fromMillis + millis;
      return fromMillis;
    }
  }

  private final DiskModel model;
  private final Policy policy;
  private final ReadAheadPlanner planner = new ReadAheadPlanner(this);
  private final List<Spindle> disks = new ArrayList<>();
  private final Map<String, Spindle> disksByName = new HashMap<>();

  /** The size of each block that the planner has been told of, until it is read. */
  private final LongLongHashMap unreadBytes = new LongLongHashMap();

  private final LongObjectHashMap<Load> loads = new LongObjectHashMap<>();
  private final PriorityQueue<Load> unfinished =
      new PriorityQueue<>(Comparator.comparingDouble(Load::toMillis));
  private long nowMillis;
  private long nextTickMillis = Long.MIN_VALUE;

  ModelledDisks(DiskModel model, Policy policy) {
    this.model = model;
    this.policy = policy;
    double roomBytes = policy.firstReads().memory() * model.spareBytes() / model.disks();
    for (int index = 0; index < model.disks(); index++) {
      Spindle disk = new Spindle(Integer.toString(index));
      disks.add(disk);
      disksByName.put(disk.name, disk);
      planner.setRoom(disk.host, policy.firstReads().diskTime() > 0 ? (long) roomBytes : 0);
    }
  }

  void list(BlockScan listing) {
    advanceTo(listing.millis());
    int tenant = listing.requester().tenant();
    // Lazily, since the planner turns most of a large listing away.
    Iterable<Announcement.Block> blocks =
        () ->
            LongStream.range(0, listing.blocks())
                .mapToObj(index -> listed(listing.blockId(index), listing.bytesOf(index)))
                .iterator();
    planner.announce(
        new Announcement(
            Announcement.Signal.LISTED,
            Long.toString(listing.requester().application()),
            Long.toUnsignedString(listing.job()),
            "/",
            new Announcement.Allowance(
                tenant, tenant == 0 ? 1 : policy.quotas().get(tenant - 1).share()),
            blocks),
        nowMillis);
  }

  /** Returns the share of the block that was in memory. */
  double read(TracedRead read, long millis) {
    advanceTo(millis);
    long blockId = read.read().blockId();
    long bytes = Math.round(read.bytes());
    Load load = loads.get(blockId);
    Spindle disk = load == null ? leastBusy(blockId) : load.disk;
    if (load == null) {
      disk.occupy(disk.estimate.millisToRead(bytes));
    }
    unreadBytes.remove(blockId);
    planner.onRead(blockId, disk.host, bytes, nowMillis);
    return load == null
        ? 0
        : Math.max(0, Math.min(1, (millis - load.fromMillis) / (load.toMillis - load.fromMillis)));
  }

  @Override
  public Disk diskOf(String storageId) {
    Spindle disk = requireNonNull(disksByName.get(storageId));
    double waitingBytes = (disk.freeAtMillis - nowMillis) / 1000 * model.bytesPerSecond();
    disk.estimate.report(model.bytesPerSecond(), (long) waitingBytes, 0, false);
    return disk.estimate;
  }

  @Override
  public boolean mayLoad(long blockId) {
    return unreadBytes.containsKey(blockId);
  }

  /** Every reader goes to the disk that has loaded its block. */
  @Override
  public void route(long blockId, @Nullable Disk disk) {}

  /** What was wasted has taken its disk's time already. */
  @Override
  public void wasted(String user, String context, long bytes) {}

  private Announcement.Block listed(long blockId, long bytes) {
    unreadBytes.put(blockId, bytes);
    List<String> volumes = new ArrayList<>(REPLICAS);
    for (int replica = 0; replica < REPLICAS; replica++) {
      volumes.add(holder(blockId, replica).name);
    }
    return new Announcement.Block(blockId, bytes, volumes);
  }

  private Spindle leastBusy(long blockId) {
    Spindle best = holder(blockId, 0);
    for (int replica = 1; replica < REPLICAS; replica++) {
      Spindle other = holder(blockId, replica);
      best = other.freeAtMillis < best.freeAtMillis ? other : best;
    }
    return best;
  }

  private Spindle holder(long blockId, int replica) {
    return disks.get(Math.floorMod(NameHashes.pair(blockId, replica), disks.size()));
  }

  /** Tells the planner of each finished load and each second, in order, while it follows any. */
  private void advanceTo(long millis) {
    while (planner.followedBlocks() > 0) {
      Load first = unfinished.peek();
      long loadedMillis = first == null ? Long.MAX_VALUE : (long) Math.ceil(first.toMillis);
      if (Math.min(loadedMillis, nextTickMillis) > millis) {
        break;
      }
      nowMillis = Math.max(nowMillis, Math.min(loadedMillis, nextTickMillis));
      if (first != null && loadedMillis <= nextTickMillis) {
        unfinished.remove();
        if (first.equals(loads.get(first.blockId))) {
          planner.onLoaded(first.blockId, first.disk.host, first.bytes, nowMillis);
        }
      } else {
        planner.tick(nowMillis);
        nextTickMillis += TICK_MILLIS;
      }
    }
    nowMillis = millis;
    if (planner.followedBlocks() == 0) {
      unfinished.clear();
      nextTickMillis = millis + TICK_MILLIS;
    }
  }
}
