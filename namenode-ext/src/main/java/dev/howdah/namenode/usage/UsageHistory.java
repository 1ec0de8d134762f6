package dev.howdah.namenode.usage;

import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * One name's usage over the last week, in steps that widen with age. Only steps with a read take
 * memory: each is its start, followed by the sums of a {@link Usage}.
 */
final class UsageHistory {
  static final Duration LONGEST = Duration.ofDays(7);

  private static final int STEP_LONGS = 1 + Usage.WIDTH;
  private static final long FINEST_MILLIS = Duration.ofMinutes(5).toMillis();
  private static final long HOUR_MILLIS = Duration.ofHours(1).toMillis();
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  private long[] steps = {};

  /** The start of the step that this moment now lies in. */
  static long stepOf(long millis, long nowMillis) {
    if (floor(millis, DAY_MILLIS) < floor(nowMillis - DAY_MILLIS, DAY_MILLIS)) {
      return floor(millis, DAY_MILLIS);
    }
    return floor(millis, HOUR_MILLIS) < floor(nowMillis - HOUR_MILLIS, HOUR_MILLIS)
        ? floor(millis, HOUR_MILLIS)
        : floor(millis, FINEST_MILLIS);
  }

  void add(Usage usage, long nowMillis) {
    long start = stepOf(nowMillis, nowMillis);
    if (isEmpty() || steps[steps.length - STEP_LONGS] != start) {
      age(nowMillis);
      steps = Arrays.copyOf(steps, steps.length + STEP_LONGS);
      steps[steps.length - STEP_LONGS] = start;
    }
    for (int i = 0; i < Usage.WIDTH; i++) {
      steps[steps.length - Usage.WIDTH + i] += usage.sums[i];
    }
  }

  /** Takes over another name's usage, each step at its own time. */
  void absorb(UsageHistory other, long nowMillis) {
    steps = merged(Longs.concat(steps, other.steps), nowMillis);
  }

  /** Joins the steps that have grown old, and drops those that no period reaches. */
  void age(long nowMillis) {
    steps = merged(steps, nowMillis);
  }

  /** From the start of a step on. */
  Usage since(long startMillis) {
    Usage sum = new Usage();
    for (int at = steps.length - STEP_LONGS;
        at >= 0 && steps[at] >= startMillis;
        at -= STEP_LONGS) {
      sum.add(steps, at + 1);
    }
    return sum;
  }

  boolean isEmpty() {
    return steps.length == 0;
  }

  long heapBytes() {
    return (long) Long.BYTES * steps.length;
  }

  private static long[] merged(long[] steps, long nowMillis) {
    Map<Long, Usage> byStart = new TreeMap<>();
    long oldest = stepOf(nowMillis - LONGEST.toMillis(), nowMillis);
    for (int at = 0; at < steps.length; at += STEP_LONGS) {
      if (steps[at] >= oldest) {
        byStart
            .computeIfAbsent(stepOf(steps[at], nowMillis), any -> new Usage())
            .add(steps, at + 1);
      }
    }
    long[] merged = new long[byStart.size() * STEP_LONGS];
    int at = 0;
    for (Map.Entry<Long, Usage> step : byStart.entrySet()) {
      merged[at] = step.getKey();
      System.arraycopy(step.getValue().sums, 0, merged, at + 1, Usage.WIDTH);
      at += STEP_LONGS;
    }
    return merged;
  }

  private static long floor(long millis, long unit) {
    return millis - Math.floorMod(millis, unit);
  }
}
