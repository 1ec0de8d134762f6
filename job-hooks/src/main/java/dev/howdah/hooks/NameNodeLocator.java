package dev.howdah.hooks;

import dev.howdah.hooks.hadoop.FolderPage;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;

/** Locates blocks with the stock client, and names their cached hosts as YARN does. */
final class NameNodeLocator implements Locator {
  private static final Pattern ADDRESS = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");

  private final Map<String, String> hostNames = new HashMap<>();
  private final Map<String, FileSystem> fileSystems = new HashMap<>();

  /** Where folders of ViewFs really are. */
  private final Map<String, Path> mounted = new HashMap<>();

  private final Configuration conf;

  NameNodeLocator(Configuration conf) {
    this.conf = conf;
  }

  /** Whether the file may be in HDFS. An object store would charge for asking, and say nothing. */
  static boolean covers(String file, Configuration conf) {
    String own = new Path(file).toUri().getScheme();
    String scheme = own == null ? FileSystem.getDefaultUri(conf).getScheme() : own;
    return "hdfs".equals(scheme) || "viewfs".equals(scheme);
  }

  @Override
  public BlockLocation[] locate(String file, long start, long length) throws IOException {
    Path path = new Path(file);
    // Given only a path, ViewFs would spend a second call on the file's status.
    FileStatus status = new FileStatus(start + length, false, 0, 0, 0, path);
    return withNames(fileSystemOf(path).getFileBlockLocations(status, start, length));
  }

  @Override
  public int callsToList(String folder) throws IOException {
    Path path = mounted.getOrDefault(folder, new Path(folder));
    FileSystem fs = fileSystemOf(path);
    if (fs instanceof ViewFileSystem) {
      return 2;
    }
    return FolderPage.canRead(fs) ? 1 : 0;
  }

  @Override
  public Map<String, BlockLocation[]> list(String folder, String firstName) throws IOException {
    Path path = mounted.getOrDefault(folder, new Path(folder));
    if (fileSystemOf(path) instanceof ViewFileSystem) {
      path = fileSystemOf(path).resolvePath(path);
      mounted.put(folder, path);
    }
    Map<String, BlockLocation[]> page = FolderPage.read(fileSystemOf(path), path, firstName);
    for (BlockLocation[] blocks : page.values()) {
      withNames(blocks);
    }
    return page;
  }

  private BlockLocation[] withNames(BlockLocation[] blocks) throws IOException {
    for (BlockLocation block : blocks) {
      String[] hosts = block.getCachedHosts().clone();
      for (int i = 0; i < hosts.length; i++) {
        hosts[i] = nameOf(hosts[i]);
      }
      block.setCachedHosts(hosts);
    }
    return blocks;
  }

  /** Kept here too, since a job may turn Hadoop's own cache of file systems off. */
  private FileSystem fileSystemOf(Path path) throws IOException {
    String key = path.toUri().getScheme() + "://" + path.toUri().getAuthority();
    FileSystem fs = fileSystems.get(key);
    if (fs == null) {
      fs = path.getFileSystem(conf);
      fileSystems.put(key, fs);
    }
    return fs;
  }

  /** The stock application master turns addresses into names in the same way. */
  private String nameOf(String host) throws IOException {
    String name = hostNames.get(host);
    if (name == null) {
      name = ADDRESS.matcher(host).matches() ? InetAddress.getByName(host).getHostName() : host;
      hostNames.put(host, name);
    }
    return name;
  }
}
