package dev.howdah.namenode.locations;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.time.Duration;

/**
 * A value for each block that was seen lately, which an erasure-coded group shares. It keeps two
 * generations, so an entry lasts until it is old or many others have come. Not thread-safe.
 */
public final class RecentBlocks<V> {
  private static final int GENERATION_BLOCKS = 100_000;

  private final Duration generationTime;
  private final V unknown;
  private LongObjectHashMap<V> recent = new LongObjectHashMap<>();
  private LongObjectHashMap<V> older = new LongObjectHashMap<>();
  private long turnMillis;

  /** The given value stands for every block that is not remembered. */
  public RecentBlocks(Duration generationTime, V unknown) {
    this.generationTime = generationTime;
    this.unknown = unknown;
  }

  public V get(long blockId) {
    long group = BlockGroups.groupOf(blockId);
    V value = recent.get(group);
    return value == null ? older.getOrDefault(group, unknown) : value;
  }

  public void put(long blockId, V value) {
    if (recent.size() >= GENERATION_BLOCKS) {
      turn();
    }
    recent.put(BlockGroups.groupOf(blockId), value);
  }

  public void remove(long blockId) {
    recent.remove(BlockGroups.groupOf(blockId));
    older.remove(BlockGroups.groupOf(blockId));
  }

  public void clear() {
    recent.clear();
    older.clear();
  }

  public void tick(long nowMillis) {
    if (nowMillis - turnMillis > generationTime.toMillis()) {
      turnMillis = nowMillis;
      turn();
    }
  }

  /** Forgets the older generation, and reuses its table. */
  private void turn() {
    LongObjectHashMap<V> spare = older;
    spare.clear();
    older = recent;
    recent = spare;
  }
}
