package dev.howdah.bench.mix;

import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Collectors;

/** Who runs a workload, and with how much of each worker's memory. */
enum Contender {
  STOCK("stock", 0, 24),
  /** What the directives lock is taken from the page cache. */
  DIRECTIVES("directives", 0, 24),
  /** The tier has three quarters of the memory, as a resident one has by default. */
  HOWDAH("Howdah", 18, 6),
  LRU("recency alone", 18, 6),
  ONE_AFFINITY("one affinity", 18, 6),
  /** Howdah's scheduler on stock HDFS: what spreading the tasks over the disks gives by itself. */
  SKIP_RULE("skip rule alone", 0, 24),
  CEILING("ceiling", 0, 0),
  UNCACHED("no cache", 0, 0),
  HALF_STOCK("stock", 0, 12),
  HALF_HOWDAH("Howdah", 9, 3),
  /** With no reading ahead. */
  HALF_CACHE_ALONE("cache alone", 9, 3),
  /** As an operator would divide the memory who knows that the page cache adds little. */
  HALF_LARGE_TIER("larger tier", 11, 1),
  /** With no rules at all, and otherwise as the cache alone. */
  HALF_LEARNED("learned", 9, 3),
  HALF_ONE_AFFINITY("one affinity", 9, 3);

  final String title;

  /** Zero for stock Hadoop. */
  final int tierGigabytes;

  final int pageCacheGigabytes;

  Contender(String title, int tierGigabytes, int pageCacheGigabytes) {
    this.title = title;
    this.tierGigabytes = tierGigabytes;
    this.pageCacheGigabytes = pageCacheGigabytes;
  }

  boolean hasHalfTheMemory() {
    return 2 * (tierGigabytes + pageCacheGigabytes) == STOCK.pageCacheGigabytes;
  }

  /** Learning goes without, since its real agents could not tell a modelled load from a miss. */
  boolean readsAhead() {
    return tierGigabytes > 0 && this != HALF_CACHE_ALONE && this != HALF_LEARNED;
  }

  /** The defaults, but for the window's scale and what makes this contender differ. */
  String policy() {
    String ranking = this == LRU ? "ranking: lru\n" : "";
    String affinity =
        switch (this) {
          case HALF_LEARNED -> "{}";
          case ONE_AFFINITY, HALF_ONE_AFFINITY -> "{ rules: [{ name: '*', affinity: 0.25 }] }";
          default ->
              Arrays.stream(Program.values())
                  .map(each -> "{ name: '" + each.title + "-*', affinity: " + each.affinity + " }")
                  .collect(Collectors.joining(", ", "{ rules: [", "] }"));
        };
    return "mode: active\n%swindow: %dms\naffinity: %s\n"
        .formatted(ranking, Duration.ofNanos(Scale.nanos(Scale.WINDOW)).toMillis(), affinity);
  }
}
