package dev.howdah.policy.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.policy.ranking.RankingKind;
import dev.howdah.policy.ranking.Read;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

final class SizingSampleTest {
  private static final long GIB = 1L << 30;
  private static final long BLOCK_BYTES = 129 << 20;
  private static final long SMALL_BYTES = 1 << 20;

  private final Sizing sizing =
      new Sizing(() -> RankingKind.LRU.create(Duration.ofMinutes(30)), List.of(), 0);
  private long nowMillis;
  private long nextBlock;

  @Test
  void smallFilesThinItUnaskedAndWholeBlocksWidenItAgain() {
    setCapacity(128 * GIB);
    read(SMALL_BYTES, 20_000, Duration.ofHours(1));
    assertThat(sizing.sampleShare()).isEqualTo(0.125);

    read(SMALL_BYTES, 2000, Duration.ofHours(24));
    assertThat(sizing.sampleShare()).as("while the files are small").isLessThanOrEqualTo(0.25);

    read(BLOCK_BYTES, 2000, Duration.ofHours(24));
    assertThat(sizing.sampleShare()).isOne();
  }

  @Test
  void itFollowsACapacityThatHasShrunkButNotAtOnce() {
    setCapacity(1024 * GIB);
    read(BLOCK_BYTES, 100, Duration.ofHours(1));
    setCapacity(256 * GIB);
    assertThat(sizing.sampleShare()).isEqualTo(0.25);

    read(BLOCK_BYTES, 700, Duration.ofHours(7));
    assertThat(sizing.sampleShare()).isOne();
  }

  @Test
  void wideningThatFailsIsTriedEverLessOften() {
    BlockSample sample = new BlockSample();
    int widenings = 0;
    for (int hour = 0; hour < 24 * 16; hour++) {
      long millis = Duration.ofHours(hour).toMillis();
      sample.noteRead(BLOCK_BYTES, millis);
      boolean changed = sample.review(128 * GIB, sample.bits() == 0, millis);
      widenings += changed && sample.bits() == 0 ? 1 : 0;
    }
    assertThat(widenings).isBetween(4, 6);
  }

  private void setCapacity(long bytes) {
    sizing.setCapacities(Map.of("node", bytes), nowMillis);
  }

  private void read(long bytes, int blocks, Duration time) {
    for (int count = 0; count < blocks; count++) {
      nowMillis += time.toMillis() / blocks;
      if (sizing.samples(++nextBlock)) {
        ServedRead.Server node = new ServedRead.Server("node", false, false);
        ServedRead miss = new ServedRead(node, bytes, nowMillis, 1, 0.25, false, false, 0);
        sizing.access(new Read(nextBlock, bytes, 1, 0.25, 1), 0, miss, nowMillis);
      }
    }
  }
}
