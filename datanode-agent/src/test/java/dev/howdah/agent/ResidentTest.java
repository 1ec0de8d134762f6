package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The default kind of DRAM, on the real page cache. */
class ResidentTest extends OnReplicaPages {
  private static final Map<String, String> DEFAULT_KIND = Map.of("howdah.tier.dram.kind", "");

  @BeforeAll
  static void useTheDefault() throws Exception {
    assumeTrue(
        Files.exists(Path.of("/proc/vmstat"))
            && !Files.getFileStore(Path.of("target")).type().equals("tmpfs"));
    restart(DEFAULT_KIND);
  }

  @Override
  int mappingsOfACopy() {
    return 0;
  }

  @Test
  void copyIsTheReplicasPagesAndIsReportedWhenTheKernelTakesThemAndNotReadAgain() throws Exception {
    TestFile file = cluster.write(2 * MIB);
    TestFile kept = cluster.writeAndFill(MIB);
    dropPages(file);
    coordinator.fill(file.blockIds());
    assertThat(isInMemory(file, 0, 2 * MIB)).isTrue();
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
