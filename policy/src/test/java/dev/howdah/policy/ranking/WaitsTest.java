package dev.howdah.policy.ranking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class WaitsTest {
  @Test
  void bucketsMeetWithoutGaps() {
    for (int bucket = 0; bucket < Ages.BUCKETS; bucket++) {
      assertThat(Ages.bucket(Ages.lowerTicks(bucket))).isEqualTo(bucket);
      assertThat(Ages.bucket(Ages.lowerTicks(bucket + 1) - 1)).isEqualTo(bucket);
    }
    assertThat(Ages.bucket(Ages.between(1, 0))).isEqualTo(Ages.BUCKETS - 1);
    assertThat(Ages.between(Integer.MAX_VALUE, Integer.MIN_VALUE + 4)).isEqualTo(5);
  }

  @Test
  void findsAConstantRateAtEveryAgeThoughMostWaitsAreStillOpen() {
    double ratePerTick = 1 / 20_000.0;
    int ticks = 12_000;
    Random random = new Random(1);
    Waits waits = new Waits(1);
    List<List<Integer>> agesEndingAt = new ArrayList<>();
    for (int tick = 0; tick < ticks; tick++) {
      agesEndingAt.add(new ArrayList<>());
    }
    for (int tick = 0; tick < ticks; tick++) {
      if (tick % 120 == 119) {
        waits.advance(tick);
      }
      for (int age : agesEndingAt.get(tick)) {
        waits.end(0, age, true, tick);
      }
      for (int begun = 0; begun < 20; begun++) {
        waits.begin(0);
        int age = 1 + (int) (random.nextExponential() / ratePerTick);
        if (tick + age < ticks) {
          agesEndingAt.get(tick + age).add(age);
        }
      }
    }

    for (int bucket = Ages.bucket(200); bucket <= Ages.bucket(8000); bucket++) {
      assertThat(waits.reads(0, bucket) / waits.waitedTicks(0, bucket))
          .as("bucket %d", bucket)
          .isCloseTo(ratePerTick, withinPercentage(12));
    }
    assertThat(waits.waitedTicks(0, Ages.bucket(13_000))).isZero();
  }
}
