package dev.howdah.namenode.locations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.namenode.locations.HotBlockDetector.Demand;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HotBlockDetectorTest {
  private final HotBlockDetector hotBlocks = new HotBlockDetector();

  @Test
  void manyHostsInQuickSuccessionAreACrowdUntilTheyStop() {
    assertThat(
            IntStream.range(0, 500)
                .filter(host -> hotBlocks.join(7, 1, "host" + host, host) != Demand.CROWD))
        .hasSize(HotBlockDetector.MAX_READERS);
    assertThat(hotBlocks.join(8, 1, "host1", 500)).isEqualTo(Demand.USUAL);
    assertThat(hotBlocks.join(7, 1, "host1", 500 + HotBlockDetector.GAP_MILLIS))
        .isEqualTo(Demand.USUAL);
  }

  @Test
  void tasksOfOneLargeFileAreNoCrowdThoughAllOpenItsStart() {
    assertThat(
            IntStream.range(0, 128)
                .mapToObj(host -> hotBlocks.join(7, 1.0 / 64, "host" + host, host)))
        .containsOnly(Demand.USUAL);
    assertThat(IntStream.range(0, 5).mapToObj(host -> hotBlocks.join(8, 1, "host" + host, host)))
        .endsWith(Demand.USUAL, Demand.POPULAR);
  }

  @Test
  void oneBusyHostIsNoCrowd() {
    assertThat(IntStream.range(0, 500).mapToObj(open -> hotBlocks.join(7, 1, "host", open)))
        .containsOnly(Demand.USUAL);
  }
}
