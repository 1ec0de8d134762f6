package dev.howdah.agent.tier;

import dev.howdah.agent.hadoop.Pages;
import dev.howdah.base.Faults;
import dev.howdah.base.PrivateFolders;
import dev.howdah.base.Setting;
import dev.howdah.base.SiteKeys;
import dev.howdah.base.SiteKeys.DramKind;
import dev.howdah.proto.Tier;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes the tiers that a DataNode's site files ask for. It does no I/O. */
public final class Tiers {
  private static final Logger LOG = LoggerFactory.getLogger(Tiers.class);

  private final Configuration site;
  private final String dataNodeUuid;
  private final Faults faults;
  private final Set<Path> taken = new HashSet<>();

  private Tiers(Configuration site, String dataNodeUuid, Faults faults) {
    this.site = site;
    this.dataNodeUuid = dataNodeUuid;
    this.faults = faults;
  }

  /** All three, the fastest first. */
  public static List<FileTier> of(Configuration site, String dataNodeUuid, Faults faults) {
    Tiers tiers = new Tiers(site, dataNodeUuid, faults);
    WriteBudget budget =
        new WriteBudget(SiteKeys.SSD_DAILY_WRITES.in(site), InstantSource.system());
    return List.of(
        tiers.make(
            Tier.TIER_DRAM, SiteKeys.DRAM_CAPACITY, SiteKeys.DRAM_FOLDERS, tiers.dramRules()),
        tiers.make(
            Tier.TIER_PMEM, SiteKeys.PMEM_CAPACITY, SiteKeys.PMEM_FOLDERS, FileTier.Rules.plain()),
        tiers.make(
            Tier.TIER_SSD,
            SiteKeys.SSD_CAPACITY,
            SiteKeys.SSD_FOLDERS,
            new FileTier.Rules(false, budget, "")));
  }

  /**
   * Its files lie among the DRAM tier's, whose recovery clears them away. It starts with no room.
   */
  public static FileTier borrowed(
      Configuration site, String dataNodeUuid, Annex.Source lenders, Faults faults) {
    Tiers tiers = new Tiers(site, dataNodeUuid, faults);
    List<Folder> folders =
        SiteKeys.DRAM_FOLDERS.in(site).stream()
            .map(root -> tiers.folderIn(root, Tier.TIER_BORROWED))
            .toList();
    folders.forEach(Folder::markRecovered);
    FileTier tier =
        new FileTier(
            Tier.TIER_BORROWED,
            SiteKeys.BORROWED_CAPACITY.in(site),
            folders,
            new FileTier.Rules(false, WriteBudget.unlimited(), "", lenders),
            faults);
    tier.allow(0);
    return tier;
  }

  private FileTier make(
      Tier kind, Setting<Long> capacity, Setting<List<Path>> roots, FileTier.Rules rules) {
    long capacityBytes = capacity.in(site);
    if (capacityBytes > 0) {
      LOG.info(
          "Howdah's {} has {} bytes of {} in {}",
          kind,
          capacityBytes,
          rules.locks() ? "locked pages, with an index" : "copies",
          roots.in(site));
    }
    List<Folder> folders =
        roots.in(site).stream()
            // Two tiers in one folder would each recover, and then unlink, the other's copies.
            .filter(root -> isFree(root, roots))
            .map(root -> folderIn(root, kind))
            .toList();
    return new FileTier(kind, capacityBytes, folders, rules, faults);
  }

  private Folder folderIn(Path root, Tier kind) {
    Path own = root.resolve(dataNodeUuid);
    return new Folder(
        own,
        new Device(own, kind != Tier.TIER_SSD, faults.threads("device")),
        PrivateFolders.ofThisProcess(),
        at -> at.toFile().getUsableSpace());
  }

  private boolean isFree(Path root, Setting<List<Path>> roots) {
    boolean free = taken.add(root);
    if (!free) {
      LOG.warn("Howdah leaves {} out of {}, since a faster tier names it", root, roots.key());
    }
    return free;
  }

  private FileTier.Rules dramRules() {
    DramKind kind = SiteKeys.DRAM_KIND.in(site);
    long neededBytes =
        SiteKeys.DRAM_CAPACITY.in(site)
            + site.getLongBytes(DFSConfigKeys.DFS_DATANODE_MAX_LOCKED_MEMORY_KEY, 0);
    if (kind == DramKind.COPIED || (kind == DramKind.AUTO && !Pages.hasNativeLibrary())) {
      return FileTier.Rules.plain();
    }
    boolean fits = Pages.lockableBytes() >= neededBytes;
    String problem =
        fits || kind == DramKind.AUTO
            ? ""
            : "the DataNode may lock %d bytes and needs %d; install libhadoop and raise ulimit -l, or set %s to copied"
                .formatted(Pages.lockableBytes(), neededBytes, SiteKeys.DRAM_KIND.key());
    return new FileTier.Rules(fits, WriteBudget.unlimited(), problem);
  }
}
