package dev.howdah.policy.cache;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/**
 * The sums behind {@link Sizing}'s predictions, scaled up from its sample. They are stored, so the
 * names are fixed. An array has one value for each of {@link Sizing#FACTORS}.
 */
public final class SizingTotals {
  private static final int LEAST_READS = 100;
  private static final Duration LEAST_TIME = Duration.ofMinutes(10);

  /** Fewer reads than this say too little of how a real cache is reached, or read ahead. */
  private static final int LEAST_MEASURED_READS = 10;

  /**
   * What the real cache did with the reads of mode active.
   *
   * @param predictedHitShare of the same reads, at the real capacity
   */
  public record Measurement(
      long readBytes, double hitShare, double readAheadShare, double predictedHitShare) {}

  long observedMillis;
  long reads;
  double readBytes;
  double uncachedSeconds;

  /** The sum over all reads of their bytes times the capacity at the time. */
  double capacityTimesBytes;

  final double[] hitBytes = new double[Sizing.FACTORS.size()];
  final double[] savedSeconds = new double[Sizing.FACTORS.size()];

  /** Misses whose block was listed early enough to be read ahead. */
  final double[] listedBytes = new double[Sizing.FACTORS.size()];

  // Of the reads in mode active.
  long activeReads;
  double activeBytes;
  double activeHitBytes;
  double activeAheadBytes;
  double activePredictedBytes;

  // Of those for which both the real cache and its shadow had a copy.
  long reachableReads;
  double reachableBytes;
  double reachedBytes;

  /** Whether it has the shape that this release writes. A stored one may not. */
  public boolean isWhole() {
    return Stream.of(hitBytes, savedSeconds, listedBytes)
        .allMatch(sums -> sums != null && sums.length == Sizing.FACTORS.size());
  }

  public void add(SizingTotals more) {
    add(more, 1);
  }

  /** Lets the past count half. */
  void halve() {
    add(copy(), -0.5);
  }

  private void add(SizingTotals more, double weight) {
    observedMillis += (long) (weight * more.observedMillis);
    reads += (long) (weight * more.reads);
    readBytes += weight * more.readBytes;
    uncachedSeconds += weight * more.uncachedSeconds;
    capacityTimesBytes += weight * more.capacityTimesBytes;
    for (int i = 0; i < hitBytes.length; i++) {
      hitBytes[i] += weight * more.hitBytes[i];
      savedSeconds[i] += weight * more.savedSeconds[i];
      listedBytes[i] += weight * more.listedBytes[i];
    }
    activeReads += (long) (weight * more.activeReads);
    activeBytes += weight * more.activeBytes;
    activeHitBytes += weight * more.activeHitBytes;
    activeAheadBytes += weight * more.activeAheadBytes;
    activePredictedBytes += weight * more.activePredictedBytes;
    reachableReads += (long) (weight * more.reachableReads);
    reachableBytes += weight * more.reachableBytes;
    reachedBytes += weight * more.reachedBytes;
  }

  public SizingTotals copy() {
    SizingTotals copy = new SizingTotals();
    copy.add(this);
    return copy;
  }

  public long observedSeconds() {
    return observedMillis / 1000;
  }

  /** Those that were sampled. */
  public long reads() {
    return reads;
  }

  public long readBytes() {
    return Math.round(readBytes);
  }

  /** What is still lacking for a prediction that can be trusted; empty if nothing is. */
  public Optional<String> lack() {
    return reads >= LEAST_READS && observedMillis >= LEAST_TIME.toMillis()
        ? Optional.empty()
        : Optional.of(
            "It takes %s reads and %s minutes, and better a day of the usual jobs. There have been %s in %s s."
                .formatted(LEAST_READS, LEAST_TIME.toMinutes(), reads, observedSeconds()));
  }

  /** Of the bytes that had a copy somewhere, the share that was read from it. */
  public OptionalDouble reachShare() {
    return reachableReads < LEAST_MEASURED_READS
        ? OptionalDouble.empty()
        : OptionalDouble.of(reachedBytes / reachableBytes);
  }

  /** Empty until something has been read in mode active. */
  public Optional<Measurement> measurement() {
    return activeBytes == 0
        ? Optional.empty()
        : Optional.of(
            new Measurement(
                Math.round(activeBytes),
                activeHitBytes / activeBytes,
                activeAheadBytes / activeBytes,
                reachShare().orElse(1) * activePredictedBytes / activeBytes));
  }

  /** Of the bytes that missed, the share that had been read ahead. */
  public OptionalDouble aheadShareOfMisses() {
    return activeReads < LEAST_MEASURED_READS || activeBytes <= activeHitBytes
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.min(1, activeAheadBytes / (activeBytes - activeHitBytes)));
  }
}
