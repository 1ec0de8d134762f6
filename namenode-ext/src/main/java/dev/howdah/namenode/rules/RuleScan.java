package dev.howdah.namenode.rules;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.howdah.namenode.hadoop.Directories;
import dev.howdah.namenode.hadoop.Namespace;
import dev.howdah.policy.CacheRule;
import dev.howdah.policy.Exclusions;
import dev.howdah.policy.Glob;
import dev.howdah.policy.TablePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import org.apache.hadoop.hdfs.DFSUtil;
import org.jspecify.annotations.Nullable;

/** One walk of one rule's tree, which finds the blocks to keep. */
final class RuleScan {
  /** Of files and directories. The walk stops there. */
  static final int MAX_ENTRIES = 1_000_000;

  /** As {@link Directories#list}. */
  interface Lister {
    Directories.Part list(String path, byte[] after, long sinceMillis) throws IOException;
  }

  private interface Visitor {
    void visit(String path, Directories.Entry entry) throws IOException;
  }

  /** What the rules before have left, and the blocks that they have taken. */
  static final class Budget {
    final LongHashSet taken = new LongHashSet();
    long bytes;
    long blocks;

    Budget(long bytes, long blocks) {
      this.bytes = bytes;
      this.blocks = blocks;
    }
  }

  /**
   * What was found.
   *
   * @param files all that the rule wants, as are {@code blocks} and {@code bytes}
   * @param blockIds those that are within the budget, of the newest files first
   */
  record Result(
      CacheRule rule,
      long files,
      long blocks,
      long bytes,
      LongArrayList blockIds,
      LongArrayList blockBytes,
      @Nullable String problem) {}

  private static final int MAX_DEPTH = 100;
  private static final long NO_FILES = Long.MAX_VALUE;
  private static final Comparator<Directories.Entry> OLDEST_FIRST =
      Comparator.comparingLong(Directories.Entry::modifiedMillis)
          .thenComparingLong(file -> file.blockIds()[0]);

  private final Lister lister;
  private final CacheRule rule;
  private final Exclusions exclusions;
  private final Budget budget;
  private final long sinceMillis;
  private final PriorityQueue<Directories.Entry> chosen = new PriorityQueue<>(OLDEST_FIRST);

  private int entries;
  private long files;
  private long blocks;
  private long bytes;
  private boolean matched;
  private boolean metExclusion;
  private boolean overBudget;
  private boolean tooDeep;

  private RuleScan(Lister lister, CacheRule rule, Exclusions exclusions, Budget budget, long now) {
    this.lister = lister;
    this.rule = rule;
    this.exclusions = exclusions;
    this.budget = budget;
    sinceMillis = rule.keep() == CacheRule.Keep.WRITTEN ? now - rule.time().toMillis() : 0;
  }

  /** Takes what it chooses out of the budget. The time is the calendar's. */
  static Result of(
      Lister lister, CacheRule rule, Exclusions exclusions, Budget budget, long nowMillis)
      throws IOException {
    RuleScan scan = new RuleScan(lister, rule, exclusions, budget, nowMillis);
    String root = rule.path().root();
    if (DFSUtil.isValidName(root) && Namespace.isRealPath(root)) {
      if (rule.path().covers(root)) {
        scan.takeMatch(root);
      } else {
        scan.search(root);
      }
    }
    return scan.result();
  }

  private void search(String directory) throws IOException {
    each(
        directory,
        sinceMillis,
        (path, entry) -> {
          if (!rule.path().covers(path)) {
            if (entry.directory() && rule.path().mayCoverBelow(path)) {
              search(path);
            }
          } else if (entry.directory()) {
            takeMatch(path);
          } else if (rule.keep() != CacheRule.Keep.NEWEST) {
            takeFile(path, entry);
          }
        });
  }

  private void takeMatch(String path) throws IOException {
    if (rule.keep() == CacheRule.Keep.NEWEST) {
      takeNewest(path, rule.partitions(), false);
    } else {
      takeTree(path);
    }
  }

  private void takeTree(String directory) throws IOException {
    if (!isExcluded(directory)) {
      each(
          directory,
          sinceMillis,
          (path, entry) -> {
            if (entry.directory()) {
              takeTree(path);
            } else {
              takeFile(path, entry);
            }
          });
    }
  }

