package dev.howdah.namenode.applications;

import dev.howdah.policy.learning.Estimate;
import dev.howdah.policy.learning.ReadTimer;
import dev.howdah.policy.learning.ReadTimes;
import dev.howdah.policy.learning.RunTimes;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** All runs of one application, and the affinity that they have shown. */
final class RecurringApplication {
  /** The value in use follows the estimate in steps, so that equal blocks go on tying. */
  private static final double STEP = 0.02;

  /** The hits that an application is helped to, so that it can learn. */
  static final int PROBES = 20;

  private static final int EXPLORING_RUNS = 8;
  private static final int RUNS_BETWEEN_EXPLORATIONS = 16;

  final String name;
  final int number;
  long runs;
  long hitBytes;
  long missBytes;
  double savedSeconds;
  Measured observe = Measured.NONE;
  Measured active = Measured.NONE;

  /** The one user who runs it; null until one is known. */
  @Nullable String owner;

  /** Null until it runs under this NameNode. */
  @Nullable ApplicationRun latest;

  private ReadTimer reads = new ReadTimer(ReadTimes.NONE);
  private RunTimes runTimes = RunTimes.NONE;
  private Optional<Estimate> estimate = Optional.empty();
  private boolean estimatedFromReads;
  private OptionalDouble learned = OptionalDouble.empty();

  /** The latest run that had timed hits, and how many. */
  private long runWithHits;

  private long hitsOfThatRun;

  RecurringApplication(String name, int number) {
    this.name = name;
    this.number = number;
  }

  void noteOwner(String user) {
    owner = owner == null || owner.equals(user) ? user : Viewer.SEVERAL_OWNERS;
  }

  /** Empty unless the estimate is narrow. */
  OptionalDouble learned() {
    return learned;
  }

  /** However wide. */
  Optional<Estimate> estimate() {
    return estimate;
  }

  boolean isEstimatedFromReads() {
    return estimatedFromReads;
  }

  ReadTimes readTimes() {
    return reads.times();
  }

  RunTimes runTimes() {
    return runTimes;
  }

  /** Returns whether the value in use has changed. */
  boolean learnFromRead(boolean hit, long bytes, long micros, long nowMillis) {
    if (hit) {
      hitsOfThatRun = runWithHits == runs ? hitsOfThatRun + 1 : 1;
      runWithHits = runs;
    }
    return reads.add(hit, bytes, micros, runs, nowMillis) && revise();
  }

  /** Returns whether the value in use has changed. */
  boolean learnFromRun(long runHitBytes, long runMissBytes, long containerMillis) {
    runTimes = runTimes.with(runHitBytes, runMissBytes, containerMillis);
    return revise();
  }

  /** Of each kind of times, keeps whichever has more samples: the stored, or those seen here. */
  void restore(ReadTimes storedReads, RunTimes storedRuns) {
    if (storedReads.hits() + storedReads.misses() > readTimes().hits() + readTimes().misses()) {
      reads = new ReadTimer(storedReads);
    }
    if (storedRuns.runs() > runTimes.runs()) {
      runTimes = storedRuns;
    }
    revise();
  }

  /** Timed reads come first if their interval is narrow, and otherwise the narrower does. */
  private boolean revise() {
    estimate = readTimes().estimate();
    estimatedFromReads = true;
    if (estimate.filter(Estimate::isNarrow).isEmpty()) {
      Optional<Estimate> ofRuns = runTimes.estimate();
      if (ofRuns.isPresent() && estimate.map(ofRuns.get()::isNarrowerThan).orElse(true)) {
        estimate = ofRuns;
        estimatedFromReads = false;
      }
    }
    OptionalDouble before = learned;
    if (estimate.isEmpty() || !estimate.get().isNarrow()) {
      learned = OptionalDouble.empty();
    } else if (Math.abs(estimate.get().value() - learned.orElse(-1)) >= STEP) {
      learned = OptionalDouble.of(rounded(estimate.get().value()));
    }
    return !learned.equals(before);
  }

  static double rounded(double affinity) {
    return Math.round(100 * affinity) / 100.0;
  }

  /**
   * Whether the run that has just begun should be given some hits. One that gets none would never
   * learn, but one that has run only once may never run again.
   */
  boolean wantsExploring() {
    boolean getsHits = runWithHits >= runs - 1 && hitsOfThatRun >= PROBES / 2;
    return runs > 1
        && learned.isEmpty()
        && !getsHits
        && (runs <= EXPLORING_RUNS || runs % RUNS_BETWEEN_EXPLORATIONS < 2);
  }
}
