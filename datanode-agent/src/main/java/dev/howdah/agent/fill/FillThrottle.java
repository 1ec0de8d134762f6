package dev.howdah.agent.fill;

import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.replica.VolumeLoad;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.TokenBucket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Says how long a fill must pause: to keep its tier's rate, and to leave a disk to its readers. Any
 * thread may call.
 */
public final class FillThrottle {
  /** On a disk that is never idle, a fill that yields still takes a MiB this often. */
  static final Duration YIELD = Duration.ofMillis(200);

  /** What an idle tier may save up, so that a lone fill of a small block is not slowed. */
  private static final Duration BURST = Duration.ofMillis(250);

  private final long bytesPerSecond;
  private final VolumeLoad volumeLoad;
  private final Clock clock;
  private final Map<CacheTier, TokenBucket> rates = new ConcurrentHashMap<>();

  /** The rate is for each tier, and 0 is no limit. */
  public FillThrottle(long bytesPerSecond, VolumeLoad volumeLoad, Clock clock) {
    this.bytesPerSecond = bytesPerSecond;
    this.volumeLoad = volumeLoad;
    this.clock = clock;
  }

  /** The pause that keeps the tier's rate, before the task reads so many bytes. */
  long rateNanos(FillTask task, int bytes) {
    return rates
        .computeIfAbsent(task.fill.tier, unused -> new TokenBucket(bytesPerSecond, BURST, clock))
        .take(bytes);
  }

  /**
   * Whether the task must leave the disk to its readers for {@link #YIELD}, before it reads at the
   * offset.
   *
   * @param isInMemory whether the page cache has the chunk there. It is asked only if that matters.
   */
  boolean mustYield(FillTask task, long offset, BooleanSupplier isInMemory) {
    return task.yields()
        && offset % Chunks.CHUNK_BYTES == 0
        && needsDisk(task.fill.source, offset)
        && volumeLoad.of(task.volume).isBusy(clock.nanoTime())
        && !isInMemory.getAsBoolean();
  }

  private static boolean needsDisk(@Nullable CachedReplica source, long offset) {
    return source == null || source.isRetired() || !source.header().chunks().has(offset);
  }
}
