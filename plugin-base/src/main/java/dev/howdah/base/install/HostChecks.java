package dev.howdah.base.install;

import dev.howdah.base.config.DramSettings;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.host.LinuxHost;
import dev.howdah.base.host.Mount;
import dev.howdah.policy.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether a DataNode's host can hold the tiers that its site files ask for. The DataNode's own keys
 * must be readable.
 *
 * <p>Each finding is a sentence with its remedy. It holds no figure that varies between like hosts,
 * so that a thousand of them make one finding.
 */
public final class HostChecks {
  private interface Check {
    void run(List<String> findings) throws IOException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(HostChecks.class);
  private static final Pattern MAX_HEAP = Pattern.compile("-Xmx(\\d{1,12}[kKmMgG]?)\\b");

  private final LinuxHost host;
  private final long maxHeapBytes;

  HostChecks(LinuxHost host, long maxHeapBytes) {
    this.host = host;
    this.maxHeapBytes = maxHeapBytes;
  }

  /**
   * For a command that runs as the DataNode's user, in its container if it has one. The DataNode
   * will have this JVM's heap, unless its own options name another.
   */
  public static HostChecks beforeStart(Map<String, String> environment) {
    return new HostChecks(
        LinuxHost.local(),
        MAX_HEAP
            .matcher(environment.getOrDefault("HDFS_DATANODE_OPTS", ""))
            .results()
            .mapToLong(option -> Units.parseBytes(option.group(1)))
            .reduce(Runtime.getRuntime().maxMemory(), (earlier, later) -> later));
  }

  /** What the kernel would kill the DataNode for, if the tier were not lowered. */
  public List<String> errors(Configuration site) {
    return run(
        findings -> {
          DramSettings dram = DramSettings.in(site);
          if (dram.takesFixedMemory()
              && dram.capacityBytes() > host.maxFixedDramBytes(maxHeapBytes)) {
            findings.add(
                SiteKeys.DRAM_CAPACITY.key()
                    + " does not fit beside the heap in the DataNode's cgroup limit, so the tier is"
                    + " smaller than that; lower it, or raise the limit.");
          }
        });
  }

  /** What keeps a tier from holding its capacity in the storage that is meant. */
  public List<String> warnings(Configuration site) {
    return run(
        findings -> {
          checkDram(site, findings);
          checkDirectAccess(site, findings);
        });
  }

  /** What may slow or empty the DRAM tier some day. */
  public List<String> advice(Configuration site) {
    return run(
        findings -> {
          DramSettings dram = DramSettings.in(site);
          // A resident tier that loses its index fills again from the same pages.
          if (dram.capacityBytes() > 0 && !dram.isResident()) {
            checkSwap(site, findings);
            checkRemoveIpc(site, findings);
          }
        });
  }

  private void checkDram(Configuration site, List<String> findings) throws IOException {
    DramSettings dram = DramSettings.in(site);
    long capacityBytes = dram.isAutomatic() ? 0 : dram.capacityBytes();
    LinuxHost.Memory memory = host.memory();
    // Shared memory counts as free, since the copies from before a restart are in it.
    if (capacityBytes > memory.availableBytes() + memory.sharedBytes()) {
      findings.add(
          SiteKeys.DRAM_CAPACITY.key()
              + " is more than the memory that was free when it was checked; lower it, or"
              + " leave less to YARN.");
    }
    List<Mount> mounts = mountsOfDramFiles(site);
    List<Long> sizes = mounts.stream().map(mount -> tmpfsBytes(mount, memory)).toList();
    if (!sizes.isEmpty()
        && !sizes.contains(0L)
        && sizes.stream().mapToLong(Long::longValue).sum() < capacityBytes) {
      findings.add(
          SiteKeys.DRAM_CAPACITY.key()
              + " is more than the size of the tmpfs at "
              + mounts.stream().map(Mount::point).collect(Collectors.joining(" and "))
              + ", so copies in files cannot fill the tier; remount it with a larger size.");
    }
  }

  /** 0 if it has no limit or is no tmpfs. Linux shows no size when it is the default. */
  private static long tmpfsBytes(Mount mount, LinuxHost.Memory memory) {
    return mount.type().equals("tmpfs")
        ? mount.option("size").map(Units::parseBytes).orElse(memory.totalBytes() / 2)
        : 0;
  }

  private void checkDirectAccess(Configuration site, List<String> findings) throws IOException {
    if (SiteKeys.PMEM_CAPACITY.in(site) == 0) {
      return;
    }
    for (Mount mount : mountsOf(SiteKeys.PMEM_DIRS.in(site))) {
      if (!mount.options().contains("dax") && !mount.options().contains("dax=always")) {
        findings.add(
            SiteKeys.PMEM_DIRS.key()
                + " names a directory on "
                + mount.point()
                + ", which is not mounted with DAX, so its copies take up page cache; mount it"
                + " with -o dax=always.");
      }
    }
  }

  private void checkSwap(Configuration site, List<String> findings) throws IOException {
    boolean hasSwap = host.memory().swapBytes() > 0;
    for (Mount mount : mountsOfDramFiles(site)) {
      if (hasSwap && mount.type().equals("tmpfs") && !mount.options().contains("noswap")) {
        findings.add(
            "This host has swap, so copies in the tmpfs at "
                + mount.point()
                + " can be swapped out, and are then read from a disk; use a tmpfs that is mounted"
                + " with -o noswap (Linux 6.4 or later), or turn swap off.");
      }
    }
  }

  private void checkRemoveIpc(Configuration site, List<String> findings) throws IOException {
    if (SiteKeys.DRAM_DIRS.in(site).stream().anyMatch(each -> each.startsWith("/dev/shm"))
        && host.removesSharedMemoryAtLogout()) {
      findings.add(
          SiteKeys.DRAM_DIRS.key()
              + " names a directory in /dev/shm, which systemd empties whenever this user logs"
              + " out; give the tier a tmpfs of its own, or set RemoveIPC=no in logind.conf.");
    }
  }

  private List<Mount> mountsOfDramFiles(Configuration site) throws IOException {
    DramSettings dram = DramSettings.in(site);
    boolean onlyIndex = dram.isResident() || dram.kind() == SiteKeys.DramKind.LOCKED;
    return mountsOf(onlyIndex ? List.of() : SiteKeys.DRAM_DIRS.in(site));
  }

  private List<Mount> mountsOf(List<Path> directories) throws IOException {
    List<Mount> mounts = new ArrayList<>();
    for (Path directory : directories) {
      host.mountOf(directory).filter(mount -> !mounts.contains(mount)).ifPresent(mounts::add);
    }
    return mounts;
  }

  private static List<String> run(Check check) {
    List<String> findings = new ArrayList<>();
    try {
      check.run(findings);
    } catch (IOException | IllegalArgumentException e) {
      LOG.debug("Howdah does not judge a host whose kernel's tables it cannot read", e);
    }
    return findings;
  }
}
