package dev.howdah.namenode.hadoop;

import com.google.common.collect.Lists;
import dev.howdah.namenode.locations.BlockReplicas;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.InvalidPathException;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.hdfs.protocol.LocatedStripedBlock;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockInfo;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.INodeFile;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.util.StripedBlockUtil;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * From blocks to paths and back. Only this and {@link Directories} take the namesystem's read lock.
 */
public final class Namespace {
  /** Of blocks, files and directories together, under one path. */
  public static final int MAX_ENTRIES = 200_000;

  /** A file's blocks. An erasure-coded one has those of its data cells, which are what is read. */
  public record FileBlocks(String path, long modifiedMillis, List<BlockReplicas> blocks) {}

  /** There is more under the path than one request may ask about. */
  public static final class TooLargeException extends IOException {
    private static final long serialVersionUID = 1;

    TooLargeException(String path) {
      super(path + " has more than " + MAX_ENTRIES + " files and blocks; name a part of it");
    }
  }

  /** Each entry keeps its whole path, so one in a deep directory counts as several. */
  private static final int PATH_CHARACTERS_IN_AN_ENTRY = 256;

  private static final int BLOCKS_IN_ONE_LOCK_HOLD = 256;

  private final NameNode nameNode;

  public Namespace(HostNameNode host) {
    nameNode = host.nameNode();
  }

  /** Those of no file are left out. Writers get their turn at the lock between batches. */
  public Map<Long, String> pathsOf(List<Long> blockIds) {
    Map<Long, String> paths = new HashMap<>();
    Lists.partition(blockIds, BLOCKS_IN_ONE_LOCK_HOLD).forEach(batch -> addPaths(batch, paths));
    return paths;
  }

  private void addPaths(List<Long> blockIds, Map<Long, String> paths) {
    FSNamesystem namesystem = nameNode.getNamesystem();
    namesystem.readLock();
    try {
      for (long blockId : blockIds) {
        BlockInfo block = namesystem.getBlockManager().getStoredBlock(new Block(blockId));
        INodeFile file =
            block == null || block.isDeleted()
                ? null
                : namesystem.getBlockCollection(block.getBlockCollectionId());
        if (file != null) {
          paths.put(blockId, file.getFullPathName());
        }
      }
    } finally {
      namesystem.readUnlock("howdahPathsOfBlocks");
    }
  }

  /**
   * The file, or all files under the directory. It lists as the user would, a page at a time, so
   * permissions are checked. HDFS audits only RPCs, so the caller must audit this.
   */
  public List<FileBlocks> filesUnder(String path, UserGroupInformation user) throws IOException {
    return as(user, () -> walk(path, false));
  }

  /** The same, without the files and directories below the path that the user cannot read. */
  public List<FileBlocks> readableFilesUnder(String path, UserGroupInformation user)
      throws IOException {
    return as(
        user,
        () -> {
          nameNode.getRpcServer().checkAccess(path, FsAction.READ);
          return walk(path, true);
        });
  }

  /**
   * Whether the NameNode knows a file by the path under which it was found. A symbolic link is no
   * exception: the client resolves it, and calls again.
   */
  public static boolean isRealPath(String path) {
    String names = path + "/";
    return path.startsWith("/")
        && !path.contains("//")
        && !names.startsWith("/.reserved/")
        && !names.contains("/.snapshot/");
  }

  /**
   * The block at an offset, with its replicas in no order. Nothing is checked or audited.
   *
   * @return null unless that is a closed file of the present tree
   */
  @Nullable LocatedBlocks blockAt(String path, long offset) throws IOException {
    if (!isRealPath(path)) {
      return null;
    }
    FSNamesystem namesystem = nameNode.getNamesystem();
    namesystem.readLock();
    try {
      if (!(namesystem.getFSDirectory().getINode(path) instanceof INodeFile file)
          || file.isUnderConstruction()
          || file.isStriped()) {
        return null;
      }
      return namesystem
          .getBlockManager()
          .createLocatedBlocks(
              file.getBlocks(), file.computeFileSize(), false, offset, 1, false, false, null, null);
    } finally {
      namesystem.readUnlock("howdahBlockAtOffset");
    }
  }

