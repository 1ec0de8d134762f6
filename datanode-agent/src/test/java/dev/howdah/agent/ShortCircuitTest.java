package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import dev.howdah.proto.Access;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.ReadOption;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.io.nativeio.NativeIO;
import org.apache.hadoop.io.nativeio.NativeIO.POSIX;
import org.apache.hadoop.metrics2.impl.MetricsCollectorImpl;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.net.unix.DomainSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Real short-circuit reads and a real {@code mlock}. The profile {@code libhadoop} runs it. */
@EnabledIfSystemProperty(named = "howdah.test.libhadoop", matches = "true")
class ShortCircuitTest {
  private static final int MIB = Cluster.MIB;

  @TempDir static Path base;

  private static ScriptedCoordinator coordinator;
  private static MiniDFSCluster mini;

  @BeforeAll
  static void start() throws IOException {
    assertThat(NativeIO.isAvailable()).as("libhadoop").isTrue();
    coordinator = new ScriptedCoordinator();
    Configuration site = Cluster.site(coordinator.port(), List.of(base.resolve("dram")));
    POSIX.setCacheManipulator(new POSIX.CacheManipulator());
    site.set("howdah.tier.dram.kind", "locked");
    site.set("howdah.tier.dram.capacity", "4m"); // Within the usual ulimit -l.
    site.set("howdah.tier.ssd.capacity", "8m");
    site.set("howdah.tier.ssd.dirs", base.resolve("ssd").toString());
    DomainSocket.disableBindPathValidation();
    site.set("dfs.domain.socket.path", base.resolve("socket").toString());
    site.setBoolean("dfs.client.read.shortcircuit", true);
    site.setInt("dfs.client.read.shortcircuit.streams.cache.size", 0);
    mini = new MiniDFSCluster.Builder(site, new File("target", "short-circuit")).build();
    coordinator.pool = mini.getNamesystem().getBlockPoolId();
    coordinator.lead(Mode.MODE_ACTIVE);
  }

  @AfterAll
  static void stop() {
    mini.shutdown();
    coordinator.close();
  }

  @AfterEach
  void audit() {
    assertThat(mini.getNamesystem().getCorruptReplicaBlocks()).isZero();
    coordinator.evict(List.copyOf(coordinator.copies.keySet()));
    coordinator.forgetHistory();
    coordinator.tier = Tier.TIER_DRAM;
  }

  @Test
  void localReaderIsCountedApartFromMeasuredBytesAndHitsALockedBlock() throws Exception {
    TestFile missed = write("missed");
    TestFile locked = write("locked");
    coordinator.fill(locked.blockIds());
    assertThat(shortCircuitBytes(missed)).isEqualTo(MIB);
    coordinator.awaitAccesses(1);
    assertThat(shortCircuitBytes(locked)).isEqualTo(MIB);

    List<Access> accesses = coordinator.awaitAccesses(2);
    assertThat(accesses)
        .extracting(Access::getTier)
        .containsExactly(Tier.TIER_NONE, Tier.TIER_DRAM);
    assertThat(accesses).allMatch(each -> each.getShortCircuit() && each.getReadBytes() == MIB);
    assertThat(accesses.get(0).getClient())
        .isEqualTo(mini.getFileSystem().getClient().getClientName());
    assertThat(coordinator.hitBytes.get() + coordinator.missBytes.get()).isZero();
  }

  @Test
  void lockedBlockStaysResidentWhenTheKernelIsToldToDropIt() throws Exception {
    TestFile file = write("resident");
    File replica = mini.getBlockFile(0, file.block());
    Waiting.until("earlier locks to end", () -> lockedKibibytes() == 0);
    coordinator.fill(file.blockIds());
    assertThat(lockedKibibytes()).isBetween(1024L, 1040L);
    assertThat(isResidentAfterDrop(replica)).isTrue();

    coordinator.evict(file.blockIds());
    Waiting.until("the pages to go", () -> !isResidentAfterDrop(replica));
    assertThat(lockedKibibytes()).isZero();
  }

  @Test
  void zeroCopyReaderOfABlockWithAFileCopyIsServedAsOnStockAndDoesNotKeepTheCopy()
      throws Exception {
    coordinator.tier = Tier.TIER_SSD;
    TestFile file = write("zero-copy");
    TestFile next = write("next");
    coordinator.fill(file.blockIds());
    try (FSDataInputStream in = file.open()) {
      ByteBuffer mapped = in.read(null, 4096, EnumSet.of(ReadOption.SKIP_CHECKSUMS));
      assertThat(mapped).isEqualTo(ByteBuffer.wrap(file.expected(0, 4096)));
      in.releaseBuffer(mapped);
    }
    assertThat(shortCircuitBytes(file)).isEqualTo(MIB);
    assertThat(shortCircuitBytes(next)).isEqualTo(MIB);

    assertThat(coordinator.awaitAccesses(1))
        .extracting(Access::getBlockId)
        .containsExactly(next.blockId());
    coordinator.resync();
    assertThat(coordinator.copies.get(file.blockId()).getRecentReads()).isLessThanOrEqualTo(1);
  }

