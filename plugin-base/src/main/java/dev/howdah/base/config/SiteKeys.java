package dev.howdah.base.config;

import com.google.common.collect.Streams;
import dev.howdah.policy.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/**
 * Every {@code howdah.*} key of the site files. They are declared together because all daemons read
 * the same files, and each must be able to tell another's key from a misspelt one.
 */
public final class SiteKeys {
  /** How the DRAM tier holds a block. */
  public enum DramKind {
    AUTO,
    RESIDENT,
    LOCKED,
    COPIED
  }

  /** Whether a DataNode's volumes are treated as disks that seek. */
  public enum Seeking {
    AUTO,
    ALWAYS,
    NEVER
  }

  /** The daemons that read keys. A bad value turns off only those that read it. */
  public enum Reader {
    NAMENODE,
    DATANODE,
    RESOURCEMANAGER
  }

  private static final Map<Setting<?>, Set<Reader>> READERS = new LinkedHashMap<>();

  public static final Setting<Long> DRAM_CAPACITY =
      ofDataNode(
          Setting.bytesOrAuto(
              "howdah.tier.dram.capacity",
              "The most that the DRAM tier holds. `auto` is three quarters of the memory that is"
                  + " available at the time for a `resident` tier, and 0 for any other. With 0"
                  + " there is no such tier, and the copies in its directories are removed."));
  public static final Setting<List<Path>> DRAM_DIRS =
      ofDataNode(
          Setting.directories(
              "howdah.tier.dram.dirs",
              "/dev/shm/howdah",
              "Where the DRAM tier keeps its files: a page for each copy, or for `copied` the"
                  + " whole copy, which needs a tmpfs. A new copy goes to the directory that holds"
                  + " least."));
  public static final Setting<DramKind> DRAM_KIND =
      ofDataNode(
          Setting.choice(
              "howdah.tier.dram.kind",
              DramKind.AUTO,
              "`resident` keeps a replica's own pages in the page cache, `locked` locks them"
                  + " there, and `copied` keeps a copy on the tmpfs. `auto` is `resident`, unless"
                  + " the tier is elastic or lends. It then locks if libhadoop is loaded and `ulimit -l`"
                  + " covers the capacity plus `dfs.datanode.max.locked.memory`, and copies"
                  + " otherwise."));
  public static final Setting<Boolean> DRAM_ELASTIC =
      ofDataNode(
          Setting.flag(
              "howdah.tier.dram.elastic",
              false,
              "Lets the DRAM tier shrink when the node needs the memory, and grow back to its"
                  + " capacity."));
  public static final Setting<Long> DRAM_FLOOR =
      ofDataNode(
          Setting.bytes(
              "howdah.tier.dram.floor",
              "0",
              "The least that an elastic tier shrinks to. A floor above the capacity counts"
                  + " as the capacity."));
  public static final Setting<Long> MEMORY_LIMIT =
      ofDataNode(
          Setting.bytes(
              "howdah.memory.limit",
              "0",
              "An elastic tier treats the machine as having only this much memory, for all"
                  + " its processes together. 0 means all that it has."));
  public static final Setting<Integer> MEMORY_FREE_PERCENT =
      ofDataNode(
          Setting.integer(
              "howdah.memory.free-percent",
              10,
              1,
              90,
              "The part of each memory limit that an elastic tier leaves available. It must"
                  + " cover what jobs can take in about a second."));
  public static final Setting<Long> PMEM_CAPACITY =
      ofDataNode(
          Setting.bytes(
              "howdah.tier.pmem.capacity",
              "0",
              "The most that the tier in persistent memory holds. With 0 there is no such"
                  + " tier."));
  public static final Setting<List<Path>> PMEM_DIRS =
      ofDataNode(
          Setting.directories(
              "howdah.tier.pmem.dirs",
              "",
              "Where that tier keeps its copies, on mounts with DAX. A directory that two"
                  + " tiers name is left to the faster."));
  public static final Setting<Long> SSD_CAPACITY =
      ofDataNode(
          Setting.bytes(
              "howdah.tier.ssd.capacity",
              "0",
              "The most that the SSD tier holds. With 0 there is no such tier."));
  public static final Setting<List<Path>> SSD_DIRS =
      ofDataNode(
          Setting.directories("howdah.tier.ssd.dirs", "", "Where the SSD tier keeps its copies."));
  public static final Setting<Long> SSD_DAILY_WRITES =
      ofDataNode(
          Setting.bytes(
              "howdah.tier.ssd.daily-writes",
              "1t",
              "What fills may write to the SSD tier in one UTC day."));
  public static final Setting<Long> BORROWED_CAPACITY =
      ofDataNode(
          Setting.bytes(
              "howdah.tier.borrowed.capacity",
              "0",
              "The most that this DataNode keeps in the memory of others."));
  public static final Setting<Integer> BORROWED_DEADLINE_MILLIS =
      ofDataNode(
          Setting.millis(
              "howdah.tier.borrowed.deadline-millis",
              100,
              1,
              3_000,
              "How long a read waits for a lender before it goes on from the disk. A bare"
                  + " number is milliseconds."));
  public static final Setting<Long> LENDING_CAPACITY =
      ofDataNode(
          Setting.bytes(
              "howdah.lending.capacity",
              "0",
              "The most of its DRAM tier that this DataNode lends to others. With 0 it opens"
                  + " no port."));
  public static final Setting<Integer> LENDING_PORT =
      ofDataNode(
          Setting.integer(
              "howdah.lending.port",
              9831,
              0,
              65535,
              "Where a lender listens, on the interface of `dfs.datanode.address`. 0 means"
                  + " any free port."));
  public static final Setting<Boolean> SPEED_CHECK =
      ofDataNode(
          Setting.flag(
              "howdah.tier.speed-check",
              true,
              "Measures each tier, and admits nothing to one that is no faster than the"
                  + " disks."));
  public static final Setting<Long> FILL_RATE =
      ofDataNode(
          Setting.bytes(
              "howdah.tier.fill-rate",
              "512m",
              "The most bytes a second at which each tier is filled. 0 means no limit."));
  public static final Setting<Seeking> VOLUMES_SEEK =
      ofDataNode(
          Setting.choice(
              "howdah.volumes.seek",
              Seeking.AUTO,
              "Whether the volumes seek, and so are read ahead and in long turns. `auto` says so of"
                  + " a device that Linux calls rotational, unless its requests take no longer than"
                  + " flash's. Use `always` for hard disks that a controller or a cloud hides."));

