package dev.howdah.replay.format;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A map that keeps each value for at least a given time after it was put, and frees it some time
 * later. The time never goes back.
 */
final class RecentKeys<V> {
  private final long keptMillis;
  private LongObjectHashMap<V> lately = new LongObjectHashMap<>();
  private LongObjectHashMap<V> earlier = new LongObjectHashMap<>();
  private long latelySinceMillis;

  RecentKeys(Duration kept) {
    keptMillis = kept.toMillis();
  }

  @Nullable V get(long key) {
    V value = lately.get(key);
    return value == null ? earlier.get(key) : value;
  }

  void put(long key, V value, long nowMillis) {
    if (nowMillis - latelySinceMillis > keptMillis) {
      latelySinceMillis = nowMillis;
      earlier = lately;
      lately = new LongObjectHashMap<>();
    }
    lately.put(key, value);
  }
}