  /** False too if it does not exist. */
  public boolean canRead(String path, UserGroupInformation user) throws IOException {
    // A file that is being deleted has a path that lacks its root.
    return path.startsWith("/") && as(user, () -> allows(path, FsAction.READ));
  }

  /** False too if it does not exist, or the user cannot reach it. */
  public boolean isOwner(String path, UserGroupInformation user) throws IOException {
    try {
      HdfsFileStatus status = as(user, () -> nameNode.getRpcServer().getFileInfo(path));
      return status != null && status.getOwner().equals(user.getShortUserName());
    } catch (AccessControlException | InvalidPathException unreachable) {
      return false;
    }
  }

  private boolean allows(String path, FsAction action) throws IOException {
    try {
      nameNode.getRpcServer().checkAccess(path, action);
      return true;
    } catch (AccessControlException | FileNotFoundException no) {
      return false;
    }
  }

  private static <T> T as(UserGroupInformation user, PrivilegedExceptionAction<T> action)
      throws IOException {
    try {
      return user.doAs(action);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while reading the namespace");
    }
  }

  private List<FileBlocks> walk(String root, boolean onlyReadable) throws IOException {
    if (nameNode.getRpcServer().getFileInfo(root) == null) {
      throw new FileNotFoundException(root + " does not exist");
    }
    List<FileBlocks> files = new ArrayList<>();
    Deque<String> directories = new ArrayDeque<>(List.of(root));
    int entries = 0;
    while (!directories.isEmpty()) {
      String directory = directories.pop();
      DirectoryListing page = list(directory, HdfsFileStatus.EMPTY_NAME);
      for (; page != null; page = page.hasMore() ? list(directory, page.getLastName()) : null) {
        for (HdfsFileStatus status : page.getPartialListing()) {
          entries += 1 + directory.length() / PATH_CHARACTERS_IN_AN_ENTRY;
          FsAction needed = status.isDirectory() ? FsAction.READ_EXECUTE : FsAction.READ;
          if (onlyReadable && !allows(status.getFullName(directory), needed)) {
            continue;
          }
          if (status.isDirectory()) {
            directories.add(status.getFullName(directory));
          } else if (status instanceof HdfsLocatedFileStatus file
              && file.getLocatedBlocks() != null) {
            files.add(
                new FileBlocks(
                    status.getFullName(directory), file.getModificationTime(), blocksOf(file)));
            entries += files.get(files.size() - 1).blocks().size();
          }
        }
        if (entries > MAX_ENTRIES) {
          throw new TooLargeException(root);
        }
      }
    }
    return files;
  }

  private DirectoryListing list(String directory, byte[] after) throws IOException {
    return nameNode.getRpcServer().getListing(directory, after, true);
  }

  private static List<BlockReplicas> blocksOf(HdfsLocatedFileStatus file) {
    List<BlockReplicas> blocks = new ArrayList<>();
    for (LocatedBlock block : file.getLocatedBlocks().getLocatedBlocks()) {
      LocatedBlock[] parts =
          block instanceof LocatedStripedBlock group
              ? StripedBlockUtil.parseStripedBlockGroup(
                  group,
                  file.getErasureCodingPolicy().getCellSize(),
                  file.getErasureCodingPolicy().getNumDataUnits(),
                  0)
              : new LocatedBlock[] {block};
      for (LocatedBlock part : parts) {
        if (part != null && part.getBlockSize() > 0) {
          List<String> nodes =
              Arrays.stream(HostReplicas.locations(part))
                  .map(DatanodeInfo::getDatanodeUuid)
                  .toList();
          blocks.add(new BlockReplicas(part.getBlock().getBlockId(), part.getBlockSize(), nodes));
        }
      }
    }
    return blocks;
  }
}
