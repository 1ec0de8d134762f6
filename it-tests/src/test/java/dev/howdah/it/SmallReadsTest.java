package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.bench.files.ColumnarTable;
import dev.howdah.bench.files.ColumnarTable.Outcome;
import dev.howdah.bench.files.ColumnarTable.Reader;
import dev.howdah.bench.files.SmallFiles;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small files and single columns, on real daemons with Hadoop's default socket buffers. */
class SmallReadsTest {
  @TempDir private Path folder;

  @Test
  void secondPassOverThousandsOfSmallFilesHits() throws IOException, InterruptedException {
    try (EmbeddedCluster cluster = start()) {
      SmallFiles files = SmallFiles.makeIn(cluster, 6000);

      assertThat(files.hitShareOfSecondPass(/* awaitsFills= */ true)).isGreaterThan(0.95);
    }
  }

  /** The first column takes longer to be wanted, since its reads start at the first byte. */
  @ParameterizedTest
  @CsvSource({"PREAD,0,12", "STREAM,2,8", "SLOW_STREAM,2,8"})
  void columnTakesAtMostThreeTimesItsSizeAndHits(Reader reader, int column, int scans)
      throws IOException, InterruptedException {
    try (EmbeddedCluster cluster = start()) {
      Outcome outcome = new ColumnarTable(cluster, "sales").scan(reader, column, 1, scans);

      assertThat(outcome.room()).isBetween(1.0, 3.0);
      assertThat(outcome.hitShare()).isGreaterThan(0.85);
      assertThat(outcome.counted()).isBetween(0.6, 2.0);
    }
  }

  @Test
  void scanOfAllColumnsThatStopsBeforeTheFooterIsCachedByItsFirstRead()
      throws IOException, InterruptedException {
    try (EmbeddedCluster cluster = start()) {
      Outcome outcome =
          new ColumnarTable(cluster, "sales").scan(Reader.STREAM, 0, ColumnarTable.COLUMNS, 2);

      assertThat(outcome.hitShare()).isEqualTo(1);
    }
  }

  private EmbeddedCluster start() throws IOException {
    return EmbeddedCluster.start(folder, Clusters.STEADY.withWorkers(1).withYarn(false));
  }
}