  /**
   * A partition is a directory with an order that holds no more such. Above the first level that
   * has an order, as with {@code region=eu/day=1}, each directory has its own newest.
   *
   * @return the number of partitions with files that were taken
   */
  private int takeNewest(String directory, int most, boolean isPartition) throws IOException {
    List<String> ordered = new ArrayList<>();
    List<String> others = new ArrayList<>();
    each(
        directory,
        NO_FILES,
        (path, entry) -> {
          if (!entry.name().startsWith("_") && !entry.name().startsWith(".")) {
            (TablePaths.isOrderedPartition(entry.name()) ? ordered : others).add(entry.name());
          }
        });
    if (ordered.isEmpty() && isPartition) {
      long before = files;
      takeTree(directory);
      return files > before ? 1 : 0;
    }
    for (String name : ordered.isEmpty() ? others : List.<String>of()) {
      takeNewest(childOf(directory, name), most, false);
    }
    int taken = 0;
    for (String name : TablePaths.newestFirst(ordered)) {
      taken += taken < most ? takeNewest(childOf(directory, name), most - taken, true) : 0;
    }
    return taken;
  }

  /** When the budget runs out, the oldest files make way. */
  private void takeFile(String path, Directories.Entry file) {
    matched = true;
    if (file.blockIds().length == 0 || isExcluded(path)) {
      return;
    }
    files++;
    blocks += file.blockIds().length;
    bytes += bytesOf(file);

    chosen.add(file);
    charge(file, -1);
    while (budget.bytes < 0 || budget.blocks < 0) {
      overBudget = true;
      charge(chosen.remove(), 1);
    }
  }

  /** A file that an earlier rule keeps takes no more room, but heap all the same. */
  private void charge(Directories.Entry file, int sign) {
    budget.bytes += budget.taken.contains(file.blockIds()[0]) ? 0 : sign * bytesOf(file);
    budget.blocks += (long) sign * file.blockIds().length;
  }

  private boolean isExcluded(String path) {
    Optional<Glob> pattern = exclusions.ruleFor(path);
    metExclusion |= pattern.isPresent() && !Exclusions.isStaging(pattern.get());
    return pattern.isPresent();
  }

  private void each(String directory, long filesSinceMillis, Visitor visitor) throws IOException {
    // The walk recurses, and renames can nest directories without end.
    if (directory.chars().filter(character -> character == '/').count() > MAX_DEPTH) {
      tooDeep = true;
      return;
    }
    for (byte[] after = {}; after != null && entries <= MAX_ENTRIES; ) {
      Directories.Part part = lister.list(directory, after, filesSinceMillis);
      entries += part.seen();
      for (Directories.Entry entry : part.entries()) {
        visitor.visit(childOf(directory, entry.name()), entry);
      }
      after = part.next();
    }
  }

  private Result result() {
    List<Directories.Entry> kept = new ArrayList<>(chosen);
    kept.sort(OLDEST_FIRST.reversed());

    LongArrayList blockIds = new LongArrayList();
    LongArrayList blockBytes = new LongArrayList();
    for (Directories.Entry file : kept) {
      budget.taken.add(file.blockIds()[0]);
      blockIds.add(file.blockIds());
      blockBytes.add(file.blockBytes());
    }
    blockIds.trimToSize();
    blockBytes.trimToSize();
    return new Result(rule, files, blocks, bytes, blockIds, blockBytes, problem());
  }

  private @Nullable String problem() {
    if (entries > MAX_ENTRIES) {
      return "Its tree has more than "
          + MAX_ENTRIES
          + " files and directories, and the rest is passed over. Name a part of it.";
    }
    if (overBudget) {
      return "The rules want more than the tiers hold, or more than "
          + RuleKeeper.MAX_BLOCKS
          + " blocks, so only its newest files are kept. Narrow the rules, or add capacity.";
    }
    if (tooDeep) {
      return "Directories more than " + MAX_DEPTH + " deep are passed over.";
    }
    if (metExclusion) {
      return "The policy's exclude list covers files of its tree, and comes first.";
    }
    if (matched || rule.keep() == CacheRule.Keep.WRITTEN) {
      return null;
    }
    return rule.keep() == CacheRule.Keep.NEWEST
        ? "It matches no partition that is named by a date or a number, such as day=2026-01-31."
        : "It matches no file.";
  }

  private static long bytesOf(Directories.Entry file) {
    return Arrays.stream(file.blockBytes()).sum();
  }

  private static String childOf(String directory, String name) {
    return name.isEmpty() ? directory : (directory.equals("/") ? "/" : directory + "/") + name;
  }
}
