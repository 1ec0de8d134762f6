package dev.howdah.bench.mix;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.sandbox.model.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ModelledReadAheadTest {
  private static final int BLOCKS = 6;
  private static final long BLOCK = 1;

  private final Storage storage =
      new Storage(Scale.HARDWARE.withPageCacheBytes((long) BLOCKS * Scale.BLOCK_BYTES));

  @Test
  void listedBlockIsInMemoryWhenItsReaderComesLater() throws Exception {
    assertThat(waitSecondsOfReaderAt(10, BLOCKS, /* cached= */ false)).isZero();
  }

  @Test
  void loadCostsWhatAReadDoes() throws Exception {
    assertThat(waitSecondsOfReaderAt(1, BLOCKS, /* cached= */ false)).isBetween(3.3, 3.4);
  }

  @Test
  void blockThatATierHoldsIsNotLoaded() throws Exception {
    assertThat(waitSecondsOfReaderAt(10, BLOCKS, /* cached= */ true)).isBetween(4.3, 4.4);
  }

  @Test
  void nothingIsLoadedWithoutRoom() throws Exception {
    assertThat(waitSecondsOfReaderAt(10, 0, /* cached= */ false)).isBetween(4.3, 4.4);
  }

  private double waitSecondsOfReaderAt(int second, int pageCacheBlocks, boolean cached)
      throws IOException, InterruptedException {
    try (Timeline timeline = new Timeline(1_000)) {
      var readAhead = new ModelledReadAhead(Map.of("worker", storage), pageCacheBlocks, timeline);
      readAhead.noteCached(BLOCK, cached);
      readAhead.announce("job_1", "/table", Map.of(BLOCK, List.of("worker")));
      AtomicBoolean due = new AtomicBoolean();
      timeline.at(Scale.nanos(second), () -> due.set(true));
      timeline.runUntil(due::get);
      return Scale.seconds(storage.read(BLOCK, Scale.BLOCK_BYTES, 0, timeline.nowNanos()));
    }
  }
}
