package dev.howdah.sandbox.model;

import dev.howdah.policy.Units;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.model.hadoop.ModelledDisks;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;

/**
 * One worker's modelled disk and page cache.
 *
 * @param seek paid by a request that does not follow on from the disk's last one
 * @param extentBytes the unit in which the disk is read and the page cache is kept
 */
public record Hardware(long bytesPerSecond, Duration seek, long extentBytes, long pageCacheBytes) {
  private static final String PLUGINS_KEY = "dfs.datanode.plugins";
  private static final String RATE_KEY = "sandbox.model.disk.bytes-per-second";
  private static final String SEEK_KEY = "sandbox.model.disk.seek";
  private static final String EXTENT_KEY = "sandbox.model.extent";
  private static final String PAGE_CACHE_KEY = "sandbox.model.page-cache";

  public Hardware {
    require(bytesPerSecond > 0, RATE_KEY + " must be above 0");
    require(!seek.isNegative(), SEEK_KEY + " must not be negative");
    require(extentBytes >= 4096, EXTENT_KEY + " must be at least 4k");
    require(pageCacheBytes >= 0, PAGE_CACHE_KEY + " must not be negative");
  }

  /** What the site keys say, with these values for the keys that are not set. */
  public Hardware overriddenBy(Configuration site) {
    return new Hardware(
        site.getLongBytes(RATE_KEY, bytesPerSecond),
        Duration.ofNanos(site.getTimeDuration(SEEK_KEY, seek.toNanos(), TimeUnit.NANOSECONDS)),
        site.getLongBytes(EXTENT_KEY, extentBytes),
        site.getLongBytes(PAGE_CACHE_KEY, pageCacheBytes));
  }

  /**
   * Slow enough to show beside the start of a task's JVM, on cores that all workers share. The page
   * cache is half of the tier, as on the published cluster.
   */
  public static Hardware forJobs(long tierBytes) {
    return new Hardware(1 << 20, Duration.ofMillis(8), 128 << 10, tierBytes / 2);
  }

  /** The model that {@link #applyTo} put in these options, if it did. */
  public static Optional<Hardware> in(ClusterOptions options) {
    Configuration site = new Configuration(false);
    options.site().forEach(site::set);
    return site.getTrimmedStringCollection(PLUGINS_KEY).contains(ModelledDisks.class.getName())
        ? Optional.of(forJobs(0).overriddenBy(site))
        : Optional.empty();
  }

  public String toText() {
    return "modelled: %s a second, behind %s of page cache"
        .formatted(Units.formatBytes(bytesPerSecond), Units.formatBytes(pageCacheBytes));
  }

  public Hardware withPageCacheBytes(long bytes) {
    return new Hardware(bytesPerSecond, seek, extentBytes, bytes);
  }

  /** Options whose DataNodes read their replicas through this model. */
  public ClusterOptions applyTo(ClusterOptions options) {
    String others = options.site().getOrDefault(PLUGINS_KEY, "");
    return options
        .withSiteKey(PLUGINS_KEY, ModelledDisks.class.getName() + "," + others)
        .withSiteKey(RATE_KEY, String.valueOf(bytesPerSecond))
        .withSiteKey(SEEK_KEY, seek.toNanos() + "ns")
        .withSiteKey(EXTENT_KEY, String.valueOf(extentBytes))
        .withSiteKey(PAGE_CACHE_KEY, String.valueOf(pageCacheBytes))
        // The scanner's pace is not scaled down, so it would take the whole disk.
        .withSiteKey("dfs.block.scanner.volume.bytes.per.second", "0");
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(message);
    }
  }
}
