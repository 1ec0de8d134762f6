package dev.howdah.base.config;

import dev.howdah.base.config.SiteKeys.DramKind;
import org.apache.hadoop.conf.Configuration;

/** What the DRAM tier's keys say together. */
public final class DramSettings {
  private final DramKind kind;
  private final long namedBytes;
  private final boolean elastic;
  private final boolean lends;

  private DramSettings(Configuration site) {
    kind = SiteKeys.DRAM_KIND.in(site);
    namedBytes = SiteKeys.DRAM_CAPACITY.in(site);
    elastic = SiteKeys.DRAM_ELASTIC.in(site);
    lends = SiteKeys.LENDING_CAPACITY.in(site) > 0;
  }

  public static DramSettings in(Configuration site) {
    return new DramSettings(site);
  }

  public DramKind kind() {
    return kind;
  }

  /** A tier that is elastic, or lends, has been asked to hold memory of its own. */
  public boolean isResident() {
    return kind == DramKind.RESIDENT || (kind == DramKind.AUTO && !elastic && !lends);
  }

  /** Whether only the node's memory limits it. */
  public boolean isAutomatic() {
    return isResident() && namedBytes == Setting.AUTO_BYTES;
  }

  /** The most that it holds. Memory that jobs cannot have back is never taken unasked. */
  public long capacityBytes() {
    return namedBytes == Setting.AUTO_BYTES && !isResident() ? 0 : namedBytes;
  }

  public boolean followsMemory() {
    return elastic || isAutomatic();
  }

  /** Whether neither the kernel nor the agent would ever take any of it back. */
  public boolean takesFixedMemory() {
    return !followsMemory() && (!isResident() || lends); // Loans are files on the tmpfs.
  }
}
