package dev.howdah.namenode.locations;

import dev.howdah.policy.readahead.Disk;
import dev.howdah.policy.readahead.DiskHost;
import dev.howdah.policy.readahead.NetworkLink;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The volumes that seek, which of them reads each planned block ahead, and the nodes' links. The
 * coordinator's thread writes, and any thread reads without a lock.
 */
public final class DiskMap {
  private static final long FRESH_MILLIS = 5_000;

  private final Map<String, Disk> byStorageId = new ConcurrentHashMap<>();
  private final Map<Long, Disk> routes = new ConcurrentHashMap<>();
  private final Map<String, NetworkLink> linksByUuid = new ConcurrentHashMap<>();
  private volatile long confirmedMillis;

  /** False too if the coordinator has stopped working, so that all of this is old. */
  public boolean isUsable(long nowMillis) {
    return !byStorageId.isEmpty() && nowMillis - confirmedMillis < FRESH_MILLIS;
  }

  public @Nullable Disk diskOf(String storageId) {
    return byStorageId.get(storageId);
  }

  public @Nullable Disk routeOf(long blockId) {
    return routes.get(blockId);
  }

  public @Nullable NetworkLink linkOf(String uuid) {
    return linksByUuid.get(uuid);
  }

  public void addHost(DiskHost host) {
    linksByUuid.put(host.uuid(), host.link());
  }

  public void removeHost(DiskHost host) {
    linksByUuid.remove(host.uuid(), host.link());
  }

  public void confirm(long nowMillis) {
    confirmedMillis = nowMillis;
  }

  /** A storage id stays with the agent that named it first. */
  public void add(String storageId, Disk disk) {
    byStorageId.putIfAbsent(storageId, disk);
  }

  public void remove(String storageId, Disk disk) {
    byStorageId.remove(storageId, disk);
  }

  public void route(long blockId, @Nullable Disk disk) {
    routes.compute(blockId, (id, old) -> disk);
  }

  public void clear() {
    byStorageId.clear();
    routes.clear();
    linksByUuid.clear();
  }
}
