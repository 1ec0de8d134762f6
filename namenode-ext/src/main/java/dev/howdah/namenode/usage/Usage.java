package dev.howdah.namenode.usage;

import dev.howdah.api.UsageReport;
import dev.howdah.proto.Access;
import org.jspecify.annotations.Nullable;

/** The sums of some reads. */
@SuppressWarnings("EnumOrdinal") // The ordinals index arrays that never leave the heap.
public final class Usage {
  private enum Sum {
    HIT_BYTES,
    MISS_BYTES,
    AHEAD_BYTES,
    SAVED_MICROS,
    SHORT_CIRCUIT_HITS,
    SHORT_CIRCUIT_MISSES,
    TIMED_HIT_BYTES,
    HIT_MICROS,
    TIMED_MISS_BYTES,
    MISS_MICROS
  }

  static final int WIDTH = Sum.values().length;

  final long[] sums = new long[WIDTH];

  void add(Access access, double savedSeconds) {
    boolean hit = ReadCost.isHit(access);
    if (access.getShortCircuit()) {
      add(hit ? Sum.SHORT_CIRCUIT_HITS : Sum.SHORT_CIRCUIT_MISSES, 1);
      return;
    }
    long bytes = access.getReadBytes();
    add(hit ? Sum.HIT_BYTES : Sum.MISS_BYTES, bytes);
    add(Sum.AHEAD_BYTES, ReadCost.aheadBytes(access));
    add(Sum.SAVED_MICROS, Math.round(1e6 * savedSeconds));
    if (ReadCost.isTimed(access)) {
      add(hit ? Sum.TIMED_HIT_BYTES : Sum.TIMED_MISS_BYTES, bytes);
      add(hit ? Sum.HIT_MICROS : Sum.MISS_MICROS, access.getDurationMicros());
    }
  }

  void add(long[] more, int from) {
    for (int i = 0; i < WIDTH; i++) {
      sums[i] += more[from + i];
    }
  }

  void add(Usage more) {
    add(more.sums, 0);
  }

  boolean hasHits() {
    return get(Sum.HIT_BYTES) + get(Sum.SHORT_CIRCUIT_HITS) > 0;
  }

  long readBytes() {
    return get(Sum.HIT_BYTES) + get(Sum.MISS_BYTES);
  }

  UsageReport.Row toRow(String name) {
    return new UsageReport.Row(
        name,
        get(Sum.HIT_BYTES),
        get(Sum.MISS_BYTES),
        get(Sum.AHEAD_BYTES),
        get(Sum.SAVED_MICROS) / 1e6,
        get(Sum.SHORT_CIRCUIT_HITS),
        get(Sum.SHORT_CIRCUIT_MISSES),
        perSecond(Sum.TIMED_HIT_BYTES, Sum.HIT_MICROS),
        perSecond(Sum.TIMED_MISS_BYTES, Sum.MISS_MICROS));
  }

  private @Nullable Long perSecond(Sum bytes, Sum micros) {
    return get(micros) == 0 ? null : Long.valueOf(Math.round(1e6 * get(bytes) / get(micros)));
  }

  private void add(Sum sum, long amount) {
    sums[sum.ordinal()] += amount;
  }

  private long get(Sum sum) {
    return sums[sum.ordinal()];
  }
}
