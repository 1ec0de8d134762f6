package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.howdah.api.CacheStatus;
import dev.howdah.api.ReadAheadBytes;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.hadoop.HostedCoordinator;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.io.nativeio.NativeIO;
import org.apache.hadoop.ipc.CallerContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real daemons with no tier, on the real page cache. Their volumes are only said to seek. Each test
 * has users of its own, since habits outlast it.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ReadAheadTest {
  private static final int WORKERS = 3;
  private static final int BLOCKS = 4;

  private static EmbeddedCluster cluster;
  private ReadAheadBytes before;

  @BeforeAll
  static void start(@TempDir java.nio.file.Path folder) throws IOException {
    assumeFalse(
        !System.getProperty("os.name").equals("Linux")
            || Files.getFileStore(folder).type().equals("tmpfs"),
        "it needs Linux, and a temporary folder on a disk");
    cluster =
        EmbeddedCluster.start(
            folder,
            ClusterOptions.DEFAULT
                .withWorkers(WORKERS)
                .withDramBytes(0)
                .withYarn(false)
                .withSiteKey("howdah.volumes.seek", "always")
                .withSiteKey("dfs.block.scanner.volume.bytes.per.second", "0"));
  }

  @AfterAll
  static void stop() throws IOException {
    if (cluster != null) {
      cluster.close();
    }
  }

  @BeforeEach
  void usePolicy() throws IOException {
    setPolicy("{ mode: active, exclude: [{ path: '**/*.private' }] }");
    before = cluster.rest().status().readAhead();
  }

  @Test
  void listingLoadsOneReplicaOfEachBlockAndItsReaderIsSentThere() throws Exception {
    FileSystem client = knownReader("etl");
    NumberedFile file = cold("/tables/one/part-0");

    list(client, file);

    until(() -> since().loadedBytes() == file.bytes() && residentReplicas(file) == BLOCKS);
    for (LocatedBlock block : blocksOf(file)) {
      assertThat(isResident(replicaFile(block, 0))).as("the first replica").isTrue();
    }
    assertThat(file.cachedHosts(client)).as("what a user is told is cached").isEmpty();
    file.readAndCheck(client);
    until(() -> since().usedBytes() == file.bytes());
    assertThat(since()).isEqualTo(new ReadAheadBytes(file.bytes(), file.bytes(), 0, 0, 0));
    assertThat(residentReplicas(file)).isEqualTo(BLOCKS);
    assertThat(cluster.rest().status().hitBytes()).isZero();
    assertThat(Caller.administrator(cluster).get("v1/status").number("readAhead.usedBytes"))
        .isPositive();
  }

  @Test
  void callForASplitLoadsItAloneAndTheHookIsToldWhere() throws Exception {
    FileSystem client = client("iceberg");
    NumberedFile lesson = lesson("iceberg");
    client.getFileBlockLocations(lesson.path(), 0, lesson.bytes());
    readAndAwait(client, lesson);
    NumberedFile file = cold("/tables/two/data");

    client.getFileBlockLocations(file.path(), NumberedFile.BLOCK_BYTES, NumberedFile.BLOCK_BYTES);

    until(() -> since().loadedBytes() == NumberedFile.BLOCK_BYTES && residentReplicas(file) == 1);
    CallerContext.setCurrent(new CallerContext.Builder("howdah_hook_job_1_0001").build());
    try {
      BlockLocation[] blocks = client.listLocatedStatus(file.path()).next().getBlockLocations();
      assertThat(Stream.of(blocks).map(block -> block.getCachedHosts().length))
          .containsExactly(0, 1, 0, 0);
    } finally {
      CallerContext.setCurrent(null);
    }
    readAndAwait(client, file);
  }

  @Test
  void fileThatTheCallerMayNotReadOrThatIsExcludedIsNotLoaded() throws Exception {
    FileSystem client = knownReader("mallory");
    NumberedFile secret = cold("/tables/three/a-secret");
    cluster.fileSystem().setPermission(secret.path(), new FsPermission("640"));
    NumberedFile excluded = cold("/tables/three/b.private");
    NumberedFile open = cold("/tables/three/c-open");

    list(client, open);

    until(() -> since().loadedBytes() >= open.bytes() && residentReplicas(open) == BLOCKS);
    readAndAwait(client, open);
    assertThat(residentReplicas(secret) + residentReplicas(excluded)).isZero();
  }

  @Test
  void observeLoadsNothingAndWhatWasLoadedAndNeverReadIsWasted() throws Exception {
    FileSystem client = knownReader("quitter");
    NumberedFile abandoned = cold("/tables/four/part-0");
    list(client, abandoned);
    until(() -> since().loadedBytes() == abandoned.bytes());

    setPolicy("mode: observe");

    until(() -> since().wastedBytes() == abandoned.bytes());
    NumberedFile file = cold("/tables/five/part-0");
    list(client, file);
    readAndAwait(client, cold("/tables/six/barrier"));
    assertThat(residentReplicas(file)).isZero();
  }

  @Test
  void pagesThatAreEvictedBeforeTheirReadAreNotCountedAsUsed() throws Exception {
    FileSystem client = knownReader("latecomer");
    NumberedFile file = cold("/tables/seven/part-0");
    list(client, file);
    until(() -> since().loadedBytes() == file.bytes() && residentReplicas(file) == BLOCKS);
    dropPages(file);

    file.readAndCheck(client);

    until(() -> since().wastedBytes() == file.bytes());
    assertThat(since().usedBytes()).isZero();
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void readsGoOnWhileTheCoordinatorIsFrozenAndAfterTheLoadersNodeHasRestarted() throws Exception {
    FileSystem client = knownReader("steady");
    NumberedFile file = cold("/tables/eight/part-0");
    list(client, file);
    until(() -> since().loadedBytes() == file.bytes());

    try (Closeable unused = new HostedCoordinator(cluster.nameNode()).freeze()) {
      NumberedFile other = cold("/tables/nine/part-0");
      list(client, other);
      other.readAndCheck(client);
    }
    cluster.restartDataNode(0);

    file.readAndCheck(client);
  }

  /** A user who has been seen to read all that it lists. */
  private FileSystem knownReader(String user) throws Exception {
    FileSystem client = client(user);
    NumberedFile lesson = lesson(user);
    list(client, lesson);
    readAndAwait(client, lesson);
    return client;
  }

  /**
   * It has one replica, so that a reader who comes at once cannot pass by the one that is loaded.
   */
  private static NumberedFile lesson(String user) throws IOException {
    Configuration site = new Configuration(cluster.configuration());
    site.setInt("dfs.replication", 1);
    try (FileSystem writer = FileSystem.newInstance(cluster.hdfsUri(), site)) {
      return new NumberedFile("/lessons/" + user + "/part-0", 1, 4 * BLOCKS).writeTo(writer);
    }
  }

  private void readAndAwait(FileSystem client, NumberedFile file) throws Exception {
    long readBytes = cluster.rest().status().readBytes();
    file.readAndCheck(client);
    until(() -> cluster.rest().status().readBytes() >= readBytes + file.bytes());
    before = cluster.rest().status().readAhead();
  }

  private static void setPolicy(String policy) throws IOException {
    cluster.rest().putPolicy(policy);
    until(
        () -> {
          CacheStatus status = cluster.rest().status();
          return policy.contains(status.mode())
              && status.nodes().stream().mapToInt(CacheStatus.Node::seekingVolumes).sum()
                  == WORKERS;
        });
  }

  private ReadAheadBytes since() throws IOException {
    ReadAheadBytes now = cluster.rest().status().readAhead();
    return new ReadAheadBytes(
        now.loadedBytes() - before.loadedBytes(),
        now.usedBytes() - before.usedBytes(),
        now.lateBytes() - before.lateBytes(),
        now.wastedBytes() - before.wastedBytes(),
        now.unseenBytes() - before.unseenBytes());
  }

  private static FileSystem client(String user) throws IOException, InterruptedException {
    return FileSystem.newInstance(cluster.hdfsUri(), cluster.configuration(), user);
  }

  private static void list(FileSystem client, NumberedFile file) throws IOException {
    assertThat(client.listLocatedStatus(file.path().getParent()).hasNext()).isTrue();
  }

  /** Written by a user of its own, so that it is not kept as fresh output. */
  private static NumberedFile cold(String name) throws Exception {
    Path folder = new Path(name).getParent();
    cluster.fileSystem().mkdirs(folder);
    cluster.fileSystem().setPermission(folder, new FsPermission("777"));
    try (FileSystem writer = client("writer" + name.replace('/', '-'))) {
      NumberedFile file = new NumberedFile(name, 1, BLOCKS).writeTo(writer);
      dropPages(file);
      return file;
    }
  }

  private static void dropPages(NumberedFile file) throws Exception {
    // A file is closed as soon as one replica of each block has been reported.
    until(() -> replicaFiles(file).size() == WORKERS * file.blocks());
    for (java.nio.file.Path replica : replicaFiles(file)) {
      until(
          () -> {
            try (FileChannel channel = FileChannel.open(replica)) {
              channel.force(false);
            }
            ProcessBuilder dd =
                new ProcessBuilder("dd", "if=" + replica, "iflag=nocache", "count=0");
            return dd.start().waitFor() == 0 && !isResident(replica);
          });
    }
  }

  private static int residentReplicas(NumberedFile file) throws IOException {
    int resident = 0;
    for (java.nio.file.Path replica : replicaFiles(file)) {
      resident += isResident(replica) ? 1 : 0;
    }
    return resident;
  }

  private static boolean isResident(java.nio.file.Path replica) throws IOException {
    try (FileChannel channel = FileChannel.open(replica)) {
      var mapping = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
      boolean loaded = mapping.isLoaded();
      NativeIO.POSIX.munmap(mapping);
      return loaded;
    }
  }

  /** Past the lens, to which a call for locations would be an announcement. */
  private static List<java.nio.file.Path> replicaFiles(NumberedFile file) throws IOException {
    List<java.nio.file.Path> files = new ArrayList<>();
    for (LocatedBlock block :
        cluster
            .nameNode()
            .getRpcServer()
            .getBlockLocations(file.name(), 0, file.bytes())
            .getLocatedBlocks()) {
      for (int replica = 0; replica < block.getLocations().length; replica++) {
        files.add(replicaFile(block, replica));
      }
    }
    return files;
  }

  private static List<LocatedBlock> blocksOf(NumberedFile file) throws IOException {
    return cluster.fileSystem().getClient().getLocatedBlocks(file.name(), 0).getLocatedBlocks();
  }

  private static java.nio.file.Path replicaFile(LocatedBlock block, int replica)
      throws IOException {
    int worker = cluster.hosts().indexOf(block.getLocations()[replica].getHostName());
    return java.nio.file.Path.of(
        cluster
            .dataNode(worker)
            .getFSDataset()
            .getBlockLocalPathInfo(block.getBlock())
            .getBlockPath());
  }

  private static void until(Callable<Boolean> condition) {
    await().atMost(Readers.TIMEOUT).until(condition);
  }
}
