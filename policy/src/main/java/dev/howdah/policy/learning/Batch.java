package dev.howdah.policy.learning;

import java.util.Arrays;

/**
 * The hits or the misses of one run. They met the same load, so however many they are, they are one
 * {@link Sample}: the mean of the middle half of the latest, which a pause leaves be.
 */
final class Batch {
  /** With fewer reads it is no sample yet, and goes on into the next run. */
  static final int LEAST_READS = 5;

  private static final int REMEMBERED = 128;

  /** A run that lasts longer, such as a session, meets other loads. */
  private static final long LONGEST_MILLIS = 10 * 60 * 1000;

  private final boolean hits;

  /** A ring. Each has a read's cost above its size, so that they sort by cost. */
  private long[] reads = new long[0];

  private long count;
  private long run;
  private long startMillis;

  Batch(boolean hits) {
    this.hits = hits;
  }

  boolean isSample() {
    return count >= LEAST_READS;
  }

  boolean endsBefore(long nextRun, long nowMillis) {
    return isSample() && (nextRun != run || nowMillis - startMillis > LONGEST_MILLIS);
  }

  void clear() {
    count = 0;
  }

  void add(Sample read, long ofRun, long nowMillis) {
    if (reads.length == 0) { // Not before, since many applications never have a timed read.
      reads = new long[REMEMBERED];
    }
    if (!isSample()) {
      run = ofRun;
      startMillis = nowMillis;
    }
    reads[(int) (count++ % REMEMBERED)] = ((long) read.cost() << Integer.SIZE) + read.size();
  }

  long count() {
    return count;
  }

  /** It must have a read. */
  Sample typical() {
    long[] sorted = Arrays.copyOf(reads, (int) Math.min(count, REMEMBERED));
    Arrays.sort(sorted);
    int trimmed = sorted.length / 4;
    double sizes = 0;
    double costs = 0;
    for (int i = trimmed; i < sorted.length - trimmed; i++) {
      sizes += (int) sorted[i];
      costs += (int) (sorted[i] >> Integer.SIZE);
    }
    double divisor = Sample.SCALE * (sorted.length - 2 * trimmed);
    return Sample.of(sizes / divisor, hits ? 1 : 0, costs / divisor);
  }
}
