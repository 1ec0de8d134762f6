package dev.howdah.policy.learning;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Simulated applications, each with its own affinity, start-up time, sizes and noise. */
final class LearningPropertyTest {
  private static final int APPLICATIONS = 400;
  private static final int RUNS = 40;
  private static final int READS_IN_A_RUN = 8;
  private static final double USUAL_BYTES = 128 << 20;
  private static final double USUAL_MILLIS = 10_000;

  enum Signal {
    WHOLE_RUNS,
    READS_APART,
    READS_TOGETHER
  }

  @ParameterizedTest
  @EnumSource
  void valueInUseIsNearTheTruthEvenUnderHeavyNoise(Signal signal) {
    List<Double> errors = new ArrayList<>();
    List<Integer> seedsEverFarOff = new ArrayList<>();
    for (int seed = 0; seed < APPLICATIONS; seed++) {
      List<Double> own = new Application(seed, 0.5).errorsInUse(signal);
      errors.addAll(own);
      if (own.stream().anyMatch(error -> error > 2 * Estimate.NARROW)) {
        seedsEverFarOff.add(seed);
      }
    }
    errors.sort(null);
    assertThat(errors).hasSizeGreaterThan(APPLICATIONS * RUNS / 5);
    assertThat(errors.get(errors.size() * 99 / 100)).isLessThan(Estimate.NARROW);
    assertThat(seedsEverFarOff).hasSizeLessThanOrEqualTo(APPLICATIONS / 100);
  }

  @ParameterizedTest
  @EnumSource
  void enoughGoodSamplesAlwaysGiveAValueNearTheTruth(Signal signal) {
    for (int seed = 0; seed < APPLICATIONS; seed++) {
      Application application = new Application(seed, 0.08);
      assertThat(application.errorsInUse(signal))
          .as("seed %d", seed)
          .allMatch(error -> error < Estimate.NARROW);
      assertThat(application.run(signal, RUNS).filter(Estimate::isNarrow))
          .as("seed %d", seed)
          .isPresent();
    }
  }

  /** One in four of its cold runs is tiny, and nearly all start-up. */
  private static final class Application {
    private final Random random;
    private final double startUpShare;
    private final double savedShareOfTheRest;
    private final double noise;
    private final double coldSize;
    private final ReadTimer reads = new ReadTimer(ReadTimes.NONE);
    private RunTimes runs = RunTimes.NONE;
    private long nowMillis;

    Application(int seed, double mostNoise) {
      random = new Random(new Random(seed).nextLong());
      startUpShare = Math.pow(random.nextDouble(), 2);
      savedShareOfTheRest = 0.95 * random.nextDouble();
      noise = mostNoise * random.nextDouble();
      coldSize = Math.exp(-noise * random.nextDouble() / 2);
    }

    /** It looks after every run, so that a short-lived error counts too. */
    List<Double> errorsInUse(Signal signal) {
      double truth = (1 - startUpShare) * savedShareOfTheRest;
      List<Double> errors = new ArrayList<>();
      for (int run = 0; run < RUNS; run++) {
        run(signal, run)
            .filter(Estimate::isNarrow)
            .ifPresent(inUse -> errors.add(Math.abs(inUse.value() - truth)));
      }
      return errors;
    }

    Optional<Estimate> run(Signal signal, int run) {
      double load = Math.exp(noise * random.nextGaussian());
      boolean warm = run % 2 == 1;
      double size = Math.exp(noise * random.nextGaussian() / 4);
      double missSize = run % 8 == 0 ? 0.01 : coldSize * size;
      if (signal == Signal.WHOLE_RUNS) {
        double hitShare = warm ? 1 - noise * random.nextDouble() : noise * random.nextDouble();
        double bytes = USUAL_BYTES * (warm ? size : missSize);
        long millis = (long) (load * millis(bytes, hitShare));
        runs = runs.with((long) (bytes * hitShare), (long) (bytes * (1 - hitShare)), millis);
        return runs.estimate();
      }
      for (int read = 0; read < READS_IN_A_RUN; read++) {
        boolean hit = signal == Signal.READS_APART ? warm : read % 2 == 0;
        double bytes = USUAL_BYTES * (hit ? size : missSize);
        double millis = load * Math.exp(noise * random.nextGaussian()) * millis(bytes, hit ? 1 : 0);
        reads.add(hit, (long) bytes, (long) (1000 * millis), run, nowMillis + (long) millis);
      }
      nowMillis += 3_600_000;
      return reads.times().estimate();
    }

    private double millis(double bytes, double hitShare) {
      double rest = (1 - startUpShare) * (1 - savedShareOfTheRest * hitShare) * bytes / USUAL_BYTES;
      return USUAL_MILLIS * (startUpShare + rest);
    }
  }
}
