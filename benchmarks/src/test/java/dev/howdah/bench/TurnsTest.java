package dev.howdah.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TurnsTest {
  @Test
  void rotatesContendersAndLeavesOutTheWarmUp() throws Exception {
    StringBuilder order = new StringBuilder();

    Turns<String, Integer> turns =
        Turns.take(List.of("a", "b", "c"), 1, 2, contender -> order.append(contender).length());

    assertThat(order).hasToString("abc" + "bca" + "cab");
    assertThat(turns.samples("a", place -> place).format(1)).isEqualTo("7.0 +-1.0");
  }

  @Test
  void ratiosArePairedByTurnSoThatOneSlowSpellCancelsOut() {
    Samples ratios = Samples.of(2, 200, 4).over(Samples.of(1, 100, 2));

    assertThat(ratios.median()).isEqualTo(2);
    assertThat(ratios.spread()).isZero();
  }

  @Test
  void shuffledContenderFollowsEachOther() throws Exception {
    StringBuilder order = new StringBuilder();

    Turns<String, Integer> turns =
        Turns.takeShuffled(List.of("a", "b", "c"), 2, 20, each -> order.append(each).length());

    assertThat(order).contains("abc", "acb", "bac", "cba");
    assertThat(turns.results("a")).hasSize(20);
  }

  @Test
  void medianIgnoresAnOutlier() {
    assertThat(Samples.of(3, 1, 1000, 2).median()).isEqualTo(2.5);
  }
}
