package dev.howdah.namenode.hadoop;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.DatanodeInfoWithStorage;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;

/** Edits one block of a reply: marks its cached replicas, and puts them first. */
final class ReplicaSteering {
  private final long staleMillis;

  ReplicaSteering(long staleMillis) {
    this.staleMillis = staleMillis;
  }

  /**
   * Returns an edited copy, or the block itself if there is nothing to say.
   *
   * <p>Hadoop encodes the reply after we return, and throws if a cached host is not among the
   * locations. So holders are only ever picked from the locations.
   *
   * @param holders the UUIDs of the DataNodes that cache it
   * @param readerAddress the caller's IP address
   */
  LocatedBlock apply(
      LocatedBlock block, List<String> holders, boolean reorder, String readerAddress) {
    // A striped block's indices and tokens go by position, and its copies have other ids.
    if (holders.isEmpty() || block.isStriped() || block.isCorrupt()) {
      return block;
    }
    List<DatanodeInfo> pinned = Arrays.asList(block.getCachedLocations());
    DatanodeInfoWithStorage[] locations = block.getLocations().clone();
    DatanodeInfo[] cached =
        Arrays.stream(locations)
            .filter(node -> holders.contains(node.getDatanodeUuid()) || pinned.contains(node))
            .toArray(DatanodeInfo[]::new);
    if (cached.length == 0) {
      return block;
    }
    if (reorder) {
      // Staleness is judged once, since a heartbeat may arrive in the middle of the sort.
      List<DatanodeInfoWithStorage> fit = Arrays.stream(locations).filter(this::isFit).toList();
      // The sort is stable, so Hadoop's order holds among equals.
      Arrays.sort(
          locations,
          Comparator.comparingInt(
              node ->
                  !fit.contains(node)
                      ? 3
                      : (node.getIpAddr().equals(readerAddress) ? 0 : 2)
                          + (holders.contains(node.getDatanodeUuid()) ? 0 : 1)));
    }
    return copy(block, locations, cached);
  }

  /** The block with other locations, each with its own storage. The cached must be among them. */
  static LocatedBlock copy(
      LocatedBlock block, DatanodeInfoWithStorage[] locations, DatanodeInfo[] cached) {
    LocatedBlock edited =
        new LocatedBlock(
            block.getBlock(),
            locations,
            block.getStorageIDs() == null
                ? null
                : Arrays.stream(locations).map(node -> node.getStorageID()).toArray(String[]::new),
            block.getStorageTypes() == null
                ? null
                : Arrays.stream(locations)
                    .map(node -> node.getStorageType())
                    .toArray(StorageType[]::new),
            block.getStartOffset(),
            block.isCorrupt(),
            cached);
    edited.setBlockToken(block.getBlockToken());
    return edited;
  }

  /** A stale or retiring node is never moved forward. */
  boolean isFit(DatanodeInfo node) {
    return node.isInService() && !node.isStale(staleMillis);
  }
}
