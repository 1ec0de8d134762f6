package dev.howdah.namenode.coordinator.readahead;

import dev.howdah.api.ReadAheadBytes;
import dev.howdah.namenode.locations.DiskMap;
import dev.howdah.policy.readahead.Disk;
import dev.howdah.policy.readahead.DiskHost;
import dev.howdah.policy.readahead.LoadKind;
import dev.howdah.policy.readahead.ReadAheadPlanner;
import dev.howdah.proto.Access;
import dev.howdah.proto.BlockLoad;
import dev.howdah.proto.BlockLoad.Purpose;
import dev.howdah.proto.LoadEvent;
import dev.howdah.proto.LoadOrders;
import dev.howdah.proto.NetworkStatus;
import dev.howdah.proto.ReadAheadCounts;
import dev.howdah.proto.Report;
import dev.howdah.proto.VolumeStatus;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** What the coordinator believes of one DataNode's seeking volumes, and its orders for them. */
public final class DatanodeDisks implements DiskHost.Orders {
  private static final int MAX_VOLUMES = 256;
  private static final int MAX_STORAGE_ID_LENGTH = 128;
  private static final long MAX_BYTES = 1L << 48;

  /** More than two missed reports. */
  private static final long SILENCE_MILLIS = 5_000;

  private final ReadAheadManager manager;
  private final ReadAheadPlanner planner;
  private final DiskMap published;
  private final DiskHost host;
  private final Consumer<LoadOrders> sender;
  private final Map<String, Disk> disks = new HashMap<>();
  private final Map<Long, BlockLoad> loads = new LinkedHashMap<>();
  private final LoadOrders.Builder releases = LoadOrders.newBuilder();

  private ReadAheadBytes totals = ReadAheadBytes.NONE;
  private long availableBytes;
  private double memoryShare;
  private boolean allowed;
  private boolean silent;
  private boolean hasLink;
  private long heardMillis;

  DatanodeDisks(
      ReadAheadManager manager,
      ReadAheadPlanner planner,
      DiskMap published,
      String uuid,
      Consumer<LoadOrders> sender) {
    this.manager = manager;
    this.planner = planner;
    this.published = published;
    this.sender = sender;
    host = new DiskHost(uuid, this);
  }

  /**
   * Takes the policy's word.
   *
   * @param isAllowed whether the node is active and in service. If not, its disks are as unknown.
   */
  public void allow(boolean isAllowed, double shareOfMemory) {
    allowed = isAllowed;
    memoryShare = shareOfMemory;
    publish();
  }

  /** The agent has dropped its loads and will name its volumes again, or has gone. */
  public void forget() {
    planner.forgetLoadsOn(host);
    disks.forEach(published::remove);
    disks.clear();
    loads.clear();
    availableBytes = 0;
    publish();
    published.removeHost(host);
    hasLink = false;
  }

  public void onReport(Report report, long nowMillis) {
    heardMillis = nowMillis;
    NetworkStatus network = report.getNetwork();
    host.link().report(network.getBytesPerSecond(), network.getBusyPercent() / 100.0);
    if (!hasLink) {
      hasLink = true;
      published.addHost(host);
    }
    report.getVolumesList().forEach(this::onVolume);
    if (report.hasAvailableMemoryBytes()) {
      availableBytes = plausible(report.getAvailableMemoryBytes());
    }
    if (silent || report.hasAvailableMemoryBytes()) {
      silent = false;
      publish();
    }
    for (LoadEvent event : report.getLoadEventsList()) {
      long blockId = event.getBlockId();
      switch (event.getKind()) {
        case KIND_LOADED -> planner.onLoaded(blockId, host, plausible(event.getBytes()), nowMillis);
        case KIND_DROPPED -> planner.onDropped(blockId, host);
        case KIND_STARTED -> planner.onStarted(blockId, host, nowMillis);
        case KIND_HANDED_OVER -> planner.onHandedOver(blockId, host, nowMillis);
        case KIND_SAMPLED -> planner.onRead(blockId, host, plausible(event.getBytes()), nowMillis);
        case KIND_UNKNOWN, UNRECOGNIZED -> {} // An event from a later release.
      }
    }
    if (planner.followedBlocks() > 0) {
      for (Access access : report.getAccessesList()) {
        if (!access.getShortCircuit()) {
          planner.onRead(access.getBlockId(), host, plausible(access.getReadBytes()), nowMillis);
        }
      }
    }
    if (report.hasReadAhead()) {
      count(report.getReadAhead());
    }
  }

  public void tick(long nowMillis) {
    disks.values().forEach(Disk::ageSent);
    host.link().forgetSent();
    if (!silent && !disks.isEmpty() && nowMillis - heardMillis > SILENCE_MILLIS) {
      silent = true;
      publish();
    }
  }

  /** Since the agent joined. */
  public ReadAheadBytes totals() {
    return totals;
  }

  public int seekingVolumes() {
    return disks.size();
  }

  @Override
  public void load(long blockId, LoadKind kind, long dueInMillis) {
    queue();
    loads.put(
        blockId,
        BlockLoad.newBuilder()
            .setBlockId(blockId)
            .setPurpose(
                switch (kind) {
                  case EXPECTED -> Purpose.PURPOSE_EXPECTED;
                  case TENTATIVE -> Purpose.PURPOSE_TENTATIVE;
                  case FRESH -> Purpose.PURPOSE_FRESH;
                })
            .setDueInMillis(dueInMillis)
            .build());
  }

  @Override
  public void release(long blockId) {
    queue();
    loads.remove(blockId);
    releases.addRelease(blockId);
  }

  void send() {
    if (hasOrders()) {
      LoadOrders orders = releases.addAllLoad(loads.values()).build();
      releases.clear();
      loads.clear();
      sender.accept(orders);
    }
  }

  private boolean hasOrders() {
    return releases.getReleaseCount() > 0 || !loads.isEmpty();
  }

  private void queue() {
    if (!hasOrders()) {
      manager.queue(this);
    }
  }

  private void onVolume(VolumeStatus status) {
    String storageId = status.getStorageId();
    Disk disk = disks.get(storageId);
    if (!status.getSeeks()) {
      if (disk != null) {
        disks.remove(storageId);
        published.remove(storageId, disk);
      }
      return;
    }
    if (disk == null) {
      if (disks.size() >= MAX_VOLUMES || storageId.length() > MAX_STORAGE_ID_LENGTH) {
        return;
      }
      disk = new Disk(host);
      disks.put(storageId, disk);
      publish();
    }
    disk.report(
        status.getBytesPerSecond(),
        plausible(status.getWaitingBytes()),
        status.getForeignPercent() / 100.0,
        status.getStalled());
  }

  private void publish() {
    boolean usable = allowed && !silent;
    disks.forEach(usable ? published::add : published::remove);
    planner.setRoom(host, usable ? (long) (memoryShare * availableBytes) : 0);
  }

  private void count(ReadAheadCounts counts) {
    ReadAheadBytes more =
        new ReadAheadBytes(
            plausible(counts.getLoadedBytes()),
            plausible(counts.getUsedBytes()),
            plausible(counts.getLateBytes()),
            plausible(counts.getWastedBytes()),
            plausible(counts.getUnseenBytes()));
    totals = totals.plus(more);
    manager.count(more);
  }

  private static long plausible(long bytes) {
    return Math.max(0, Math.min(MAX_BYTES, bytes));
  }
}
