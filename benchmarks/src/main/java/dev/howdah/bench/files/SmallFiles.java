package dev.howdah.bench.files;

import dev.howdah.api.CacheStatus;
import dev.howdah.bench.tiers.Node;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Waiting;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.fs.permission.PermissionStatus;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockInfo;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockInfoContiguous;
import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.hdfs.server.datanode.DatanodeUtil;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.INodeFile;
import org.apache.hadoop.hdfs.server.namenode.INodesInPath;
import org.apache.hadoop.util.DataChecksum;

/**
 * A directory of small files on a cluster of one worker. They go straight into the NameNode's
 * memory and onto the DataNode's volume, since writing them through a client would take minutes.
 */
public final class SmallFiles {
  public static final int FILE_BYTES = 4096;

  public static final int READERS = 16;

  private static final String DIRECTORY = "/small";
  private static final long FIRST_INODE_ID = 1L << 40;
  private static final long FIRST_BLOCK_ID = 1L << 32;
  private static final long STAMP = 1000;
  private static final PermissionStatus OWNER =
      new PermissionStatus("etl", "etl", FsPermission.getFileDefault());

  private final EmbeddedCluster cluster;
  private final int count;

  private SmallFiles(EmbeddedCluster cluster, int count) {
    this.cluster = cluster;
    this.count = count;
  }

  /** It restarts the DataNode. The files would not outlive a restart of the NameNode. */
  public static SmallFiles makeIn(EmbeddedCluster cluster, int count) throws IOException {
    SmallFiles files = new SmallFiles(cluster, count);
    String volume = cluster.dataNode(0).getConf().get("dfs.datanode.data.dir");
    String pool = cluster.nameNode().getNamesystem().getBlockPoolId();
    Path slice = Path.of(StorageLocation.parse(volume).getUri()).resolve("current/" + pool);
    cluster.stopDataNode(0);
    files.addInodes();
    files.writeReplicas(slice.resolve("current/finalized").toFile());
    // The list that a clean stop leaves would be believed in place of the directories.
    Files.deleteIfExists(slice.resolve("current/replicas"));
    cluster.restartDataNode(0);
    Waiting.until("the last file has its replica", () -> files.isLocated(count - 1));
    cluster.awaitPlugins();
    Waiting.until("the tier admits", files::admits);
    return files;
  }

  /**
   * Reads all the files twice, and returns the second pass's hit share.
   *
   * @param awaitsFills false if the second pass is to follow the first at once
   */
  public double hitShareOfSecondPass(boolean awaitsFills) throws IOException, InterruptedException {
    long passBytes = (long) count * FILE_BYTES;
    CacheStatus before = cluster.rest().status();
    readAll();
    if (awaitsFills) {
      Waiting.until(
          "the fills end",
          () -> {
            CacheStatus status = cluster.rest().status();
            return status.readBytes() >= before.readBytes() + passBytes
                && status.fillsUnderWay() == 0;
          });
    }
    readAll();
    Waiting.until(
        "every read is reported",
        () -> cluster.rest().status().readBytes() >= before.readBytes() + 2 * passBytes);
    return 2 * Node.hitShare(before, cluster.rest().status()); // The first can have had no hit.
  }

  private void readAll() throws IOException, InterruptedException {
    FileSystem hdfs = cluster.fileSystem();
    AtomicInteger next = new AtomicInteger();
    Callable<Integer> reader =
        () -> {
          for (int file = next.getAndIncrement(); file < count; file = next.getAndIncrement()) {
            try (InputStream in = hdfs.open(new org.apache.hadoop.fs.Path(pathOf(file)))) {
              if (!Arrays.equals(in.readNBytes(FILE_BYTES), contentOf(file))) {
                throw new IOException(pathOf(file) + " has a wrong byte");
              }
            }
          }
          return 0;
        };
    ExecutorService threads = Executors.newFixedThreadPool(READERS);
    try {
      for (Future<Integer> done : threads.invokeAll(Collections.nCopies(READERS, reader))) {
        done.get();
      }
    } catch (ExecutionException e) {
      throw new IOException("a reader failed", e);
    } finally {
      threads.shutdownNow();
    }
  }

  private boolean isLocated(int file) throws IOException {
    return cluster
            .fileSystem()
            .getClient()
            .getLocatedBlocks(pathOf(file), 0)
            .get(0)
            .getLocations()
            .length
        > 0;
  }

  private boolean admits() throws IOException {
    return cluster.rest().status().nodes().stream()
        .flatMap(node -> node.tiers().stream())
        .anyMatch(tier -> tier.problem() == null && tier.capacityBytes() > 0);
  }

  private void addInodes() throws IOException {
    cluster.fileSystem().mkdirs(new org.apache.hadoop.fs.Path(DIRECTORY));
    FSNamesystem namesystem = cluster.nameNode().getNamesystem();
    FSDirectory tree = namesystem.getFSDirectory();
    namesystem.writeLock();
    try {
      INodesInPath directory = tree.getINodesInPath(DIRECTORY, FSDirectory.DirOp.WRITE);
      long nowMillis = System.currentTimeMillis();
      for (int file = 0; file < count; file++) {
        BlockInfo block = new BlockInfoContiguous(blockOf(file), (short) 1);
        INodeFile inode =
            new INodeFile(
                FIRST_INODE_ID + file,
                nameOf(file).getBytes(StandardCharsets.UTF_8),
                OWNER,
                nowMillis,
                nowMillis,
                new BlockInfo[] {block},
                (short) 1,
                1 << 20);
        tree.addLastINode(directory, inode, null, false, Optional.empty());
        namesystem.getBlockManager().addBlockCollection(block, inode);
      }
    } finally {
      namesystem.writeUnlock();
    }
  }

  private void writeReplicas(File finalized) throws IOException {
    DataChecksum checksum = DataChecksum.newDataChecksum(DataChecksum.Type.CRC32C, 512);
    byte[] sums = new byte[checksum.getChecksumSize(FILE_BYTES)];
    for (int file = 0; file < count; file++) {
      Block block = blockOf(file);
      Path directory = DatanodeUtil.idToBlockDir(finalized, block.getBlockId()).toPath();
      if (!Files.isDirectory(directory)) {
        Files.createDirectories(directory);
      }
      byte[] content = contentOf(file);
      Files.write(directory.resolve(block.getBlockName()), content);
      checksum.calculateChunkedSums(content, 0, FILE_BYTES, sums, 0);
      Path meta = directory.resolve(DatanodeUtil.getMetaName(block.getBlockName(), STAMP));
      try (DataOutputStream out =
          new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(meta)))) {
        BlockMetadataHeader.writeHeader(out, checksum);
        out.write(sums);
      }
    }
  }

  private static Block blockOf(int file) {
    return new Block(FIRST_BLOCK_ID + file, FILE_BYTES, STAMP);
  }

  private static String nameOf(int file) {
    return "part-" + (1_000_000 + file);
  }

  private static String pathOf(int file) {
    return DIRECTORY + "/" + nameOf(file);
  }

  private static byte[] contentOf(int file) {
    byte[] content = new byte[FILE_BYTES];
    new Random(file).nextBytes(content);
    return content;
  }
}
