package dev.howdah.namenode.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CrowdsTest {
  private final Crowds crowds = new Crowds();

  @Test
  void manyHostsInQuickSuccessionAreACrowdUntilTheyStop() {
    assertThat(IntStream.range(0, 500).filter(host -> !crowds.join(7, "host" + host, host)))
        .hasSize(Crowds.LARGEST_GROUP);
    assertThat(crowds.join(8, "host1", 500)).isFalse();
    assertThat(crowds.join(7, "host1", 500 + Crowds.GAP_MILLIS)).isFalse();
  }

  @Test
  void oneBusyHostIsNoCrowd() {
    assertThat(IntStream.range(0, 500).filter(open -> crowds.join(7, "host", open))).isEmpty();
  }
}
