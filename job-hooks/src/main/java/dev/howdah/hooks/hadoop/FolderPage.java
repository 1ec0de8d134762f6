package dev.howdah.hooks.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;

/**
 * One call's worth of a located listing. Hadoop's public iterator hides its calls, and cannot start
 * in the middle of a folder.
 */
public final class FolderPage {
  private FolderPage() {}

  public static boolean canRead(FileSystem fs) {
    return fs instanceof DistributedFileSystem;
  }

  /** The blocks of each entry, from this name on. Empty if the folder is gone or not in HDFS. */
  public static Map<String, BlockLocation[]> read(FileSystem fs, Path folder, String firstName)
      throws IOException {
    Map<String, BlockLocation[]> page = new HashMap<>();
    DirectoryListing listing =
        canRead(fs)
            ? ((DistributedFileSystem) fs)
                .getClient()
                .listPaths(folder.toUri().getPath(), justBefore(firstName), true)
            : null;
    if (listing != null) {
      for (HdfsFileStatus entry : listing.getPartialListing()) {
        page.put(
            entry.getLocalName(),
            entry instanceof HdfsLocatedFileStatus
                ? DFSUtilClient.locatedBlocks2Locations(
                    ((HdfsLocatedFileStatus) entry).getLocatedBlocks())
                : new BlockLocation[0]);
      }
    }
    return page;
  }

  /** A listing starts after a name, in the order of signed bytes. */
  private static byte[] justBefore(String name) {
    byte[] bytes = name.getBytes(UTF_8);
    int last = bytes.length - 1;
    if (bytes[last] == Byte.MIN_VALUE) {
      return Arrays.copyOf(bytes, last);
    }
    byte[] before = Arrays.copyOf(bytes, last + 2);
    before[last]--;
    before[last + 1] = Byte.MAX_VALUE;
    return before;
  }
}
