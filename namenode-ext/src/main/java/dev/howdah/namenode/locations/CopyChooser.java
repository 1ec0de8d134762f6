package dev.howdah.namenode.locations;

import dev.howdah.policy.readahead.Disk;
import dev.howdah.policy.readahead.NetworkLink;
import org.apache.hadoop.hdfs.protocol.DatanodeInfoWithStorage;

/**
 * Decides between the copies of a block that lie across the network, and the replica that its
 * reader would use without them. Whichever would serve the block soonest goes first.
 */
final class CopyChooser {
  /** The links between racks are shared by many nodes, and nothing measures them. */
  private static final double OTHER_RACK_FACTOR = 2;

  /** The replicas of one block in Hadoop's order, and what each is to the reader. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Candidates(DatanodeInfoWithStorage[] replicas, Standing[] standings, long bytes) {}

  /** Without estimates, replicas go in this order. */
  enum Standing {
    OWN_CACHED,
    OWN,
    CACHED,
    OTHER,
    AVOIDED
  }

  private final DiskMap disks;

  CopyChooser(DiskMap disks) {
    this.disks = disks;
  }

  /** The index of the replica, or -1 if the standings settle it. It counts the reader as sent. */
  int choose(Candidates block, ReplicaSteering.Reading reading) {
    Standing[] standings = block.standings();
    int copy = -1;
    double copyMillis = Disk.NEVER;
    int uncached = -1;
    for (int i = 0; i < standings.length; i++) {
      if (standings[i] == Standing.OWN_CACHED) {
        return -1;
      } else if (standings[i] == Standing.CACHED) {
        double millis = millisToSend(block, i, reading);
        // Hadoop's choice is the nearest, and is given up only for a clear gain.
        if (millis < copyMillis / 2) {
          copy = i;
          copyMillis = millis;
        }
      } else if (standings[i] != Standing.AVOIDED
          && (uncached < 0 || standings[i].compareTo(standings[uncached]) < 0)) {
        uncached = i;
      }
    }
    if (copy < 0) {
      return -1;
    }
    int best =
        uncached >= 0 && millisFromDisk(block, uncached, reading) <= copyMillis ? uncached : copy;
    NetworkLink link = disks.linkOf(block.replicas()[best].getDatanodeUuid());
    if (link != null && standings[best] != Standing.OWN) {
      link.noteSent((long) (reading.share() * (double) block.bytes()), reading.nowMillis());
    }
    return best;
  }

  /** An own volume that is not known to seek is as good as a copy, and any other is not tried. */
  private double millisFromDisk(Candidates block, int replica, ReplicaSteering.Reading reading) {
    Disk disk = disks.diskOf(block.replicas()[replica].getStorageID());
    if (block.standings()[replica] == Standing.OWN) {
      return disk == null || (reading.isPopular() && !disk.isStalled())
          ? 0
          : disk.millisToServe(block.bytes());
    }
    return disk == null || !DiskSteering.shareZone(block.replicas()[0], block.replicas()[replica])
        ? Disk.NEVER
        : disk.millisToServe(block.bytes()) + millisToSend(block, replica, reading);
  }

  private double millisToSend(Candidates block, int replica, ReplicaSteering.Reading reading) {
    DatanodeInfoWithStorage node = block.replicas()[replica];
    NetworkLink link = disks.linkOf(node.getDatanodeUuid());
    boolean near = node.getNetworkLocation().equals(block.replicas()[0].getNetworkLocation());
    return link == null
        ? 0
        : link.millisToSend(block.bytes(), reading.nowMillis()) * (near ? 1 : OTHER_RACK_FACTOR);
  }
}
