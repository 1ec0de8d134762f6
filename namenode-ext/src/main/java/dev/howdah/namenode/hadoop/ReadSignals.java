package dev.howdah.namenode.hadoop;

import dev.howdah.namenode.locations.AnnouncedFiles;
import dev.howdah.policy.readahead.Announcement;
import dev.howdah.policy.readahead.Announcement.Signal;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Finds what a call says of reads to come. For the RPC handlers, of which none waits. */
final class ReadSignals {
  private static final int BLOCKS_BEING_WRITTEN = 1 << 14;

  private record Pipeline(long blockId, List<String> volumes) {}

  private final HostNameNode host;

  /** The range that a client asks for when it opens a file, unless it has settings of its own. */
  private final long openBytes;

  /** Two blocks in one cell only lose the older. */
  private final AtomicReferenceArray<Pipeline> pipelines =
      new AtomicReferenceArray<>(BLOCKS_BEING_WRITTEN);

  ReadSignals(HostNameNode host) {
    this.host = host;
    long blockBytes =
        host.site()
            .getLongBytes(
                HdfsClientConfigKeys.DFS_BLOCK_SIZE_KEY,
                HdfsClientConfigKeys.DFS_BLOCK_SIZE_DEFAULT);
    openBytes = host.site().getLong(HdfsClientConfigKeys.Read.PREFETCH_SIZE_KEY, 10 * blockBytes);
  }

  long openBytes() {
    return openBytes;
  }

  /** An open asks for ten blocks whatever the file's length, and a planner for a split. */
  boolean isOpen(LocatedBlocks file, long offset, long bytes) {
    return bytes == openBytes || bytes > file.getFileLength() - offset;
  }

  /** The NameNode has checked that the caller may read the file. */
  AnnouncedFiles ofRange(LocatedBlocks file, long offset, long bytes) {
    boolean open = isOpen(file, offset, bytes);
    AnnouncedFiles announced = new AnnouncedFiles(open ? Signal.OPENED : Signal.LOCATED);
    announced.add("", file.getLocatedBlocks(), offset, bytes);
    return announced;
  }

  /**
   * Whoever may list a directory gets its files' locations, so each file's mode is checked here.
   */
  AnnouncedFiles ofListing(DirectoryListing listing) throws IOException {
    AnnouncedFiles announced = new AnnouncedFiles(Signal.LISTED);
    UserGroupInformation user = Server.getRemoteUser();
    Boolean administrator = null;
    for (HdfsFileStatus status : listing.getPartialListing()) {
      if (user != null
          && status instanceof HdfsLocatedFileStatus file
          && file.getLocatedBlocks() != null) {
        boolean allowed = modeAllows(file, user);
        if (!allowed && administrator == null) {
          administrator = host.isAdministrator(user);
        }
        if (allowed || Boolean.TRUE.equals(administrator)) {
          announced.add(
              file.getLocalName(), file.getLocatedBlocks().getLocatedBlocks(), 0, Long.MAX_VALUE);
        }
      }
    }
    return announced;
  }

  /** A file's status has its locations too, for whoever may reach it. */
  boolean mayRead(HdfsLocatedFileStatus file) throws IOException {
    UserGroupInformation user = Server.getRemoteUser();
    return user != null && (modeAllows(file, user) || host.isAdministrator(user));
  }

  void onAllocated(LocatedBlock block) {
    String[] volumes = block.getStorageIDs();
    if (!block.isStriped() && volumes != null && volumes.length > 0) {
      long blockId = block.getBlock().getBlockId();
      pipelines.set(cellOf(blockId), new Pipeline(blockId, Arrays.asList(volumes)));
    }
  }

  /** A writer gives a block's length when it asks for the next, or closes the file. */
  @Nullable AnnouncedFiles ofFinished(ExtendedBlock block) {
    int cell = cellOf(block.getBlockId());
    Pipeline pipeline = pipelines.get(cell);
    if (pipeline == null || pipeline.blockId() != block.getBlockId() || block.getNumBytes() <= 0) {
      return null;
    }
    pipelines.compareAndSet(cell, pipeline, null);
    AnnouncedFiles announced = new AnnouncedFiles(Signal.WRITTEN);
    announced.add(
        new AnnouncedFiles.File(
            "",
            List.of(
                new Announcement.Block(
                    block.getBlockId(), block.getNumBytes(), pipeline.volumes()))));
    return announced;
  }

  /** An ACL is not in the reply, and may bar anybody but the owner. */
  private static boolean modeAllows(HdfsLocatedFileStatus file, UserGroupInformation user) {
    FsPermission mode = file.getPermission();
    if (file.getOwner().equals(user.getShortUserName())) {
      return mode.getUserAction().implies(FsAction.READ);
    }
    boolean group = mode.getGroupAction().implies(FsAction.READ);
    boolean others = mode.getOtherAction().implies(FsAction.READ);
    if (file.hasAcl() || group == others) {
      return !file.hasAcl() && others;
    }
    return Arrays.asList(user.getGroupNames()).contains(file.getGroup()) ? group : others;
  }

  private static int cellOf(long blockId) {
    return Math.floorMod(blockId, BLOCKS_BEING_WRITTEN);
  }
}
