package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.proto.Access;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options.ChecksumOpt;
import org.apache.hadoop.util.DataChecksum;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartialCopyTest extends OnCluster {
  private static final int LENGTH = 9 * MIB + 2777;

  /** Checksums of 1,000 bytes straddle the chunks' edges. */
  @ParameterizedTest
  @CsvSource({"CRC32C,512", "CRC32,1000", "NULL,512"})
  void copyHoldsWhatIsWantedGrowsMovesAndEndsWhole(DataChecksum.Type type, int bytesPerChecksum)
      throws Exception {
    TestFile file =
        cluster.newFile().overwriteAsOneBlock(LENGTH, new ChecksumOpt(type, bytesPerChecksum));
    Access middle = readThrice(file, 4 * MIB - 5000, 10_000);
    assertThat(middle.getWantedBytes()).isEqualTo(2 * MIB);
    assertThat(middle.getChargeBytes()).isLessThan(2 * MIB + 100_000);

    assertThat(coordinator.fillAsPlanned(middle).getPartial()).isTrue();
    assertThat(coordinator.status().getUsedBytes()).isEqualTo(middle.getChargeBytes());
    assertThat(read(file, 3 * MIB + 2000, 2 * MIB - 4000).getTier()).isEqualTo(Tier.TIER_DRAM);
    long hitBytes = coordinator.hitBytes.get();
    assertThat(read(file, 2 * MIB, 4 * MIB).getTier()).as("both").isEqualTo(Tier.TIER_NONE);
    assertThat(coordinator.hitBytes.get() - hitBytes).isEqualTo(2 * MIB);

    Access footer = readThrice(file, LENGTH - 100, 100);
    assertThat(footer.getWantedBytes()).isEqualTo(2 * MIB + 2777);
    long written = coordinator.status().getWrittenBytes();
    assertThat(coordinator.fillAsPlanned(footer).getChargeBytes())
        .isEqualTo(footer.getChargeBytes());
    assertThat(coordinator.status().getWrittenBytes() - written).as("in place").isLessThan(4096);

    coordinator.tier = Tier.TIER_SSD;
    assertThat(coordinator.fillAsPlanned(footer).getChargeBytes())
        .isEqualTo(footer.getChargeBytes());
    assertThat(read(file, LENGTH - 100, 100).getTier()).isEqualTo(Tier.TIER_SSD);
    readAcrossEdges(file);

    Access whole = read(file, 0, LENGTH);
    assertThat(whole.getWantedBytes()).isZero();
    assertThat(coordinator.fillAsPlanned(whole).getPartial()).isFalse();
    assertThat(read(file, 0, LENGTH).getTier()).isEqualTo(Tier.TIER_SSD);
    assertThat(coordinator.removals(file.blockId())).isEmpty();
  }

  @Test
  void planLimitsTheChunksWhichOutliveARestartAndServeASenderThatCopies() throws Exception {
    TestFile file = cluster.newFile().overwriteAsOneBlock(LENGTH, null);
    Access first = readThrice(file, MIB + 4096, 4096);
    assertThat(readThrice(file, 5 * MIB, 4096).getWantedBytes()).isEqualTo(2 * MIB);
    assertThat(coordinator.fillAsPlanned(first).getChargeBytes()).isEqualTo(first.getChargeBytes());

    cluster.restartDataNode(Map.of("dfs.datanode.transferTo.allowed", "false"));
    coordinator.lead(Mode.MODE_ACTIVE);
    Access hit = read(file, MIB, 4096);
    assertThat(hit.getTier()).isEqualTo(Tier.TIER_DRAM);
    assertThat(hit.getWantedBytes()).isEqualTo(MIB);
    readAcrossEdges(file);
    file.verify();
    cluster.restartDataNode(Map.of());
  }

  /** The new bytes on disk would fail the copy's checksums, and the client condemn the replica. */
  @Test
  void clientStartsOverWhenAReplicaIsTruncatedAndRegrownUnderItsRead() throws Exception {
    TestFile file = cluster.newFile().overwriteAsOneBlock(LENGTH, null);
    assertThat(coordinator.fillAsPlanned(readThrice(file, MIB, 4096)).getPartial()).isTrue();
    Configuration site = new Configuration(cluster.hdfs.getConf());
    site.set("dfs.client.context", "unpooled");
    site.setInt("dfs.client.socketcache.capacity", 0); // A grown socket could take the whole block.
    try (FileSystem unpooled = FileSystem.newInstance(cluster.hdfs.getUri(), site);
        FSDataInputStream in = unpooled.open(file.path)) {
      assertThat(in.read()).isNotNegative();
      file.truncate(8 * MIB);
      file.append(LENGTH - 8 * MIB);

      file.verifyRest(in, 1);
    }
  }

  private void readAcrossEdges(TestFile file) throws IOException {
    Random random = new Random(6);
    for (int round = 0; round < 30; round++) {
      int from = Math.max(0, random.nextInt(10) * MIB - random.nextInt(1 << random.nextInt(18)));
      file.verifyRange(from, Math.min(LENGTH - from, 1 + random.nextInt(1 << random.nextInt(22))));
    }
    read(file, 7 * MIB + 512_000, 1); // Those above are then reported.
  }

  private Access readThrice(TestFile file, int from, int count) throws IOException {
    read(file, from, count);
    read(file, from, count);
    return read(file, from, count);
  }

  private Access read(TestFile file, int from, int count) throws IOException {
    return cluster.accessOf(file, from, count);
  }
}
