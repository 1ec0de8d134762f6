package dev.howdah.namenode.usage;

import dev.howdah.api.UsageReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The usage of each of many names, within a budget of heap. Beyond that, those that read least join
 * the nameless rest. So a name's figures may be too low but never too high, and the sums stay true.
 */
final class UsageLedger {
  /** The map's entry, the string, the history and their headers. */
  private static final int BYTES_FOR_A_NAME = 128;

  private final long maxHeapBytes;
  private final Map<String, UsageHistory> byName = new HashMap<>();
  private final UsageHistory rest = new UsageHistory();
  private long heapBytes;
  private long shrunkMillis = Long.MIN_VALUE;

  UsageLedger(long maxHeapBytes) {
    this.maxHeapBytes = maxHeapBytes;
  }

  /** An empty name stands for one that is not known. */
  void add(String name, Usage usage, long nowMillis) {
    if (name.isEmpty()) {
      rest.add(usage, nowMillis);
      return;
    }
    UsageHistory history = byName.computeIfAbsent(name, any -> new UsageHistory());
    heapBytes -= history.isEmpty() ? 0 : weigh(name, history);
    history.add(usage, nowMillis);
    heapBytes += weigh(name, history);
    if (heapBytes > maxHeapBytes) {
      shrink(nowMillis);
    }
  }

  void remove(String name, long nowMillis) {
    UsageHistory history = byName.remove(name);
    if (history != null) {
      heapBytes -= weigh(name, history);
      rest.absorb(history, nowMillis);
    }
  }

  /** Whether some name's figures from then on may be too low, for lack of heap. */
  boolean hasForgottenSince(long millis) {
    return shrunkMillis >= millis;
  }

  boolean has(String name) {
    return byName.containsKey(name);
  }

  List<String> names() {
    return List.copyOf(byName.keySet());
  }

  /** Those that have read since the start of a step, in no order. */
  List<UsageReport.Row> rows(long sinceMillis, Predicate<String> wanted) {
    List<UsageReport.Row> rows = new ArrayList<>();
    byName.forEach(
        (name, history) -> {
          Usage usage = history.since(sinceMillis);
          if (Arrays.stream(usage.sums).anyMatch(sum -> sum != 0) && wanted.test(name)) {
            rows.add(usage.toRow(name));
          }
        });
    return rows;
  }

  Usage total(long sinceMillis) {
    Usage total = rest.since(sinceMillis);
    byName.values().forEach(history -> total.add(history.since(sinceMillis)));
    return total;
  }

  /** Frees a quarter of the budget, so that it is seldom needed. */
  private void shrink(long nowMillis) {
    Map<String, Long> readBytes = new HashMap<>();
    heapBytes = 0;
    byName.forEach(
        (name, history) -> {
          history.age(nowMillis);
          heapBytes += weigh(name, history);
          // The last day counts twice, so that last week's names make way for today's.
          long dayAgo = nowMillis - Duration.ofDays(1).toMillis();
          readBytes.put(
              name, history.since(Long.MIN_VALUE).readBytes() + history.since(dayAgo).readBytes());
        });
    Iterator<Map.Entry<String, Long>> leastFirst =
        readBytes.entrySet().stream().sorted(Map.Entry.comparingByValue()).iterator();
    while (heapBytes > maxHeapBytes - maxHeapBytes / 4) {
      remove(leastFirst.next().getKey(), nowMillis);
      shrunkMillis = nowMillis;
    }
    byName.forEach((name, history) -> heapBytes -= history.isEmpty() ? weigh(name, history) : 0);
    byName.values().removeIf(UsageHistory::isEmpty);
  }

  private static long weigh(String name, UsageHistory history) {
    return BYTES_FOR_A_NAME + (long) Character.BYTES * name.length() + history.heapBytes();
  }
}
