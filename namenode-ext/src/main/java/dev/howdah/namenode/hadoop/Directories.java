package dev.howdah.namenode.hadoop;

import com.carrotsearch.hppc.LongArrayList;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.ParentNotDirectoryException;
import org.apache.hadoop.fs.UnresolvedLinkException;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockInfo;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockInfoStriped;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodeFile;
import org.apache.hadoop.hdfs.server.namenode.snapshot.Snapshot;
import org.apache.hadoop.hdfs.util.ReadOnlyList;
import org.apache.hadoop.hdfs.util.StripedBlockUtil;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/**
 * Lists directories for the policy's rules, straight from the inodes. It checks no permission and
 * locates no replica, and so costs a small part of a listing by RPC. The namesystem's read lock is
 * held for one page at a time.
 */
public final class Directories {
  /** Of entries and blocks together. */
  private static final int ITEMS_IN_ONE_LOCK_HOLD = 1000;

  /**
   * A directory, or a file with its complete blocks. An erasure-coded file has those of its data
   * cells.
   *
   * @param name empty if the path that was listed is this file
   * @param modifiedMillis the largest long while it is open for writing
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Entry(
      String name, boolean directory, long modifiedMillis, long[] blockIds, long[] blockBytes) {}

  /**
   * A part of a directory.
   *
   * @param seen with the entries that were left out
   * @param next what to list after; null at the end
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Part(List<Entry> entries, int seen, byte @Nullable [] next) {}

  private static final long[] NONE = {};

  private final FSNamesystem namesystem;

  public Directories(HostNameNode host) {
    namesystem = host.nameNode().getNamesystem();
  }

  /**
   * The entries whose names follow the given one; none if the path does not exist.
   *
   * @param sinceMillis files that were last changed before this are left out; with the largest
   *     long, all are
   */
  public Part list(String path, byte[] after, long sinceMillis) throws IOException {
    List<Entry> entries = new ArrayList<>();
    namesystem.readLock();
    try {
      INode inode = find(path);
      if (inode == null || !inode.isDirectory()) {
        if (inode != null && inode.isFile()) {
          addFile("", inode.asFile(), sinceMillis, entries);
        }
        return new Part(entries, 1, null);
      }
      ReadOnlyList<INode> children = inode.asDirectory().getChildrenList(Snapshot.CURRENT_STATE_ID);
      int found = ReadOnlyList.Util.binarySearch(children, after);
      int first = found < 0 ? -found - 1 : found + 1;
      int at = first;
      for (int items = 0; at < children.size() && items < ITEMS_IN_ONE_LOCK_HOLD; items++) {
        INode child = children.get(at++);
        if (child.isDirectory()) {
          entries.add(new Entry(child.getLocalName(), true, 0, NONE, NONE));
        } else if (child.isFile()) {
          items += addFile(null, child.asFile(), sinceMillis, entries);
        }
      }
      return new Part(
          entries,
          at - first,
          at < children.size() ? children.get(at - 1).getLocalNameBytes() : null);
    } finally {
      namesystem.readUnlock("howdahListForRules");
    }
  }

  /** Those of the paths that do not exist. */
  public Set<String> missingAmong(List<String> paths) throws IOException {
    Set<String> missing = new HashSet<>();
    for (List<String> batch : Lists.partition(paths, ITEMS_IN_ONE_LOCK_HOLD / 4)) {
      namesystem.readLock();
      try {
        for (String path : batch) {
          if (find(path) == null) {
            missing.add(path);
          }
        }
      } finally {
        namesystem.readUnlock("howdahMissingPaths");
      }
    }
    return missing;
  }

  private @Nullable INode find(String path) throws IOException {
    try {
      return namesystem.getFSDirectory().getINode(path);
    } catch (ParentNotDirectoryException | AccessControlException | UnresolvedLinkException none) {
      return null; // A file or a link stands where the path needs a directory.
    }
  }

  /** Returns the number of its blocks that were taken. */
  private static int addFile(
      @Nullable String name, INodeFile file, long sinceMillis, List<Entry> entries) {
    long modifiedMillis = file.isUnderConstruction() ? Long.MAX_VALUE : file.getModificationTime();
    if (modifiedMillis < sinceMillis || sinceMillis == Long.MAX_VALUE) {
      return 0;
    }
    LongArrayList ids = new LongArrayList(1);
    LongArrayList sizes = new LongArrayList(1);
    for (BlockInfo block : file.getBlocks()) {
      int parts = block instanceof BlockInfoStriped group ? group.getDataBlockNum() : 1;
      for (int index = 0; block.isComplete() && index < parts; index++) {
        long bytes =
            block instanceof BlockInfoStriped group
                ? StripedBlockUtil.getInternalBlockLength(
                    group.getNumBytes(), group.getCellSize(), parts, index)
                : block.getNumBytes();
        if (bytes > 0) {
          ids.add(block.getBlockId() + index);
          sizes.add(bytes);
        }
      }
    }
    entries.add(
        new Entry(
            name == null ? file.getLocalName() : name,
            false,
            modifiedMillis,
            ids.toArray(),
            sizes.toArray()));
    return ids.size();
  }
}
