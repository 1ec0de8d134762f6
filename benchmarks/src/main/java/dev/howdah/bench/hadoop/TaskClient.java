package dev.howdah.bench.hadoop;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.DFSInputStream;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.DatanodeInfoWithStorage;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;

/**
 * The stock HDFS client, for tasks that run on named workers. In one JVM every DataNode has the
 * client's own address, so the NameNode cannot tell a task's own replica. This emulates its order:
 * the own replica goes first, unless it is uncached and Howdah has a copy elsewhere.
 */
public final class TaskClient extends DFSClient {
  private record Opening(String host, long offset) {}

  private static final ThreadLocal<Opening> OPENING = new ThreadLocal<>();

  private final LocatedBlocks input;
  private final boolean steered;

  /** Makes a client for the tasks that read one file. */
  public TaskClient(Configuration site, String file, boolean steered) throws IOException {
    super(FileSystem.getDefaultUri(site), site);
    this.steered = steered;
    input = super.getLocatedBlocks(file, 0, Long.MAX_VALUE);
  }

  /** The id of the file's block at this place, counted from 0. */
  public long blockId(int block) {
    return input.get(block).getBlock().getBlockId();
  }

  /** Opens the file at one block. The NameNode is asked only where its order can matter. */
  public DFSInputStream openOn(String host, String file, long offset) throws IOException {
    OPENING.set(new Opening(host, offset));
    try {
      DFSInputStream in = open(file);
      in.seek(offset);
      return in;
    } finally {
      OPENING.remove();
    }
  }

  @Override
  public LocatedBlocks getLocatedBlocks(String file, long start) throws IOException {
    Opening opening = OPENING.get();
    if (opening == null) {
      return super.getLocatedBlocks(file, start);
    }
    LocatedBlock block = input.get(input.findBlock(opening.offset()));
    DatanodeInfoWithStorage[] replicas = block.getLocations().clone();
    Arrays.sort(
        replicas, Comparator.comparing(replica -> !replica.getHostName().equals(opening.host())));
    if (!replicas[0].getHostName().equals(opening.host())) {
      return getLocatedBlocks(file, opening.offset(), 1);
    }
    if (steered) {
      LocatedBlocks latest = getLocatedBlocks(file, opening.offset(), 1);
      List<String> holders =
          Arrays.stream(latest.get(0).getCachedLocations()).map(DatanodeInfo::getHostName).toList();
      if (!holders.isEmpty() && !holders.contains(opening.host())) {
        return latest;
      }
    }
    LocatedBlock ownFirst =
        new LocatedBlock(
            block.getBlock(),
            replicas,
            block.getStorageIDs().clone(),
            block.getStorageTypes().clone(),
            block.getStartOffset(),
            false,
            null);
    ownFirst.updateCachedStorageInfo();
    return new LocatedBlocks(
        input.getFileLength(), false, new ArrayList<>(List.of(ownFirst)), null, true, null, null);
  }
}
