package dev.howdah.sandbox.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StorageTest {
  private static final long EXTENT = 1_000_000;
  private static final long MILLI = 1_000_000;

  /** An extent takes 10 ms and a seek 8. The page cache holds ten extents. */
  private final Storage storage =
      new Storage(new Hardware(100_000_000, Duration.ofMillis(8), EXTENT, 10 * EXTENT));

  private long nowNanos = Long.MAX_VALUE - 15 * MILLI; // The JVM's clock may wrap round.

  @Test
  void oneStreamSeeksOnceAndPaysOnlyForTheBytesOfItsLastExtent() {
    long blockBytes = 2 * EXTENT + EXTENT / 2;

    assertThat(LongStream.range(0, 3).map(index -> readMillis(1, blockBytes, index)))
        .containsExactly(18L, 10L, 5L);
  }

  @Test
  void streamsThatTakeTurnsSeekEveryTime() {
    assertThat(LongStream.range(0, 4).map(turn -> readMillis(turn % 2, 2 * EXTENT, turn / 2)))
        .containsOnly(18L);
  }

  @Test
  void requestsQueueAndAnIdleDiskSavesNothingUp() {
    assertThat(LongStream.range(0, 3).map(block -> storage.read(block, EXTENT, 0, nowNanos)))
        .containsExactly(18 * MILLI, 36 * MILLI, 54 * MILLI);

    nowNanos += 1000 * MILLI;

    assertThat(readMillis(9, EXTENT, 0)).isEqualTo(18);
  }

  @Test
  void secondReaderOfAnExtentOnItsWayWaitsForTheSameRequest() {
    storage.read(1, EXTENT, 0, nowNanos);

    assertThat(storage.read(1, EXTENT, 0, nowNanos + 5 * MILLI)).isEqualTo(13 * MILLI);
  }

  @Test
  void loopThatFitsHitsAndOneThatIsLargerNeverDoes() {
    assertThat(hits(0, 10)).isZero();
    assertThat(hits(0, 10)).isEqualTo(10);

    storage.reset(10 * EXTENT);

    assertThat(hits(0, 11) + hits(0, 11) + hits(0, 11)).isZero();
  }

  @Test
  void scanFlushesWhatWasReadOnceButNotWhatWasReadTwice() {
    hits(0, 6);
    hits(0, 3);
    hits(100, 200);

    assertThat(hits(0, 3)).isEqualTo(3);
    assertThat(hits(3, 6)).isZero();
  }

  @Test
  void activeListKeepsNineTenthsAtMost() {
    hits(0, 10);
    hits(0, 10);
    hits(100, 200);

    assertThat(hits(1, 10)).isEqualTo(9);
    assertThat(hits(0, 1)).isZero();
  }

  @Test
  void lockedMemoryIsTakenFromThePageCache() {
    storage.setLockedBytes(6 * EXTENT);
    hits(0, 5);

    assertThat(hits(1, 5)).isEqualTo(4);
    assertThat(hits(0, 1)).isZero();
  }

  @Test
  void withNoPageCacheEveryReadPaysAndAtTheCeilingNoneDoes() {
    storage.reset(0);
    assertThat(hits(0, 1) + hits(0, 1)).isZero();

    storage.holdEverything();
    assertThat(hits(0, 100)).isEqualTo(100);
  }

  @Test
  void dropTakesOnlyWholeExtents() {
    long blockBytes = 2 * EXTENT + 1;
    LongStream.range(0, 3).forEach(index -> readMillis(1, blockBytes, index));

    storage.drop(1, blockBytes, 1, blockBytes);

    assertThat(
            LongStream.range(0, 3)
                .mapToObj(index -> storage.read(1, blockBytes, index, nowNanos) > 0))
        .containsExactly(false, true, true);
  }

  @Test
  void extentThatIsReadAheadTakesTheDiskAndOutlastsAScan() {
    assertThat(storage.busyNanos(nowNanos)).isZero();
    assertThat(storage.readAhead(1, EXTENT, 0, nowNanos)).isEqualTo(18 * MILLI);
    assertThat(storage.busyNanos(nowNanos)).isEqualTo(18 * MILLI);

    assertThat(hits(100, 130)).isZero();

    assertThat(hits(1, 2)).isOne();
  }

  /** Reads blocks of one extent each, one after another. */
  private long hits(long firstBlock, long endBlock) {
    long hits = 0;
    for (long block = firstBlock; block < endBlock; block++) {
      hits += readMillis(block, EXTENT, 0) == 0 ? 1 : 0;
    }
    return hits;
  }

  private long readMillis(long block, long blockBytes, long index) {
    long waitNanos = storage.read(block, blockBytes, index, nowNanos);
    nowNanos += waitNanos;
    return waitNanos / MILLI;
  }
}
