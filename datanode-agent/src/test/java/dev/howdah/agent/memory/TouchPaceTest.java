package dev.howdah.agent.memory;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A simulated node with 3 GB on its inactive list, looked at four times a second for 1,000 s. */
class TouchPaceTest {
  @ParameterizedTest
  @CsvSource({
    "0, 1, 1, 500, 0", // Without pressure, every two seconds,
    "0, 1000, 1, 10, 490", // or with a hundredth of a core.
    "2000, 1, 1, 1334, 0", // About three times as the list turns over,
    "500, 1000, 1, 80, 480", // or with eight hundredths.
    "0, 1000, 100, 10, 100", // Looks have a hundredth of their own.
  })
  void roundsFollowThePressureWithinABudgetAndLooksFillTheirGaps(
      long megabytesASecond, long roundMillis, long lookMillis, int wantRounds, int wantLooks) {
    TouchPace pace = new TouchPace(0);
    int rounds = 0;
    int looks = 0;
    for (long millis = 0; millis < 1_000_000; millis += 250) {
      long reclaimedBytes = megabytesASecond * 1000 * millis;
      long touchingNanos = rounds * roundMillis * 1_000_000;
      long nowNanos = millis * 1_000_000;
      boolean affordable = pace.canAffordRound(touchingNanos, nowNanos);
      if (pace.beginRound(reclaimedBytes, 3_000_000_000L, touchingNanos, nowNanos)) {
        assertThat(affordable).isTrue();
        rounds++;
      } else if (pace.beginLook(looks * lookMillis * 1_000_000, nowNanos)) {
        looks++;
      }
    }
    assertThat(rounds).isEqualTo(wantRounds);
    assertThat(looks).isEqualTo(wantLooks);
  }

  @Test
  void lossThatNoCounterShowsBringsTheFullBudgetForTenMinutes() {
    TouchPace pace = new TouchPace(0);
    pace.onLoss(0);
    int rounds = 0;
    for (long millis = 0; millis < 1_000_000; millis += 250) {
      rounds +=
          pace.beginRound(0, 3_000_000_000L, rounds * 1_000_000_000L, millis * 1_000_000) ? 1 : 0;
    }
    assertThat(rounds).as("48 in those minutes, and then one in 100 s").isEqualTo(48 + 4);
  }
}
