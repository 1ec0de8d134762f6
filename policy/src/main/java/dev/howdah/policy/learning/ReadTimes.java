package dev.howdah.policy.learning;

import java.util.OptionalDouble;

/**
 * Learns an affinity from how long an application's reads stay open. A task's socket pushes back,
 * so a long read lasts as long as the task takes over those bytes, and the affinity is 1 - (time
 * per byte on hits) / (time per byte on misses). Each is a geometric mean of recent reads.
 *
 * @param hitLog the mean logarithm of nanoseconds for each byte, as is {@code missLog}
 */
public record ReadTimes(long hits, double hitLog, long misses, double missLog) {
  public static final ReadTimes NONE = new ReadTimes(0, 0, 0, 0);

  /** Of each kind, before there is an estimate. */
  public static final int LEAST_READS = 20;

  private static final int REMEMBERED_READS = 200;

  public ReadTimes with(boolean hit, long bytes, long micros) {
    double log = Math.log(1000.0 * Math.max(1, micros) / bytes);
    return hit
        ? new ReadTimes(hits + 1, blend(hitLog, log, hits), misses, missLog)
        : new ReadTimes(hits, hitLog, misses + 1, blend(missLog, log, misses));
  }

  public OptionalDouble affinity() {
    return Math.min(hits, misses) < LEAST_READS
        ? OptionalDouble.empty()
        : OptionalDouble.of(Math.max(0, 1 - Math.exp(hitLog - missLog)));
  }

  private static double blend(double mean, double sample, long earlierSamples) {
    return mean + (sample - mean) / (double) Math.min(earlierSamples + 1, REMEMBERED_READS);
  }
}
