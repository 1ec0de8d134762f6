package dev.howdah.agent.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.format.Chunks;
import java.util.BitSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AbandonedReadTest {
  private static final long KIB = 1 << 10;
  private static final long BLOCK_BYTES = 20_000 * KIB;

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a long read loses the send buffer,               15000, 2700, 0, 12300",
    "a short read keeps most of its bytes,             3000, 2700, 0,  1800",
    "a socket with no known buffer loses nothing,      3000,    0, 0,  3000",
    "a block that was sent whole may have been read,  20000, 2700, 0, 20000",
    "buffers explain a little beyond the copy,         6500, 2700, 3,  3072",
    "buffers do not explain a second column,           7000, 2700, 3,  4300",
    "a small copy does not hide a much longer read,    4000, 2700, 1,  2400"
  })
  void countsWhatTheClientIsLikelyToHaveTaken(
      String name, long sentKib, long bufferKib, int heldChunks, long takenKib) {
    BitSet held = new BitSet();
    held.set(0, heldChunks);

    long takenBytes =
        AbandonedRead.takenBytes(
            BLOCK_BYTES, 0, sentKib * KIB, bufferKib * KIB, Chunks.of(BLOCK_BYTES, held));

    assertThat(takenBytes).isEqualTo(takenKib * KIB);
  }
}
