package dev.howdah.replay.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.policy.Policy;
import dev.howdah.replay.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class BaselinesTest {
  @TempDir Path folder;
  private final TraceWriter writer = new TraceWriter();
  private int second;

  /** The reference string of the textbooks, on which Belady may also leave a block out. */
  @ParameterizedTest
  @CsvSource({"lru, 8", "belady, 12"})
  void getsTheKnownNumberOfHits(String ranking, int hits) throws IOException {
    "70120304230321201701".chars().forEach(file -> read(file, 1));
    try (Trace trace = writer.read(folder)) {
      assertThat(simulator(trace).run(ranking, 3).hitShare()).isEqualTo(hits / 20.0);
    }
  }

  @ParameterizedTest
  @CsvSource({"lru, false", "arc, true", "s3fifo, true", "wtinylfu, true"})
  void onlyLruLosesItsHotBlocksToAScan(String ranking, boolean kept) throws IOException {
    for (int read = 0; read < 200; read++) {
      read(read % 50, 1);
    }
    for (int file = 1000; file < 1250; file++) {
      read(file, 1);
    }
    for (int file = 0; file < 50; file++) {
      read(file, 1);
    }
    try (Trace trace = writer.read(folder)) {
      assertThat(simulator(trace).run(ranking, 100).hitShare()).isEqualTo(kept ? 0.4 : 0.3);
    }
  }

  @Test
  void noneBeatsBeladyAndAllHitEveryRepeatOnceEverythingFits() throws IOException {
    IntSupplier files = Workload.zipf(new Random(1), 300, 0.7);
    for (int read = 0; read < 5000; read++) {
      read(files.getAsInt(), 10);
    }
    try (Trace trace = writer.read(folder)) {
      Simulator simulator = simulator(trace);
      for (String ranking : Simulator.RANKINGS) {
        for (long bytes : new long[] {9, 10, 35, 1000}) {
          assertThat(simulator.run(ranking, bytes).hitShare())
              .as("%s at %d", ranking, bytes)
              .isLessThanOrEqualTo(simulator.run("belady", bytes).hitShare());
        }
        assertThat(simulator.run(ranking, 3000).hitShare())
            .as(ranking)
            .isEqualTo(simulator.run("belady", 3000).hitShare())
            .isGreaterThanOrEqualTo(0.94);
      }
    }
  }

  private void read(int file, long bytes) {
    writer.read(second++, "file" + file, bytes, Workload.PUBLISHED.get(0));
  }

  private static Simulator simulator(Trace trace) {
    return new Simulator(
        trace,
        new Simulator.Tuning(Policy.DEFAULT.window(), List.of(), 10_000, false),
        null,
        progress -> {});
  }
}
