package dev.howdah.namenode.applications;

import com.carrotsearch.hppc.LongObjectHashMap;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Who last opened each block, for reads whose client name says nothing. It keeps two generations,
 * so an entry lasts until it is old or many others have come.
 */
final class Openers {
  private static final int GENERATION_BLOCKS = 100_000;
  private static final Duration GENERATION_TIME = Duration.ofMinutes(10);

  private LongObjectHashMap<Run> recent = new LongObjectHashMap<>();
  private LongObjectHashMap<Run> older = new LongObjectHashMap<>();
  private long turnMillis;

  void put(long blockId, Run opener) {
    if (recent.size() >= GENERATION_BLOCKS) {
      turn();
    }
    recent.put(blockId, opener);
  }

  @Nullable Run of(long blockId) {
    Run opener = recent.get(blockId);
    return opener == null ? older.get(blockId) : opener;
  }

  void tick(long nowMillis) {
    if (nowMillis - turnMillis > GENERATION_TIME.toMillis()) {
      turnMillis = nowMillis;
      turn();
    }
  }

  private void turn() {
    older = recent;
    recent = new LongObjectHashMap<>();
  }
}
