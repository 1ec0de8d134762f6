package dev.howdah.policy.learning;

import java.util.Arrays;

/**
 * The mean of the middle half of the latest samples, which a pause or a burst of load leaves be.
 */
final class Midmean {
  private static final int REMEMBERED = 128;

  // The same samples twice: as a ring in the order of their arrival, and sorted.
  private float[] ring = new float[0];
  private float[] sorted = ring;
  private int size;
  private int next;
  private long count;
  private double value;

  /** Starts as if so many samples had all had this value. */
  Midmean(long count, double value) {
    this.count = Math.max(0, count);
    this.value = value;
  }

  void add(double sample) {
    if (ring.length == 0) { // Not before, since many applications never have a timed read.
      ring = new float[REMEMBERED];
      Arrays.fill(ring, (float) value);
      sorted = ring.clone();
      size = (int) Math.min(count, REMEMBERED);
      next = size % REMEMBERED;
    }
    if (size == REMEMBERED) {
      int oldest = Arrays.binarySearch(sorted, ring[next]);
      System.arraycopy(sorted, oldest + 1, sorted, oldest, --size - oldest);
    }
    int found = Arrays.binarySearch(sorted, 0, size, (float) sample);
    int at = found < 0 ? -found - 1 : found;
    System.arraycopy(sorted, at, sorted, at + 1, size++ - at);
    sorted[at] = (float) sample;
    ring[next] = (float) sample;
    next = (next + 1) % REMEMBERED;
    count++;

    int trimmed = size / 4;
    double sum = 0;
    for (int i = trimmed; i < size - trimmed; i++) {
      sum += sorted[i];
    }
    value = sum / (size - 2 * trimmed);
  }

  /** Of all samples, remembered or not. */
  long count() {
    return count;
  }

  double value() {
    return value;
  }
}
