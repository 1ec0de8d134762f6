package dev.howdah.policy.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Simulated tasks of one block each, whose times have a known affinity and some noise. */
final class ReadTimerTest {
  private static final long BYTES = 128 << 20;
  private static final double MISS_MILLIS = 4000;

  private record Task(boolean hit, double millis, double endMillis) {}

  private final Random random = new Random(1);
  private ReadTimer timer = new ReadTimer(ReadTimes.NONE);
  private double nowMillis;
  private int runs;

  @ParameterizedTest
  @ValueSource(doubles = {0.02, 0.321, 0.638})
  void loadThatFallsOnTheCachedTasksIsNotBlamedOnTheCache(double affinity) {
    for (int round = 0; round < 20; round++) {
      run(affinity, 16, 40, 100, millis -> 1 + 2 * Math.exp(-millis / 40_000));
    }
    ReadTimes times = timer.times();
    assertThat(times.samples().estimate().orElseThrow().value())
        .as("all hits against all misses")
        .isLessThan(Math.max(0.001, affinity - 0.15));
    assertThat(affinity()).isCloseTo(affinity, within(0.06));
  }

  @Test
  void tasksThatAllStartTogetherAreComparedFairly() {
    for (int round = 0; round < 8; round++) {
      double load = round % 2 == 0 ? 1 : 3;
      run(0.2, 400, 200, 200, millis -> load);
    }
    assertThat(affinity()).isCloseTo(0.2, within(0.03));
  }

  @Test
  void pauseDuringAnUncachedRunChangesLittle() {
    run(0.182, 8, 0, 80, millis -> millis < 2000 ? 10 : 1);
    turns(0.182, 3);
    assertThat(timer.times().pairs()).isZero();
    assertThat(affinity()).isCloseTo(0.182, within(0.04));
  }

  @Test
  void floodOfMissesIsSampledAndCrowdsOutNoHit() {
    for (int second = 0; second < 2; second++) {
      for (int read = 1; read <= 5000; read++) {
        boolean hit = read % 1000 == 0;
        timer.add(hit, BYTES, hit ? 1_000_000 : 4_000_000, 0, 1000L * second + read / 6);
      }
    }
    assertThat(timer.times().misses()).isEqualTo(2 * ReadTimer.MAX_READS_IN_A_SECOND);
    assertThat(timer.times().hits()).isEqualTo(10);
  }

  @Test
  void oneColdRunAndOneWarmOneAreTooFewHoweverManyTheirReads() {
    run(0.638, 8, 0, 500, millis -> 1);
    run(0.638, 8, 500, 0, millis -> 2.3);
    assertThat(timer.times().estimate()).isEmpty();
  }

  @Test
  void threeSteadyRunsOfEachKindAreEnough() {
    turns(0.5, 2);
    assertThat(timer.times().estimate()).isEmpty();
    turns(0.5, 1);
    assertThat(affinity()).isCloseTo(0.5, within(0.05));
  }

  @Test
  void loadThatDiffersBetweenRunsWidensTheInterval() {
    for (double load : new double[] {1, 2.3, 1.4}) {
      run(0.638, 8, 0, 100, millis -> 1);
      run(0.638, 8, 100, 0, millis -> load);
    }
    Estimate estimate = timer.times().estimate().orElseThrow();
    assertThat(estimate.isNarrow()).isFalse();
    assertThat(estimate.allows(0.638)).isTrue();
  }

  @Test
  void startUpOfShorterMissesIsNoCostOfMisses() {
    for (int run = 0; run < 20; run++) {
      for (int read = 0; read < 10; read++) {
        timer.add(false, BYTES / 4, 1_250_000, run, 60_000L * run + 1250);
        timer.add(true, BYTES, 2_000_000, run, 60_000L * run + 2000);
      }
    }
    assertThat(timer.times().estimate()).isEmpty();
    assertThat(timer.times().samples().areUnlike()).isTrue();
  }

  @Test
  void sessionThatNeverEndsLearnsInTime() {
    for (int minute = 0; minute < 120; minute++) {
      boolean hit = minute / 20 % 2 == 1;
      timer.add(hit, BYTES, hit ? 1_000_000 : 4_000_000, 1, 60_000L * minute);
    }
    assertThat(affinity()).isCloseTo(0.75, within(0.01));
  }

  @Test
  void goesOnFromStoredTimesAndFollowsAnApplicationThatChanges() {
    for (int round = 0; round < 50; round++) {
      run(0.6, 32, 16, 16, millis -> 1);
    }
    timer = new ReadTimer(timer.times());
    run(0.1, 2, 1, 1, millis -> 1);
    assertThat(timer.times().hits()).isEqualTo(801);
    assertThat(affinity()).isCloseTo(0.6, within(0.03));

    for (int round = 0; round < 200; round++) {
      run(0.1, 32, 16, 16, millis -> 1);
    }
    assertThat(affinity()).isCloseTo(0.1, within(0.03));
  }

  private double affinity() {
    return timer.times().estimate().filter(Estimate::isNarrow).orElseThrow().value();
  }

  private void turns(double affinity, int turns) {
    for (int turn = 0; turn < turns; turn++) {
      run(affinity, 8, 0, 40, millis -> 1);
      run(affinity, 8, 40, 0, millis -> 1);
    }
  }

  /** The cached tasks start first. The load slows a task by the time since the run began. */
  private void run(double affinity, int slots, int hits, int misses, DoubleUnaryOperator load) {
    List<Task> tasks = new ArrayList<>();
    double[] freeMillis = new double[slots];
    for (int task = 0; task < hits + misses; task++) {
      int slot = 0;
      for (int other = 1; other < slots; other++) {
        slot = freeMillis[other] < freeMillis[slot] ? other : slot;
      }
      double millis =
          MISS_MILLIS
              * (task < hits ? 1 - affinity : 1)
              * load.applyAsDouble(freeMillis[slot])
              * Math.exp(0.1 * random.nextGaussian());
      freeMillis[slot] += millis;
      tasks.add(new Task(task < hits, millis, nowMillis + freeMillis[slot]));
    }
    tasks.sort(Comparator.comparingDouble(Task::endMillis));
    for (Task task : tasks) {
      timer.add(task.hit(), BYTES, (long) (1000 * task.millis()), runs, (long) task.endMillis());
    }
    nowMillis += 3_600_000;
    runs++;
  }
}
