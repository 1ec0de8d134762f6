package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.proto.Access;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is true of every kind of DRAM whose copies are the replicas' own pages. */
abstract class OnReplicaPages extends OnCluster {
  static final Path MAPS = Path.of("/proc/self/maps");

  /** The mappings that the DataNode keeps of a whole copy. */
  abstract int mappingsOfACopy();

  @AfterAll
  static void copyAgain() throws Exception {
    restart(Map.of());
  }

  @Test
  void onlyWantedChunksAreHitsAndATruncationEndsThem() throws Exception {
    TestFile file = cluster.newFile().overwriteAsOneBlock(6 * MIB, null);
    cluster.accessOf(file, 2 * MIB, 4096);
    cluster.accessOf(file, 2 * MIB, 4096);
    Access third = cluster.accessOf(file, 2 * MIB, 4096);
    assertThat(coordinator.fillAsPlanned(third).getPartial()).isTrue();
    assertThat(cluster.accessOf(file, 2 * MIB, MIB).getTier()).isEqualTo(Tier.TIER_DRAM);
    assertThat(cluster.accessOf(file, 2 * MIB, MIB + 512).getTier()).isEqualTo(Tier.TIER_NONE);

    file.truncate(MIB);
    assertThat(coordinator.awaitRemoval(file.blockId())).isEqualTo(Reason.REASON_STALE);
    awaitNoMappingOf(file.blockId());
    file.verify();
  }

  @ParameterizedTest
  @EnumSource
  void copyIsAHeaderUntilAChangeOfTheFileEndsIt(ChangedReplicaTest.Edit edit) throws Exception {
    TestFile file = cluster.writeAndFill(MIB + 100);
    long blockId = file.blockId();
    assertThat(Files.size(cluster.copyFile(blockId))).isLessThan(200);
    Waiting.until("the mappings", () -> mappingsOf(blockId) == mappingsOfACopy());
    edit.applyTo(file);

    assertThat(coordinator.awaitRemoval(blockId)).isEqualTo(Reason.REASON_STALE);
    awaitNoMappingOf(blockId);
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_NONE);
    coordinator.fill(file.blockIds());
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_DRAM);
  }

  static void restart(Map<String, String> keys) throws Exception {
    Cluster.shared().restartDataNode(keys);
    Cluster.shared().coordinator.lead(Mode.MODE_ACTIVE);
  }

  static void awaitNoMappingOf(long blockId) {
    Waiting.until("the unmapping", () -> mappingsOf(blockId) == 0);
  }

  static long mappingsOf(long blockId) throws IOException {
    String name = ".*/finalized/.*/blk_" + blockId + "(_.*| .*)?";
    return Files.readAllLines(MAPS).stream()
        .filter(line -> line.contains("/target/cluster/") && line.matches(name))
        .count();
  }
}
