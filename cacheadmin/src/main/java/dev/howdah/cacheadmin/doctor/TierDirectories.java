package dev.howdah.cacheadmin.doctor;

import dev.howdah.api.Finding;
import dev.howdah.base.config.DramSettings;
import dev.howdah.base.config.Setting;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.install.HadoopDaemon;
import dev.howdah.base.install.PrivateDirectories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Whether a DataNode will be able to use its tiers' directories. */
final class TierDirectories {
  private record Tier(Setting<Long> capacity, Setting<List<Path>> directories) {
    boolean isUsedIn(Configuration site) {
      return capacity.equals(SiteKeys.DRAM_CAPACITY)
          ? DramSettings.in(site).capacityBytes() > 0
          : capacity.in(site) > 0;
    }
  }

  private static final List<Tier> TIERS =
      List.of(
          new Tier(SiteKeys.DRAM_CAPACITY, SiteKeys.DRAM_DIRS),
          new Tier(SiteKeys.PMEM_CAPACITY, SiteKeys.PMEM_DIRS),
          new Tier(SiteKeys.SSD_CAPACITY, SiteKeys.SSD_DIRS));

  private TierDirectories() {}

  /** The site's values must be readable. */
  static List<Finding> check(Configuration site) {
    List<Tier> used = TIERS.stream().filter(tier -> tier.isUsedIn(site)).toList();
    if (used.isEmpty()) {
      String remedy = "Set " + SiteKeys.DRAM_CAPACITY.key() + ", or another tier's.";
      return List.of(new Finding(Finding.WARNING, "tiers", "No tier has a capacity.", remedy));
    }
    List<Finding> findings = new ArrayList<>();
    Set<Path> taken = new HashSet<>();
    for (Tier tier : used) {
      String key = tier.directories().key();
      if (tier.directories().in(site).isEmpty()) {
        String message = tier.capacity().key() + " is set, but the tier has no directory.";
        findings.add(new Finding(Finding.ERROR, "tiers", message, "Set " + key + "."));
      }
      for (Path directory : tier.directories().in(site)) {
        if (!taken.add(directory)) {
          String message = directory + " is named twice, and only the faster tier will use it.";
          findings.add(new Finding(Finding.WARNING, "tiers", message, "Change " + key + "."));
        }
        try {
          ofDataNode(site).inspect(directory);
        } catch (IOException e) {
          String remedy =
              "Make a directory of mode 700 for the DataNode's user, and name it in " + key + ".";
          findings.add(new Finding(Finding.ERROR, "tiers", e.getMessage() + ".", remedy));
        }
      }
    }
    return findings;
  }

  /** Its user is the owner of its data or, before its first start, the user of this command. */
  private static PrivateDirectories ofDataNode(Configuration site) throws IOException {
    List<Path> data = HadoopDaemon.DATANODE.foldersHere(site);
    return data.isEmpty()
        ? PrivateDirectories.ofThisProcess()
        : new PrivateDirectories(PrivateDirectories.ownerOf(data.get(0)));
  }
}
