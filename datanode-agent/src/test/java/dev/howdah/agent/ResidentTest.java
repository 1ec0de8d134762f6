package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.proto.Access;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The default kind of DRAM, on the real page cache. */
class ResidentTest extends OnCluster {
  private static final Map<String, String> DEFAULT_KIND = Map.of("howdah.tier.dram.kind", "");

  @BeforeAll
  static void useTheDefault() throws Exception {
    assumeTrue(
        Files.exists(Path.of("/proc/vmstat"))
            && !Files.getFileStore(Path.of("target")).type().equals("tmpfs"));
    restart(DEFAULT_KIND);
  }

  @AfterAll
  static void copy() throws Exception {
    restart(Map.of());
  }

  @Test
  void copyIsTheReplicasPagesAndIsReportedWhenTheKernelTakesThemAndNotReadAgain() throws Exception {
    TestFile file = cluster.write(2 * MIB);
    TestFile kept = cluster.writeAndFill(MIB);
    dropPages(file);
    coordinator.fill(file.blockIds());
    assertThat(isInMemory(file, 0, 2 * MIB)).isTrue();
    assertThat(Files.size(cluster.copyFile(file.blockId()))).as("an index").isLessThan(200);
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_DRAM);

    dropPages(file);
    assertThat(coordinator.awaitRemoval(file.blockId())).isEqualTo(Reason.REASON_RECLAIMED);
    assertThat(isInMemory(file, 0, 4096)).isFalse();
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_NONE);
    assertThat(cluster.sourceOf(kept)).isEqualTo(Tier.TIER_DRAM);
  }

  @Test
  void moveUpFromAFileLoadsThePages() throws Exception {
    coordinator.tier = Tier.TIER_SSD;
    TestFile file = cluster.writeAndFill(2 * MIB);
    dropPages(file);

    coordinator.tier = Tier.TIER_DRAM;
    coordinator.fill(file.blockIds());
    assertThat(isInMemory(file, 0, 2 * MIB)).isTrue();
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_DRAM);
  }

  @Test
  void onlyWantedChunksCountAsHits() throws Exception {
    TestFile file = cluster.newFile().overwriteAsOneBlock(6 * MIB, null);
    cluster.accessOf(file, 2 * MIB, 4096);
    cluster.accessOf(file, 2 * MIB, 4096);
    Access third = cluster.accessOf(file, 2 * MIB, 4096);

    assertThat(coordinator.fillAsPlanned(third).getPartial()).isTrue();
    assertThat(cluster.accessOf(file, 2 * MIB, MIB).getTier()).isEqualTo(Tier.TIER_DRAM);
    assertThat(cluster.accessOf(file, 2 * MIB, MIB + 512).getTier()).isEqualTo(Tier.TIER_NONE);
  }

  @Test
  void copiesOfItsOwnAndOfAnotherKindOutliveARestart() throws Exception {
    restart(Map.of());
    TestFile copied = cluster.writeAndFill(MIB);
    restart(DEFAULT_KIND);
    TestFile resident = cluster.writeAndFill(MIB);
    restart(DEFAULT_KIND);

    assertThat(Files.size(cluster.copyFile(copied.blockId()))).isGreaterThan(MIB);
    assertThat(cluster.sourceOf(copied)).isEqualTo(Tier.TIER_DRAM);
    assertThat(cluster.sourceOf(resident)).isEqualTo(Tier.TIER_DRAM);
  }

  @ParameterizedTest
  @EnumSource
  void changeOfTheFileEndsTheCopy(ChangedReplicaTest.Edit edit) throws Exception {
    TestFile file = cluster.writeAndFill(MIB + 100);
    long blockId = file.blockId();

    edit.applyTo(file);
    assertThat(coordinator.awaitRemoval(blockId)).isEqualTo(Reason.REASON_STALE);
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_NONE);
  }

  private static void restart(Map<String, String> keys) throws Exception {
    Cluster.shared().restartDataNode(keys);
    Cluster.shared().coordinator.lead(Mode.MODE_ACTIVE);
  }

  private Path replicaOf(TestFile file) throws IOException {
    return Path.of(cluster.replica(file.block()).getBlockURI());
  }

  private boolean isInMemory(TestFile file, long from, long to) throws IOException {
    try (FileChannel replica = FileChannel.open(replicaOf(file))) {
      return PageCache.holds(replica, from, to);
    }
  }

  private void dropPages(TestFile file) throws IOException {
    Path replica = replicaOf(file);
    try (FileChannel channel = FileChannel.open(replica)) {
      channel.force(false); // The kernel drops no dirty page.
    }
    ProcessBuilder drop = new ProcessBuilder("dd", "if=" + replica, "iflag=nocache", "count=0");
    Waiting.until(
        "the pages to go", () -> drop.start().waitFor() == 0 && !isInMemory(file, 0, 4096));
  }
}
