package dev.howdah.agent.cache;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.Layout;
import org.junit.jupiter.api.Test;

class HotChunkTrackerTest {
  private static final long MIB = 1 << 20;
  private static final long BLOCK = 128 * MIB;

  private final HotChunkTracker hotChunks = new HotChunkTracker();

  @Test
  void twentiethOfABlockIsWantedAtItsThirdReadAndTakesUnderATenthOfTheRoom() {
    assertThat(read(40 * MIB - 1, BLOCK / 20).isWhole()).isTrue();
    assertThat(read(40 * MIB - 1, BLOCK / 20).isWhole()).isTrue();
    Chunks wanted = read(40 * MIB - 1, BLOCK / 20);
    assertThat(wanted.numbers().stream()).containsExactly(39, 40, 41, 42, 43, 44, 45, 46);
    Layout layout = new Layout(40, BLOCK, BLOCK / 128);
    assertThat(layout.chargeBytes(wanted)).isLessThan(layout.chargeBytes(Chunks.all(BLOCK)) / 10);
  }

  @Test
  void scanInSmallStepsWantsNoPart() {
    for (long offset = 0; offset < BLOCK; offset += 65_536) {
      assertThat(read(offset, 65_536).isWhole()).as("at %d", offset).isTrue();
    }
  }

  @Test
  void overshootOfALineReaderWantsNoPartHoweverOftenTheJobRuns() {
    for (int run = 0; run < 20; run++) {
      assertThat(read(0, 3 * MIB).isWhole()).isTrue();
      if (run % 5 == 4) { // The split's own task runs elsewhere most times.
        assertThat(read(0, BLOCK).isWhole()).isTrue();
      }
    }
  }

  @Test
  void mostOfABlockAtOnceOrInPiecesWantsAllOfItAgain() {
    for (long piece : new long[] {70 * MIB, 10 * MIB}) {
      for (int i = 0; i < 3; i++) {
        read(BLOCK - 100, 100);
      }
      assertThat(hotChunks.wanted(1).stream()).containsExactly(127);
      Chunks wanted = Chunks.none(BLOCK);
      for (long offset = 0; offset < 70 * MIB; offset += piece) {
        wanted = read(offset, piece);
      }
      assertThat(wanted.isWhole()).isTrue();
      assertThat(hotChunks.wanted(1).isEmpty()).isTrue();
    }
  }

  @Test
  void rangeThatIsReadAgainCoversNoMoreOfItsBlock() {
    read(10 * MIB, 40 * MIB);
    read(10 * MIB, 40 * MIB);

    assertThat(read(10 * MIB, 40 * MIB).bytes()).isEqualTo(40 * MIB);
  }

  @Test
  void blockThatIsAdmittedBeforeAnyChunkIsWantedGetsThoseThatWereRead() {
    read(BLOCK - 100, 100);
    assertThat(hotChunks.visited(1, BLOCK).isWhole()).as("after a footer").isTrue();

    read(0, 2 * MIB);

    assertThat(hotChunks.visited(1, BLOCK).numbers().stream()).containsExactly(0, 1, 127);
    assertThat(hotChunks.wanted(1).stream()).containsExactly(0, 1, 127);
  }

  @Test
  void estimatesThatOvershootNowAndThenWantNothingMoreButThreeInARowDo() {
    for (int scan = 0; scan < 100; scan++) {
      long bytes = scan % 3 == 0 ? 2 * MIB : 5 * MIB;
      hotChunks.doubtBeyond(1, MIB + bytes);
      read(MIB, bytes);
    }
    assertThat(hotChunks.wanted(1).stream()).containsExactly(1, 2);

    read(MIB, 5 * MIB);
    read(MIB, 5 * MIB);

    assertThat(read(MIB, 5 * MIB).bytes()).isEqualTo(5 * MIB);
  }

  @Test
  void blocksReadLongestAgoAreForgotten() {
    for (int i = 0; i < 3; i++) {
      read(MIB, 100);
    }
    for (long other = 2; other < HotChunkTracker.MAX_BYTES / 256; other++) {
      hotChunks.afterRead(other, BLOCK, MIB, 100, Chunks.none(BLOCK));
      assertThat(other > 10_000 || !hotChunks.wanted(1).isEmpty()).isTrue();
    }
    assertThat(hotChunks.wanted(1).isEmpty()).isTrue();
  }

  private Chunks read(long offset, long bytes) {
    return hotChunks.afterRead(1, BLOCK, offset, bytes, Chunks.none(BLOCK));
  }
}