  public static final Setting<Long> NETWORK_RATE =
      ofDataNode(
          Setting.bytes(
              "howdah.network.rate",
              "0",
              "The bytes a second that this worker can send, by which readers are kept from"
                  + " crowding its link. 0 means the speed of its interface, or 10 Gb/s if that"
                  + " tells none, as a virtual machine's does not."));

  public static final Setting<Integer> COORDINATOR_PORT =
      ofAll(
          Setting.integer(
              "howdah.coordinator.port",
              9830,
              1,
              65535,
              "Where each NameNode listens for the other daemons, on the interface that"
                  + " DataNodes use. A suffix `.SERVICE` or `.SERVICE.NAMENODE` sets it for some"
                  + " NameNodes."));
  public static final Setting<Integer> MAX_TRACKED_BLOCKS =
      ofNameNode(
          Setting.integer(
              "howdah.coordinator.max-blocks",
              1_000_000,
              1_000,
              100_000_000,
              "The most blocks whose history is kept. About 16 for each block that the tiers"
                  + " hold is enough. It is lowered to fit the NameNode's heap."));
  public static final Setting<Long> MIN_TIMED_READ =
      ofNameNode(
          Setting.bytes(
              "howdah.coordinator.least-timed-read",
              "32m",
              "The shortest read from which an affinity is learned. Keep it at 8 times what a"
                  + " socket can buffer, which on Linux is 4 MiB."));
  public static final Setting<String> OPERATOR_GROUPS =
      ofNameNode(
          Setting.text(
              "howdah.operator.groups",
              "",
              "The groups, with commas between them, whose members may do all that Howdah offers without being HDFS administrators. They see the names and sizes of all files, but no contents."));
  public static final Setting<String> ZOOKEEPER_QUORUM =
      ofNameNode(
          Setting.text(
              "howdah.zookeeper.quorum",
              "",
              "The ZooKeeper that keeps the policy and the learned affinities, if it is not"
                  + " the one that Hadoop uses."));

  public static final List<Setting<?>> ALL = List.copyOf(READERS.keySet());

  private SiteKeys() {}

  public static boolean isReadBy(Reader daemon, Setting<?> setting) {
    return READERS.getOrDefault(setting, Set.of()).contains(daemon);
  }

  /** One sentence for each value that cannot be used, whichever daemon would read it. */
  public static List<String> badValues(Configuration site) {
    return badValues(site, ALL);
  }

  /** The same for the keys that one daemon reads. */
  public static List<String> badValues(Configuration site, Reader daemon) {
    return badValues(site, ALL.stream().filter(setting -> isReadBy(daemon, setting)).toList());
  }

  private static List<String> badValues(Configuration site, List<Setting<?>> settings) {
    List<String> faults = new ArrayList<>();
    for (String key : keysIn(site)) {
      try {
        named(key, settings).ifPresent(setting -> setting.in(site));
      } catch (IllegalArgumentException e) {
        faults.add(String.valueOf(e.getMessage()));
      }
    }
    return faults;
  }

  /** One sentence for each {@code howdah.*} key that nothing reads, with the nearest real one. */
  public static List<String> unknownKeys(Configuration site) {
    List<String> known = ALL.stream().map(Setting::key).toList();
    return keysIn(site).stream()
        .filter(key -> named(key, ALL).isEmpty())
        .map(
            key ->
                key
                    + " is not a Howdah setting"
                    + Spelling.nearest(key, known)
                        .map(nearest -> "; did you mean " + nearest + "?")
                        .orElse("."))
        .toList();
  }

  /** Expands no variable, since a bad one throws. */
  private static List<String> keysIn(Configuration site) {
    return Streams.stream(site)
        .map(Map.Entry::getKey)
        .filter(key -> key.startsWith("howdah."))
        .sorted()
        .toList();
  }

  private static Optional<Setting<?>> named(String key, List<Setting<?>> settings) {
    String portPrefix = COORDINATOR_PORT.key() + ".";
    if (key.startsWith(portPrefix)) {
      return Optional.of(COORDINATOR_PORT.suffixed(key.substring(portPrefix.length())));
    }
    return settings.stream().filter(setting -> setting.key().equals(key)).findAny();
  }

  private static <T> Setting<T> ofDataNode(Setting<T> setting) {
    READERS.put(setting, Set.of(Reader.DATANODE));
    return setting;
  }

  private static <T> Setting<T> ofNameNode(Setting<T> setting) {
    READERS.put(setting, Set.of(Reader.NAMENODE));
    return setting;
  }

  private static <T> Setting<T> ofAll(Setting<T> setting) {
    READERS.put(setting, Set.of(Reader.values()));
    return setting;
  }
}
