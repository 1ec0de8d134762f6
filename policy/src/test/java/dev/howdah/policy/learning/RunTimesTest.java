package dev.howdah.policy.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

final class RunTimesTest {
  private static final long BYTES = 1 << 30;

  private RunTimes times = RunTimes.NONE;

  @Test
  void startUpOfSlightlySmallerColdRunsIsNoCostOfMisses() {
    for (int turn = 0; turn < 12; turn++) {
      times = times.with(0, BYTES, 20_000).with(BYTES * 115 / 100, 0, 20_000);
    }
    assertThat(estimate().value()).isCloseTo(0, within(0.01));
  }

  @Test
  void slowFirstRunGivesNoNarrowInterval() {
    times = times.with(0, BYTES, 60_000).with(0, BYTES, 20_000).with(0, BYTES, 20_000);
    for (int run = 0; run < 12; run++) {
      times = times.with(BYTES, 0, 20_000);
    }
    assertThat(estimate().isNarrow()).isFalse();
    assertThat(estimate().low()).isZero();
  }

  @Test
  void runsOfAnotherSizeAreLeftOut() {
    for (int turn = 0; turn < 4; turn++) {
      times = times.with(0, BYTES, 100_000).with(0, 1000, 10_000).with(BYTES, 0, 60_000);
    }
    assertThat(estimate().isNarrow()).isTrue();
    assertThat(estimate().value()).isCloseTo(0.4, within(0.01));
  }

  @Test
  void nearHitSharesMagnifyTheInterval() {
    for (int turn = 0; turn < 12; turn++) {
      times = times.with(45, 55, 77_500).with(55, 45, 72_500);
    }
    assertThat(estimate().isNarrow()).isFalse();
    assertThat(estimate().allows(0.5)).isTrue();
  }

  @Test
  void longSeriesOfWarmRunsNeverForgetsTheColdOnes() {
    for (int run = 0; run < 100; run++) {
      times = run < 4 ? times.with(0, BYTES, 100_000) : times.with(BYTES, 0, 60_000);
    }
    assertThat(estimate().value()).isCloseTo(0.4, within(0.01));
    assertThat(times.latest()).hasSize(4 + 12);
  }

  private Estimate estimate() {
    return times.estimate().orElseThrow();
  }
}
