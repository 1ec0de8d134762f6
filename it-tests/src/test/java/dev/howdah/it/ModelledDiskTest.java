package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.model.Clock;
import dev.howdah.sandbox.model.Hardware;
import dev.howdah.sandbox.model.hadoop.ModelledDisks;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The model under a real DataNode, on a clock that only the model's waits move. */
class ModelledDiskTest {
  private static final Path FILE = new Path("/file");
  private static final int MIB = 1 << 20;
  private static final Hardware HARDWARE =
      new Hardware(MIB, Duration.ofMillis(8), MIB / 8, 2 * MIB);
  private static final long SEEK_AND_ONE_MIB_MILLIS = 1008;

  private final AtomicLong modelledNanos = new AtomicLong();
  private final byte[] bytes = new byte[MIB];

  @TempDir java.nio.file.Path folder;

  @Test
  void stockPaysForTheFirstReadAndFindsTheSecondInThePageCache() throws IOException {
    try (EmbeddedCluster cluster = start(false)) {
      assertThat(readMillis(cluster)).isEqualTo(SEEK_AND_ONE_MIB_MILLIS);
      assertThat(readMillis(cluster)).isZero();
    }
  }

  @Test
  void fillComesFromThePageCacheAndLeavesNothingThere() throws IOException {
    try (EmbeddedCluster cluster = start(true)) {
      assertThat(readMillis(cluster)).isEqualTo(SEEK_AND_ONE_MIB_MILLIS);
      await().atMost(Duration.ofMinutes(1)).until(() -> cluster.rest().status().copies() == 1);

      assertThat(readMillis(cluster)).isZero();
      assertThat(modelledNanos).hasValue(SEEK_AND_ONE_MIB_MILLIS * 1_000_000);

      cluster.rest().putPolicy("mode: disabled");
      await().atMost(Duration.ofMinutes(1)).until(() -> cluster.rest().status().usedBytes() == 0);
      assertThat(readMillis(cluster)).isEqualTo(SEEK_AND_ONE_MIB_MILLIS);
    }
  }

  private EmbeddedCluster start(boolean howdah) throws IOException {
    ClusterOptions options =
        ClusterOptions.DEFAULT.withWorkers(1).withYarn(false).withHowdah(howdah);
    EmbeddedCluster cluster = EmbeddedCluster.start(folder, HARDWARE.applyTo(options));
    Clock clock =
        new Clock() {
          @Override
          public long nowNanos() {
            return modelledNanos.get();
          }

          @Override
          public void sleepUntil(long nanos) {
            modelledNanos.accumulateAndGet(nanos, Math::max);
          }
        };
    ModelledDisks.of(cluster.dataNode(0)).attach(clock, (blockId, fromDisk) -> {});
    new Random(1).nextBytes(bytes);
    try (var out = cluster.fileSystem().create(FILE)) {
      out.write(bytes);
    }
    return cluster;
  }

  private long readMillis(EmbeddedCluster cluster) throws IOException {
    long before = modelledNanos.get();
    try (var in = cluster.fileSystem().open(FILE)) {
      assertThat(in.readAllBytes()).isEqualTo(bytes);
    }
    return (modelledNanos.get() - before) / 1_000_000;
  }
}
