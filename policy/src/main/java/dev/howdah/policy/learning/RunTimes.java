package dev.howdah.policy.learning;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Learns an affinity from whole runs, for an application whose reads cannot be timed: short ones,
 * and short-circuit ones. A line through the container time of runs of like size, against their hit
 * share, gives the time uncached and fully cached, and so the published formula. It is stored, so
 * the names are fixed.
 *
 * <p>The estimate comes only from {@code latest}. Release 0.2.0 does not store that, and makes its
 * own from the two means, which mix all sizes and give no interval.
 *
 * @param cold the runs that mostly missed
 */
public record RunTimes(Mean cold, Mean warm, @Nullable List<Sample> latest) {
  public static final RunTimes NONE = new RunTimes(Mean.NONE, Mean.NONE, null);

  private static final int RUNS_IN_A_MEAN = 10;

  /** Of recent runs. The cost is container nanoseconds for each byte read. */
  public record Mean(long runs, double hitShare, double cost) {
    static final Mean NONE = new Mean(0, 0, 0);

    Mean with(double newHitShare, double newCost) {
      double weight = 1.0 / (double) Math.min(runs + 1, RUNS_IN_A_MEAN);
      return new Mean(
          runs + 1, hitShare + weight * (newHitShare - hitShare), cost + weight * (newCost - cost));
    }
  }

  public RunTimes with(long hitBytes, long missBytes, long containerMillis) {
    double bytes = (double) hitBytes + missBytes;
    if (bytes <= 0 || containerMillis <= 0) {
      return this;
    }
    double hitShare = hitBytes / bytes;
    double cost = 1e6 * containerMillis / bytes;
    Sample run = Sample.of(Math.log(bytes), hitShare, Math.log(cost));
    List<Sample> kept = samples().with(run).toStore();
    return run.isWarm()
        ? new RunTimes(cold, warm.with(hitShare, cost), kept)
        : new RunTimes(cold.with(hitShare, cost), warm, kept);
  }

  public long runs() {
    return cold.runs + warm.runs;
  }

  public Samples samples() {
    return new Samples(latest);
  }

  public RunTimes withoutSamples() {
    return new RunTimes(cold, warm, null);
  }

  public Optional<Estimate> estimate() {
    return samples().estimate();
  }
}
