package dev.howdah.namenode.usage;

import com.carrotsearch.hppc.cursors.LongObjectCursor;
import com.google.common.primitives.Longs;
import dev.howdah.api.UsageReport;
import dev.howdah.policy.TablePaths;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * The last week's reads by table, queue, user and file. Any thread but the coordinator's may call.
 */
public final class UsageAccounts {
  public static final Duration LONGEST_PERIOD = UsageHistory.LONGEST;

  private static final long MILLIS_BETWEEN_SWEEPS = 600_000;

  /** The coordinator's sums since it was last asked. */
  public interface Source {
    PendingUsage take() throws IOException;
  }

  /** Finds those of the paths that do not exist. */
  public interface Census {
    Set<String> missingAmong(List<String> paths) throws IOException;
  }

  private final Source source;
  private final Function<List<Long>, Map<Long, String>> pathsOfBlocks;
  private final Census census;
  private final LongSupplier clockMillis;
  private volatile long startMillis;

  /** Held from taking sums until they are entered, so that no report lacks any. */
  private final Object entering = new Object();

  private long sweptMillis;
  private final long unitBytes;
  private final Map<UsageReport.By, UsageLedger> ledgers = new EnumMap<>(UsageReport.By.class);

  /** The NameNode's while it is active. The ledgers start again with each. */
  private OptionalLong epoch = OptionalLong.empty();

  private long enteredMillis;

  /**
   * The clock never goes back. Blocks of no file have no path.
   *
   * @param maxHeapBytes the NameNode's. The ledgers may take a seventieth, from 30 to 120 MiB.
   */
  public UsageAccounts(
      Source source,
      Function<List<Long>, Map<Long, String>> pathsOfBlocks,
      Census census,
      LongSupplier clockMillis,
      long maxHeapBytes) {
    unitBytes = Math.max(1 << 20, Math.min(4 << 20, maxHeapBytes / 2048));
    this.source = source;
    this.pathsOfBlocks = pathsOfBlocks;
    this.census = census;
    this.clockMillis = clockMillis;
    startMillis = clockMillis.getAsLong();
    enteredMillis = startMillis;
    sweptMillis = startMillis;
  }

  /** Call every few seconds, from one thread. */
  public void tick() throws IOException {
    catchUp();
    if (clockMillis.getAsLong() - sweptMillis >= MILLIS_BETWEEN_SWEEPS) {
      sweptMillis = clockMillis.getAsLong();
      for (UsageReport.By by : List.of(UsageReport.By.TABLE, UsageReport.By.FILE)) {
        dropMissing(by, namesIn(by));
      }
    }
  }

  /** Enters the reads that the coordinator has seen since the last call. */
  public void catchUp() throws IOException {
    synchronized (entering) {
      enter(source.take());
    }
  }

  private void enter(PendingUsage pending) {
    Map<Long, String> pathByBlock =
        pathsOfBlocks.apply(Longs.asList(pending.byBlock.keys().toArray()));
    synchronized (this) {
      if (!pending.epoch.equals(epoch)) {
        epoch = pending.epoch;
        ledgers.clear();
        startMillis = enteredMillis;
      }
      enteredMillis = clockMillis.getAsLong();
      UsageLedger tables = ledgerOf(UsageReport.By.TABLE);
      UsageLedger files = ledgerOf(UsageReport.By.FILE);
      UsageLedger queues = ledgerOf(UsageReport.By.QUEUE);
      UsageLedger users = ledgerOf(UsageReport.By.USER);
      long now = nowMillis();
      for (LongObjectCursor<Usage> block : pending.byBlock) {
        String path = pathByBlock.getOrDefault(block.key, "");
        // A file that is being deleted has a path that lacks its root.
        boolean known = path.startsWith("/");
        tables.add(known ? TablePaths.tableOfFile(path) : "", block.value, now);
        if (known && (block.value.hasHits() || files.has(path))) {
          files.add(path, block.value, now);
        }
      }
      tables.add("", pending.ofOtherBlocks, now);
      pending.byReader.forEach(
          (reader, usage) -> {
            queues.add(reader.queue(), usage, now);
            users.add(reader.user(), usage, now);
          });
      queues.add("", pending.ofOtherReaders, now);
      users.add("", pending.ofOtherReaders, now);
    }
  }

  /** Forgets those of these tables or files that have been deleted or renamed, and returns them. */
  public Set<String> dropMissing(UsageReport.By by, List<String> paths) throws IOException {
    Set<String> missing = census.missingAmong(paths);
    synchronized (this) {
      missing.forEach(path -> ledgerOf(by).remove(path, nowMillis()));
    }
    return missing;
  }

  /** The rows are in no order. The period is widened to the start of a step. */
  public synchronized UsageReport report(
      UsageReport.By by, Duration period, Predicate<String> wanted) {
    UsageLedger ledger = ledgerOf(by);
    long now = nowMillis();
    long since = UsageHistory.stepOf(Math.max(0, now - period.toMillis()), now);
    return new UsageReport(
        Values.word(by),
        (now - since) / 1000,
        ledger.rows(since, wanted),
        by == UsageReport.By.FILE ? null : ledger.total(since).toRow(""),
        ledger.hasForgottenSince(since));
  }

  private synchronized List<String> namesIn(UsageReport.By by) {
    return ledgerOf(by).names();
  }

  private UsageLedger ledgerOf(UsageReport.By by) {
    int units =
        switch (by) {
          case TABLE, USER -> 12;
          case FILE -> 4;
          case QUEUE -> 2;
        };
    return ledgers.computeIfAbsent(by, any -> new UsageLedger(units * unitBytes));
  }

  private long nowMillis() {
    return clockMillis.getAsLong() - startMillis;
  }
}
