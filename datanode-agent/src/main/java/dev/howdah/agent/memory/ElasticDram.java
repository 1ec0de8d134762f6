package dev.howdah.agent.memory;

import dev.howdah.agent.tier.CacheTier;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.host.LinuxHost;
import dev.howdah.base.host.MemoryLimit;
import dev.howdah.base.runtime.Clock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/**
 * Keeps the DRAM tier's capacity in step with the node's memory. The coordinator hears of each
 * change and chooses what leaves; {@code LocalEvictor} sees to it that something does. For one
 * thread.
 */
public final class ElasticDram {
  private final CacheTier dram;
  private final MemoryLimits limits;
  private final Elasticity elasticity;
  private final Clock clock;
  private volatile long spareBytes;
  private long heldAtLastLookBytes;
  private boolean everRead;

  public ElasticDram(CacheTier dram, Configuration site, LinuxHost host, Clock clock) {
    this.clock = clock;
    this.dram = dram;
    limits = new MemoryLimits(host, SiteKeys.MEMORY_LIMIT.in(site), clock);
    elasticity =
        new Elasticity(
            SiteKeys.DRAM_FLOOR.in(site),
            dram.configuredBytes(),
            SiteKeys.MEMORY_FREE_PERCENT.in(site));
  }

  /** A resident tier need not hurry, since the kernel takes what a job needs. */
  public Duration period() {
    return Duration.ofMillis(dram.isReclaimable() ? 1000 : 100);
  }

  /** As of the last look. Any thread may ask. */
  public long spareBytes() {
    return spareBytes;
  }

  /** While the figures cannot be read the capacity stays; if they never could, at the floor. */
  public void look() throws IOException {
    boolean recovering = dram.isBeingRecovered();
    long heldBefore = dram.usedBytes();
    if (heldBefore < heldAtLastLookBytes) {
      limits.noteFreed();
    }
    heldAtLastLookBytes = heldBefore;
    List<MemoryLimit> readings;
    try {
      readings = limits.read(dram.keepsDataInFiles() ? heldBefore : 0);
    } catch (IOException e) {
      if (!everRead) {
        dram.allow(elasticity.floorBytes());
      }
      dram.warn(
          "memory",
          "the node's memory cannot be read (%s), so the capacity is fixed; mend that, or set %s to off and name a capacity"
              .formatted(e, SiteKeys.DRAM_ELASTIC.key()));
      throw e;
    }
    everRead = true;
    dram.warn("memory", "");
    MemoryLimit tightest = elasticity.tightest(readings);
    spareBytes = elasticity.spareBytes(tightest);
    if (recovering && spareBytes >= 0) {
      return; // The copies that are not counted yet would pass for other processes' memory.
    }
    // The larger, or an unlink during the reading would pass for a loss of room.
    long heldBytes = Math.max(heldBefore, dram.usedBytes());
    dram.allow(
        dram.isReclaimable()
            ? elasticity.capacityInPageCache(readings, heldBytes, clock.nanoTime())
            : elasticity.capacityAfter(tightest, heldBytes, clock.nanoTime()));
  }
}