  @Test
  void fillLeavesThePagesOfAReplicaThatALocalClientIsReading() throws Exception {
    coordinator.tier = Tier.TIER_SSD;
    TestFile file = write("held");
    try (RandomAccessFile replica = new RandomAccessFile(mini.getBlockFile(0, file.block()), "r");
        FSDataInputStream in = file.open()) {
      replica.getFD().sync(); // The kernel drops no dirty page.
      assertThat(in.read()).isNotNegative();
      coordinator.awaitAccesses(1);
      coordinator.fill(file.blockIds());
      assertThat(isResident(replica)).isTrue();
    }
  }

  /** The sender gives its stream's descriptor to the kernel, and fails the read on an error. */
  @Test
  void remoteReaderThatDropsPagesBehindItOutlivesItsCopy() throws Exception {
    coordinator.tier = Tier.TIER_SSD;
    TestFile file = new TestFile(mini.getFileSystem(), "remote").overwrite(3 * MIB);
    coordinator.fill(file.blockIds());
    Configuration site = new Configuration(mini.getFileSystem().getConf());
    site.set("dfs.client.context", "remote");
    site.setBoolean("dfs.client.read.shortcircuit", false);
    site.setBoolean("dfs.client.cache.drop.behind.reads", true);
    try (FileSystem remote = FileSystem.newInstance(mini.getURI(), site);
        FSDataInputStream in = remote.open(file.path)) {
      assertThat(in.read()).isNotNegative();
      coordinator.evict(file.blockIds());
      Waiting.until("the room", () -> coordinator.status().getUsedBytes() == 0);
      file.verifyRest(in, 1);
    }
    assertThat(coordinator.awaitAccesses(1).get(0).getReadBytes()).isEqualTo(3 * MIB);
  }

  /** Here, since this class runs on a Hadoop that sends empty reports. */
  @Test
  void dataNodeSendsOneCacheReportUnlessItHoldsPins() throws Exception {
    DistributedFileSystem hdfs = mini.getFileSystem();
    Waiting.until("the first report", () -> counted("CacheReportsNumOps") == 1);
    awaitHeartbeats();
    assertThat(counted("CacheReportsNumOps")).isOne();
    assertThat(hdfs.getDataNodeStats()[0].getCacheCapacity()).isGreaterThan(MIB);

    TestFile file = write("pinned");
    hdfs.addCachePool(new CachePoolInfo("pins"));
    hdfs.addCacheDirective(
        new CacheDirectiveInfo.Builder().setPool("pins").setPath(file.path).build());
    Waiting.until("the pin", () -> file.blocks().get(0).getCachedLocations().length == 1);
    hdfs.removeCachePool("pins");
    Waiting.until("its end", () -> file.blocks().get(0).getCachedLocations().length == 0);
    Waiting.until(
        "the reports' end",
        () -> {
          long reports = counted("CacheReportsNumOps");
          awaitHeartbeats();
          return counted("CacheReportsNumOps") == reports;
        });
  }

  /** They are further apart than cache reports. */
  private static void awaitHeartbeats() {
    long before = counted("HeartbeatsNumOps");
    Waiting.until("heartbeats", () -> counted("HeartbeatsNumOps") >= before + 2);
  }

  private static long counted(String name) {
    MetricsCollectorImpl collector = new MetricsCollectorImpl();
    DefaultMetricsSystem.instance()
        .getSource(mini.getDataNodes().get(0).getMetrics().name())
        .getMetrics(collector, true);
    return Streams.stream(collector.getRecords().get(0).metrics())
        .filter(metric -> metric.name().equals(name))
        .mapToLong(metric -> metric.value().longValue())
        .sum();
  }

  private static TestFile write(String name) throws IOException {
    return new TestFile(mini.getFileSystem(), name).overwrite(MIB);
  }

  private static long shortCircuitBytes(TestFile file) throws IOException {
    try (FSDataInputStream in = file.open()) {
      file.verifyRest(in, 0);
      return ((HdfsDataInputStream) in).getReadStatistics().getTotalShortCircuitBytesRead();
    }
  }

  private static boolean isResidentAfterDrop(File replica) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(replica, "r")) {
      file.getFD().sync();
      POSIX
          .getCacheManipulator()
          .posixFadviseIfPossible("replica", file.getFD(), 0, 0, POSIX.POSIX_FADV_DONTNEED);
      return isResident(file);
    }
  }

  private static boolean isResident(RandomAccessFile file) throws IOException {
    MappedByteBuffer pages = file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, MIB);
    boolean resident = pages.isLoaded();
    POSIX.munmap(pages);
    return resident;
  }

  private static long lockedKibibytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmLck:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
