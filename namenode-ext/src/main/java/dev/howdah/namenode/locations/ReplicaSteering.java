package dev.howdah.namenode.locations;

import dev.howdah.namenode.locations.CopyChooser.Candidates;
import dev.howdah.namenode.locations.CopyChooser.Standing;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.DatanodeInfoWithStorage;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.jspecify.annotations.Nullable;

/** Edits one block of a reply: marks its cached replicas, and puts them first. */
public final class ReplicaSteering {
  /**
   * What one caller is shown.
   *
   * @param marks if false, no holder is marked, not even for a directive: its copy may be a file,
   *     and then the replica is not locked as a stock directive's is
   * @param reading null if no estimate is to be used, so that the reader's own replica stays first
   */
  public record View(
      boolean marks, boolean reorders, String readerAddress, @Nullable Reading reading) {}

  /**
   * What the caller is about to do.
   *
   * @param share how likely it is to read each of the reply's blocks now
   */
  public record Reading(double share, boolean isPopular, long nowMillis) {}

  private static final Standing[] IN_ORDER = Standing.values();

  private final ReplicaFacts replicas;
  private final CopyChooser chooser;

  public ReplicaSteering(ReplicaFacts replicas, DiskMap disks) {
    this.replicas = replicas;
    chooser = new CopyChooser(disks);
  }

  /**
   * Returns an edited copy, or the block itself if there is nothing to say.
   *
   * <p>Hadoop encodes the reply after we return, and throws if a cached host is not among the
   * locations. So holders are only ever picked from the locations.
   *
   * @param holders the UUIDs of the DataNodes that cache it
   */
  public LocatedBlock apply(LocatedBlock block, List<String> holders, View view) {
    // A striped block's indices and tokens go by position, and its copies have other ids.
    if (block.isStriped() || block.isCorrupt()) {
      return block;
    }
    List<DatanodeInfo> pinned = Arrays.asList(block.getCachedLocations());
    DatanodeInfoWithStorage[] stock = replicas.locationsOf(block);
    DatanodeInfo[] marked = new DatanodeInfo[stock.length];
    int marks = 0;
    Standing[] standings = new Standing[stock.length];
    boolean anyCached = false;
    for (int i = 0; i < stock.length; i++) {
      DatanodeInfoWithStorage replica = stock[i];
      boolean holds = holders.contains(replica.getDatanodeUuid());
      standings[i] = standingOf(replica, holds, stock[0], view);
      anyCached |= holds;
      boolean isPinned = pinned.contains(replica);
      if (holds ? view.marks() && (standings[i] != Standing.AVOIDED || isPinned) : isPinned) {
        marked[marks++] = replica;
      }
    }
    if (!anyCached) {
      return block;
    }
    Candidates candidates = new Candidates(stock, standings, block.getBlockSize());
    return copy(
        block,
        view.reorders() ? sorted(candidates, view.reading()) : stock,
        Arrays.copyOf(marked, marks));
  }

  /** Hadoop's first replica is the nearest, so it stands for the reader's zone. */
  private Standing standingOf(
      DatanodeInfoWithStorage replica, boolean holds, DatanodeInfo nearest, View view) {
    if (replicas.isAvoided(replica)) {
      return Standing.AVOIDED;
    }
    if (replica.getIpAddr().equals(view.readerAddress())) {
      return holds ? Standing.OWN_CACHED : Standing.OWN;
    }
    return holds && DiskSteering.shareZone(nearest, replica) ? Standing.CACHED : Standing.OTHER;
  }

  /** Hadoop's order holds among equals. */
  private DatanodeInfoWithStorage[] sorted(Candidates block, @Nullable Reading reading) {
    DatanodeInfoWithStorage[] stock = block.replicas();
    DatanodeInfoWithStorage[] sorted = new DatanodeInfoWithStorage[stock.length];
    int first = reading == null ? -1 : chooser.choose(block, reading);
    int next = 0;
    if (first >= 0) {
      sorted[next++] = stock[first];
    }
    for (Standing standing : IN_ORDER) {
      for (int i = 0; i < stock.length; i++) {
        if (block.standings()[i] == standing && i != first) {
          sorted[next++] = stock[i];
        }
      }
    }
    return sorted;
  }

  /** The block with other locations, each with its own storage. The cached must be among them. */
  static LocatedBlock copy(
      LocatedBlock block, DatanodeInfoWithStorage[] locations, DatanodeInfo[] cached) {
    String[] ids = new String[locations.length];
    StorageType[] types = new StorageType[locations.length];
    for (int i = 0; i < locations.length; i++) {
      ids[i] = locations[i].getStorageID();
      types[i] = locations[i].getStorageType();
    }
    LocatedBlock edited =
        new LocatedBlock(
            block.getBlock(),
            locations,
            block.getStorageIDs() == null ? null : ids,
            block.getStorageTypes() == null ? null : types,
            block.getStartOffset(),
            block.isCorrupt(),
            cached);
    edited.setBlockToken(block.getBlockToken());
    return edited;
  }
}
