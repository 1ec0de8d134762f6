package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.proto.Access;
import dev.howdah.proto.Tier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.hadoop.fs.FSDataInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadTest extends OnEveryTier {
  @ParameterizedTest
  @ValueSource(ints = {1, 511, 4096, 70_001, BLOCK_BYTES})
  void missIsReportedAndHitNeverTouchesTheDisk(int bytes) throws Exception {
    TestFile file = cluster.write(bytes);
    file.verify();
    Access miss = coordinator.awaitAccesses(1).get(0);
    assertThat(miss.getTier()).isEqualTo(Tier.TIER_NONE);
    assertThat(miss.getBlockId()).isEqualTo(file.blockId());
    assertThat(miss.getBlockBytes()).isEqualTo(bytes);
    assertThat(miss.getReadBytes()).isEqualTo(bytes);
    assertThat(miss.getClient()).isEqualTo(cluster.hdfs.getClient().getClientName());

    dev.howdah.proto.Copy copy = coordinator.tryFill(file.blockId()).getFilled();
    Path copyFile = cluster.copyFile(file.blockId());
    assertThat(copy.getChargeBytes())
        .isEqualTo(miss.getChargeBytes())
        .isEqualTo((Files.size(copyFile) + 4095) / 4096 * 4096)
        .isEqualTo(coordinator.status().getUsedBytes());

    int opens = cluster.disk.opens.get();
    assertThat(cluster.sourceOf(file)).isEqualTo(tier);
    assertThat(cluster.disk.opens).hasValue(opens);
    assertThat(coordinator.hitBytes).hasValue(bytes);
    assertThat(coordinator.missBytes).hasValue(bytes);
  }

  @Test
  void seededPreadsSeeksAndSkipsReturnTheFilesBytes() throws Exception {
    TestFile file = cluster.writeAndFill(2 * BLOCK_BYTES + 70_001);
    Random random = new Random(1);
    int[] edges = {512, 4096, 65_536, 512 << 10, MIB, BLOCK_BYTES};
    try (FSDataInputStream in = file.open()) {
      for (int round = 0; round < 400; round++) {
        int edge = edges[random.nextInt(edges.length)];
        int near = random.nextInt(file.length() / edge + 1) * edge + random.nextInt(1201) - 600;
        int from = Math.max(0, Math.min(file.length() - 1, near));
        int count = Math.min(file.length() - from, 1 + random.nextInt(1 << random.nextInt(19)));
        byte[] read = new byte[count];
        if (round % 4 > 1) {
          in.readFully(from, read);
        } else {
          if (round % 4 == 0 && from > in.getPos()) {
            in.skipNBytes(from - in.getPos());
          } else {
            in.seek(from);
          }
          in.readFully(read);
        }
        assertThat(Arrays.mismatch(read, file.expected(from, count)))
            .as("round %d: %d bytes from %d", round, count, from)
            .isEqualTo(-1);
      }
    }
    assertThat(coordinator.awaitAccesses(200)).allMatch(access -> access.getTier() == tier);
    assertThat(coordinator.copies).hasSize(3);
  }
}
