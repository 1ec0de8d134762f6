package dev.howdah.agent.memory;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A simulated node with 3 GB on its inactive list, looked at four times a second for 1,000 s. */
class TouchPaceTest {
  @ParameterizedTest
  @CsvSource({
    "0, 1, 500", // Without pressure, every two seconds,
    "0, 1000, 10", // or with a hundredth of a core.
    "2000, 1, 1334", // About three times as the list turns over,
    "500, 1000, 80", // or with eight hundredths.
  })
  void roundsFollowThePressureWithinABudget(long megabytesASecond, long roundMillis, int expected) {
    TouchPace pace = new TouchPace(0);
    int rounds = 0;
    for (long millis = 0; millis < 1_000_000; millis += 250) {
      long reclaimedBytes = megabytesASecond * 1000 * millis;
      if (pace.begin(
          reclaimedBytes, 3_000_000_000L, rounds * roundMillis * 1_000_000, millis * 1_000_000)) {
        rounds++;
      }
    }
    assertThat(rounds).isEqualTo(expected);
  }
}
