package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.proto.Access;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.client.HdfsDataInputStream;
import org.apache.hadoop.io.nativeio.NativeIO;
import org.apache.hadoop.io.nativeio.NativeIO.POSIX;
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
  private static final int REFUSALS = 20;

  @TempDir static Path base;

  private static ScriptedCoordinator coordinator;
  private static MiniDFSCluster mini;

  @BeforeAll
  static void start() throws IOException {
    assertThat(NativeIO.isAvailable()).as("libhadoop").isTrue();
    coordinator = new ScriptedCoordinator();
    Configuration site = Cluster.site(coordinator.port(), List.of(base.resolve("dram")));
    POSIX.setCacheManipulator(new POSIX.CacheManipulator());
    site.set("howdah.tier.dram.kind", "auto");
    site.set("howdah.tier.dram.capacity", "4m"); // Within the usual ulimit -l.
    site.set("howdah.tier.ssd.capacity", "8m");
    site.set("howdah.tier.ssd.dirs", base.resolve("ssd").toString());
    site.setInt("howdah.short-circuit.refusals", REFUSALS);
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
  void fileCopyIsServedCheckedOverTheSocketUntilTheClientsRationEnds() throws Exception {
    coordinator.tier = Tier.TIER_SSD;
    TestFile damaged = write("damaged");
    coordinator.fill(damaged.blockIds());
    assertThat(shortCircuitBytes(damaged)).isZero();
    assertThat(coordinator.awaitAccesses(1).get(0).getTier()).isEqualTo(Tier.TIER_SSD);
    try (Stream<Path> files = Files.walk(base.resolve("ssd"))) {
      OnCluster.flipByte(
          files
              .filter(
                  each ->
                      each.toString()
                          .contains("blk_" + coordinator.copies.keySet().iterator().next()))
              .findAny()
              .orElseThrow(),
          MIB / 2);
    }
    assertThat(shortCircuitBytes(damaged)).isZero();
    assertThat(coordinator.awaitRemoval(damaged.blockId())).isEqualTo(Reason.REASON_CORRUPT);
    assertThat(shortCircuitBytes(damaged)).as("short-circuit reads are still on").isEqualTo(MIB);

    TestFile sound = write("sound");
    coordinator.fill(sound.blockIds());
    int refused = 2;
    while (refused <= REFUSALS && shortCircuitBytes(sound) == 0) {
      refused++;
    }
    assertThat(refused).isEqualTo(REFUSALS);
    mini.getDataNodes()
        .get(0)
        .getShortCircuitRegistry()
        .visit(
            (segments, slots) -> {
              assertThat(segments).hasSize(1);
              return true;
            });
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
      MappedByteBuffer pages = file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, MIB);
      boolean resident = pages.isLoaded();
      POSIX.munmap(pages);
      return resident;
    }
  }

  private static long lockedKibibytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmLck:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
