package dev.howdah.cacheadmin;

import dev.howdah.base.Daemon;
import dev.howdah.base.Setting;
import dev.howdah.base.SiteKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/**
 * Whether a DataNode will be able to use its tiers' folders. Unlike the agent's own check, this
 * makes no folder, since it may run as another user.
 */
final class TierFolders {
  private static final int WRITABLE_BY_ALL = 1 << 1;
  private static final int WRITABLE_BY_GROUP = 1 << 4;
  private static final int STICKY = 1 << 9;

  private record Tier(Setting<Long> capacity, Setting<List<Path>> folders) {}

  private static final List<Tier> TIERS =
      List.of(
          new Tier(SiteKeys.DRAM_CAPACITY, SiteKeys.DRAM_FOLDERS),
          new Tier(SiteKeys.PMEM_CAPACITY, SiteKeys.PMEM_FOLDERS),
          new Tier(SiteKeys.SSD_CAPACITY, SiteKeys.SSD_FOLDERS));

  private TierFolders() {}

  /** The site's values must be readable. */
  static List<Finding> check(Configuration site) {
    List<Tier> used = TIERS.stream().filter(tier -> tier.capacity().in(site) > 0).toList();
    if (used.isEmpty()) {
      String remedy = "Set " + SiteKeys.DRAM_CAPACITY.key() + ", or another tier's.";
      return List.of(new Finding(Finding.WARNING, "tiers", "No tier has a capacity.", remedy));
    }
    List<Finding> findings = new ArrayList<>();
    for (Tier tier : used) {
      String key = tier.folders().key();
      if (tier.folders().in(site).isEmpty()) {
        String message = tier.capacity().key() + " is set, but the tier has no folder.";
        findings.add(new Finding(Finding.ERROR, "tiers", message, "Set " + key + "."));
      }
      for (Path folder : tier.folders().in(site)) {
        String remedy =
            "Make a folder of mode 700 for the DataNode's user, and name it in " + key + ".";
        problemOf(folder, site)
            .ifPresent(
                problem ->
                    findings.add(
                        new Finding(Finding.ERROR, "tiers", folder + " " + problem + ".", remedy)));
      }
    }
    return findings;
  }

  private static Optional<String> problemOf(Path folder, Configuration site) {
    Path nearest = folder;
    while (!Files.exists(nearest, LinkOption.NOFOLLOW_LINKS)) {
      nearest = Objects.requireNonNull(nearest.getParent());
    }
    try {
      int mode = (int) Files.getAttribute(nearest, "unix:mode");
      boolean owned = belongsToDataNode(nearest, site);
      if (!nearest.equals(folder)) {
        boolean writable = owned || (mode & (WRITABLE_BY_ALL | WRITABLE_BY_GROUP)) != 0;
        return Files.isDirectory(nearest) && writable
            ? Optional.empty()
            : Optional.of("is missing, and the DataNode cannot make it in " + nearest);
      } else if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
        return Optional.of("is a file or a symbolic link");
      } else if (!owned) {
        return Optional.of("belongs to " + Files.getOwner(folder) + ", not the DataNode's user");
      } else if ((mode & (WRITABLE_BY_ALL | STICKY)) == WRITABLE_BY_ALL) {
        return Optional.of("can be changed by every user");
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of("cannot be examined: " + e);
    }
  }

  /** Its user is the owner of its data or, before its first start, the user of this command. */
  private static boolean belongsToDataNode(Path path, Configuration site) throws IOException {
    List<Path> data = Daemon.DATANODE.foldersHere(site);
    String user =
        data.isEmpty() ? System.getProperty("user.name") : Files.getOwner(data.get(0)).getName();
    return Files.getOwner(path).getName().equals(user);
  }
}
