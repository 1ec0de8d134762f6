package dev.howdah.agent.tier;

import dev.howdah.agent.hadoop.PageOwnership;
import dev.howdah.agent.hadoop.Pages;
import dev.howdah.agent.replica.LocalReplicas;
import dev.howdah.agent.tier.device.CacheDirectory;
import dev.howdah.agent.tier.device.Devices;
import dev.howdah.agent.tier.device.WriteBudget;
import dev.howdah.base.config.DramSettings;
import dev.howdah.base.config.Setting;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.config.SiteKeys.DramKind;
import dev.howdah.base.install.PrivateDirectories;
import dev.howdah.base.runtime.Faults;
import dev.howdah.proto.Tier;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the tiers that a DataNode's site files ask for, and chooses each one's {@link Medium}. */
public final class TierFactory {
  private static final Logger LOG = LoggerFactory.getLogger(TierFactory.class);

  private final Configuration site;
  private final String dataNodeUuid;
  private final Devices devices;
  private final Faults faults;
  private final Set<Path> taken = new HashSet<>();

  public TierFactory(Configuration site, String dataNodeUuid, Devices devices, Faults faults) {
    this.site = site;
    this.dataNodeUuid = dataNodeUuid;
    this.devices = devices;
    this.faults = faults;
  }

  /**
   * The tiers on this node, the fastest first.
   *
   * @param maxDramBytes what the node, or the DataNode's cgroup, leaves for a DRAM tier
   */
  public List<CacheTier> local(LocalReplicas replicas, long maxDramBytes) {
    WriteBudget daily = new WriteBudget(SiteKeys.SSD_DAILY_WRITES.in(site), devices.clock());
    return List.of(
        dram(replicas, maxDramBytes),
        make(
            Tier.TIER_PMEM,
            SiteKeys.PMEM_CAPACITY.in(site),
            SiteKeys.PMEM_DIRS,
            FileMedium.USABLE,
            WriteBudget.unlimited()),
        make(
            Tier.TIER_SSD,
            SiteKeys.SSD_CAPACITY.in(site),
            SiteKeys.SSD_DIRS,
            FileMedium.USABLE,
            daily));
  }

  /**
   * Its files lie among the DRAM tier's, whose recovery clears them away. It starts with no room.
   */
  public CacheTier borrowed(Medium lenders) {
    List<CacheDirectory> directories =
        SiteKeys.DRAM_DIRS.in(site).stream()
            .map(root -> directoryIn(root, Tier.TIER_BORROWED))
            .toList();
    directories.forEach(CacheDirectory::markRecovered);
    CacheTier tier =
        new CacheTier(
            Tier.TIER_BORROWED,
            SiteKeys.BORROWED_CAPACITY.in(site),
            directories,
            lenders,
            WriteBudget.unlimited(),
            devices.clock(),
            faults);
    tier.allow(0);
    return tier;
  }

  private CacheTier dram(LocalReplicas replicas, long maxBytes) {
    DramSettings settings = DramSettings.in(site);
    long askedBytes = settings.isAutomatic() ? maxBytes : settings.capacityBytes();
    // One byte holds no copy, and keeps the tier and its warning in the status.
    long capacityBytes = Math.min(askedBytes, Math.max(1, maxBytes));
    CacheTier tier =
        make(
            Tier.TIER_DRAM,
            capacityBytes,
            SiteKeys.DRAM_DIRS,
            dramMedium(replicas, capacityBytes),
            WriteBudget.unlimited());
    if (capacityBytes < askedBytes) {
      tier.warn(
          "cgroup",
          "the memory limit of the DataNode's cgroup leaves it only %d of its %d bytes; raise that limit, or lower %s"
              .formatted(maxBytes, askedBytes, SiteKeys.DRAM_CAPACITY.key()));
    }
    return tier;
  }

  private Medium dramMedium(LocalReplicas replicas, long capacityBytes) {
    if (DramSettings.in(site).isResident()) {
      return new ResidentMedium(replicas, devices.clock());
    }
    DramKind kind = SiteKeys.DRAM_KIND.in(site);
    if (kind == DramKind.COPIED || (kind == DramKind.AUTO && !Pages.hasNativeLibrary())) {
      return FileMedium.USABLE;
    }
    long neededBytes =
        capacityBytes + site.getLongBytes(DFSConfigKeys.DFS_DATANODE_MAX_LOCKED_MEMORY_KEY, 0);
    boolean shared = PageOwnership.isShared(site);
    String obstacle;
    if (Pages.lockableBytes() < neededBytes) {
      obstacle =
          "the DataNode may lock %d bytes and needs %d; install libhadoop and raise ulimit -l"
              .formatted(Pages.lockableBytes(), neededBytes);
    } else if (shared && !PageOwnership.canTakeOver()) {
      obstacle =
          "this kernel has no I/O accounting, so pages that are charged to short-circuit readers could be locked; turn those reads off";
    } else {
      return new LockedMedium(replicas, shared, devices.clock());
    }
    return kind == DramKind.AUTO
        ? FileMedium.USABLE
        : new FileMedium(obstacle + ", or set " + SiteKeys.DRAM_KIND.key() + " to copied");
  }

  private CacheTier make(
      Tier kind, long capacityBytes, Setting<List<Path>> roots, Medium medium, WriteBudget budget) {
    if (capacityBytes > 0) {
      LOG.info(
          "Howdah's {} has {} bytes of {} in {}",
          kind,
          capacityBytes,
          medium.isReadFromReplica() ? "replicas' own pages, with an index" : "copies",
          roots.in(site));
    }
    List<CacheDirectory> directories =
        roots.in(site).stream()
            // Two tiers in one directory would each recover, and then unlink, the other's copies.
            .filter(root -> isFree(root, roots))
            .map(root -> directoryIn(root, kind))
            .toList();
    return new CacheTier(kind, capacityBytes, directories, medium, budget, devices.clock(), faults);
  }

  private CacheDirectory directoryIn(Path root, Tier kind) {
    Path own = root.resolve(dataNodeUuid);
    return new CacheDirectory(
        own,
        devices.open(own, kind != Tier.TIER_SSD),
        PrivateDirectories.ofThisProcess(),
        at -> at.toFile().getUsableSpace());
  }

  private boolean isFree(Path root, Setting<List<Path>> roots) {
    boolean free = taken.add(root);
    if (!free) {
      LOG.warn("Howdah leaves {} out of {}, since a faster tier names it", root, roots.key());
    }
    return free;
  }
}
