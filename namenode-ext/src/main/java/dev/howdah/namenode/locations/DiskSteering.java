package dev.howdah.namenode.locations;

import dev.howdah.policy.readahead.Disk;
import dev.howdah.policy.readahead.NetworkLink;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.DatanodeInfoWithStorage;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;

/**
 * Edits one block that no tier holds: puts first the replica that will serve it soonest. A block
 * whose first replica is not known to seek is left alone.
 */
public final class DiskSteering {
  /**
   * One call for locations.
   *
   * @param choosesDisk if false, only a block that is read ahead is steered
   * @param readShare how likely the caller is to read each of the blocks now
   * @param mayReorder asked only when the order would change, since it may match patterns
   */
  public record Call(
      boolean choosesDisk,
      double readShare,
      BooleanSupplier mayReorder,
      String readerAddress,
      long nowMillis) {}

  private final ReplicaFacts replicas;
  private final DiskMap disks;

  public DiskSteering(ReplicaFacts replicas, DiskMap disks) {
    this.replicas = replicas;
    this.disks = disks;
  }

  /** Returns an edited copy, or the block itself if its order stays. */
  public LocatedBlock apply(LocatedBlock block, Call call) {
    String[] volumes = block.getStorageIDs();
    if (block.isStriped() || block.isCorrupt() || volumes == null || volumes.length < 2) {
      return block;
    }
    Disk first = disks.diskOf(volumes[0]);
    if (first == null) {
      return block;
    }
    long bytes = block.getBlockSize();
    Disk planned = disks.routeOf(block.getBlock().getBlockId());
    planned = planned != null && planned.isStalled() ? null : planned;
    if (first.equals(planned) || (planned == null && !call.choosesDisk())) {
      return block;
    }
    // Hadoop's choice is the nearest, and is given up only for a clear gain.
    double bestMillis = first.millisToServe(bytes) - first.millisToRead(bytes) / 2;
    int best = 0;
    Disk bestDisk = first;
    for (int i = 1; i < volumes.length; i++) {
      Disk disk = disks.diskOf(volumes[i]);
      double millis;
      if (disk == null) {
        millis = call.choosesDisk() && isFlash(block, i) ? 0 : Disk.NEVER;
      } else if (disk.equals(planned)) {
        millis = Double.NEGATIVE_INFINITY;
      } else {
        millis = call.choosesDisk() ? disk.millisToServe(bytes) : Disk.NEVER;
      }
      if (millis < bestMillis
          && millis < Disk.NEVER
          && mayGoFirst(block, i)
          && millisToSend(block, i, call)
              <= Math.max(first.millisToServe(bytes), 2 * millisToSend(block, 0, call))) {
        best = i;
        bestDisk = disk;
        bestMillis = millis;
      }
    }
    if (best != 0 && !call.mayReorder().getAsBoolean()) {
      return block;
    }
    if (bestDisk != null && !bestDisk.equals(planned)) {
      bestDisk.noteSent((long) (call.readShare() * bytes));
    }
    return best == 0 ? block : withFirst(block, best);
  }

  /** Whether some replica is on flash, so that the block needs no reading ahead. */
  static boolean hasFlash(LocatedBlock block) {
    StorageType[] types = block.getStorageTypes();
    return types != null && Arrays.asList(types).contains(StorageType.SSD);
  }

  private static boolean isFlash(LocatedBlock block, int replica) {
    return block.getStorageTypes() != null && block.getStorageTypes()[replica] == StorageType.SSD;
  }

  /** A reader is not sent away from a disk to a link that is slower still. */
  private double millisToSend(LocatedBlock block, int replica, Call call) {
    DatanodeInfo node = replicas.locationsOf(block)[replica];
    NetworkLink link = disks.linkOf(node.getDatanodeUuid());
    return link == null || node.getIpAddr().equals(call.readerAddress())
        ? 0
        : link.millisToSend(block.getBlockSize(), call.nowMillis());
  }

  private boolean mayGoFirst(LocatedBlock block, int replica) {
    DatanodeInfoWithStorage[] stock = replicas.locationsOf(block);
    return !replicas.isAvoided(stock[replica]) && shareZone(stock[0], stock[replica]);
  }

  /** In a topology such as {@code /zone/rack} the first name is a zone. Racks alone are one. */
  static boolean shareZone(DatanodeInfo one, DatanodeInfo other) {
    String location = one.getNetworkLocation();
    int zoneEnd = location.indexOf('/', 1);
    return zoneEnd < 0 || other.getNetworkLocation().regionMatches(0, location, 0, zoneEnd + 1);
  }

  private LocatedBlock withFirst(LocatedBlock block, int replica) {
    DatanodeInfoWithStorage[] order = replicas.locationsOf(block).clone();
    Collections.rotate(Arrays.asList(order).subList(0, replica + 1), 1);
    return ReplicaSteering.copy(block, order, block.getCachedLocations());
  }
}
