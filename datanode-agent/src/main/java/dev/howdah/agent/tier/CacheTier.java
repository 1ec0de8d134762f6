package dev.howdah.agent.tier;

import com.google.common.collect.Streams;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.Rank;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.metrics.AgentMetrics;
import dev.howdah.agent.tier.device.CacheDirectory;
import dev.howdah.agent.tier.device.WriteBudget;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.proto.Tier;
import dev.howdah.proto.TierStatus;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One tier: its directories, its health, and the accounts of its room, which is divided equally
 * among the block pools. How it keeps a copy's bytes is up to its {@link Medium}.
 *
 * <p>One thread recovers and probes. Any thread may reserve and ask for figures, with no I/O.
 */
public final class CacheTier {
  /** A copy from before this start, not yet compared with its replica. */
  public record StoredCopy(
      CopyHeader header, Rank rank, long writtenMillis, Allocation allocation) {}

  /** A copy takes under a KiB of heap, so one tier's take under an eighth of the DataNode's. */
  public static final long MAX_COPIES = Runtime.getRuntime().maxMemory() / (8 << 10);

  /** Those that hold room: copies, running fills and loans. */
  final AtomicLong allocations = new AtomicLong();

  /** What other nodes hold here. It is charged to the tier, and to none of its block pools. */
  final AtomicLong lentBytes = new AtomicLong();

  /** The part of what is lent that has reached the file systems. */
  final AtomicLong lentWrittenBytes = new AtomicLong();

  /** The room that a fill would have, were it not lent. */
  final AtomicLong wantedBytes = new AtomicLong();

  /** What a new borrower would be offered; negative if the tier does not lend. */
  volatile long lendableBytes = -1;

  private final Tier kind;
  private final long configuredBytes;
  private final List<CacheDirectory> directories;
  private final Medium medium;
  private final WriteBudget budget;
  private final TierProbe probe;
  private final AtomicLong writtenBytes = new AtomicLong();
  private final AtomicLong usedBytes = new AtomicLong();
  private final Map<String, AtomicLong> usedByPool = new ConcurrentHashMap<>();
  private final Map<String, AtomicLong> pinnedByPool = new ConcurrentHashMap<>();
  private final Map<String, String> warningsByTopic = new ConcurrentSkipListMap<>();
  private final AtomicReference<@Nullable Runnable> roomListener = new AtomicReference<>();

  /** As far as the node's memory, or its lenders, have room. */
  private volatile long allowedBytes = Long.MAX_VALUE;

  private volatile int pools = 1;
  private volatile long bytesPerSecond;
  private volatile long diskBytesPerSecond;

  CacheTier(
      Tier kind,
      long capacityBytes,
      List<CacheDirectory> directories,
      Medium medium,
      WriteBudget budget,
      Clock clock,
      Faults faults) {
    this.kind = kind;
    this.configuredBytes = capacityBytes;
    this.directories = directories;
    this.medium = medium;
    this.budget = budget;
    probe = new TierProbe(this, capacityBytes, directories, budget, clock, faults);
  }

  public Tier kind() {
    return kind;
  }

  /** A tier with no capacity only clears away what it held before. */
  public boolean isConfigured() {
    return configuredBytes > 0;
  }

  /**
   * Checks the directories, goes on with their recovery, and lowers the capacity to what their file
   * systems can give.
   *
   * @param writing whether a fill holds room that it has not written yet. That makes the file
   *     systems seem larger, so the capacity then only falls.
   * @return the copies from before this start that it has found this time, with their room taken
   */
  public List<StoredCopy> probe(boolean writing) {
    List<StoredCopy> found = probe.run(writing);
    announceRoom();
    return found;
  }

  /** Keeps today's writes in each directory, for the next start. For the thread that probes. */
  public void saveBudget() {
    probe.saveBudget();
  }

  /** Notices a device that hangs, or has come back. It does no I/O. */
  public void watchDevices() {
    directories.forEach(directory -> directory.device.look());
  }

  /** Says what else is wrong, in place of the topic's last warning; empty if nothing is. */
  public void warn(String topic, String why) {
    warningsByTopic.put(topic, why);
  }

  /** Holds the capacity to this, or to what its pins take if that is more. It evicts nothing. */
  public void allow(long bytes) {
    long beforeBytes = allowedBytes;
    allowedBytes = Math.max(bytes, pinnedBytes());
    if (bytes > beforeBytes) {
      announceRoom();
    }
  }

  public void divideAmong(int poolCount) {
    pools = Math.max(1, poolCount);
  }

  /** A block pool's part of the configured capacity, whatever the state of the directories. */
  public long entitlementBytes() {
    return configuredBytes / pools;
  }

  /** A block pool's part of what the tier can hold now. */
  public long shareBytes() {
    return capacityBytes() / pools;
  }

  /**
   * A tier of very many small copies shrinks, so that it goes on replacing them within the heap.
   */
  public long capacityBytes() {
    long bytes = Math.min(probe.storableBytes(), allowedBytes);
    long count = allocations.get();
    return count < MAX_COPIES / 2 ? bytes : Math.min(bytes, usedBytes.get() / count * MAX_COPIES);
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  /** What is left of a block pool's part, with what is lent; negative if it holds more. */
  public long freeBytes(String pool) {
    return Math.min(capacityBytes() - ownBytes(), shareBytes() - usedBy(pool).get());
  }

  public long pinnedBytes(String pool) {
    return accountOf(pool, pinnedByPool).get();
  }

  public long pinnedBytes() {
    return pinnedByPool.values().stream().mapToLong(AtomicLong::get).sum();
  }

  public void addPinned(String pool, long moreBytes) {
    accountOf(pool, pinnedByPool).addAndGet(moreBytes);
  }

  /** Whether short-circuit readers could use its next copy. */
  public boolean servesShortCircuitReaders() {
    return isConfigured() && medium.isReadFromReplica();
  }

  /** Whether its copies are page cache, which the kernel takes back when it needs to. */
  public boolean isReclaimable() {
    return medium.isReclaimable();
  }

  public long configuredBytes() {
    return configuredBytes;
  }

  public boolean admits() {
    return medium.problem().isEmpty()
        && budget.problem().isEmpty()
        && directories.stream().anyMatch(directory -> directory.problem().isEmpty())
        && !isBeingRecovered();
  }

  /** Whether it holds copies from before this start that it has not counted yet. */
  public boolean isBeingRecovered() {
    return probe.isRecovering();
  }

  /** Whether its next copy would be a file on this node. */
  public boolean keepsDataInFiles() {
    return medium.keepsDataInFiles();
  }

  public TierStatus status(String pool) {
    boolean admits = admits();
    TierStatus.Builder status = TierStatus.newBuilder();
    if (lendableBytes >= 0) {
      status.setLentBytes(lentBytes.get()).setLendableBytes(lendableBytes);
    }
    return status
        .setTier(kind)
        .setCapacityBytes(shareBytes())
        .setUsedBytes(usedBy(pool).get())
        .setProblem(admits ? "" : problems())
        .setWarning(admits ? problems() : "")
        .setPinnedBytes(pinnedBytes(pool))
        .setWrittenBytes(writtenBytes.get())
        .setBytesPerSecond(bytesPerSecond)
        .setDiskBytesPerSecond(diskBytesPerSecond)
        .build();
  }

  public void publishMetrics(MeterRegistry registry) {
    Tags tags = Tags.of("tier", AgentMetrics.label(kind));
    Gauge.builder("howdah.tier.capacity.bytes", this::capacityBytes).tags(tags).register(registry);
    Gauge.builder("howdah.tier.used.bytes", this::usedBytes).tags(tags).register(registry);
    Gauge.builder("howdah.tier.pinned.bytes", () -> pinnedBytes()).tags(tags).register(registry);
    Gauge.builder("howdah.tier.admits", () -> admits() ? 1 : 0).tags(tags).register(registry);
    FunctionCounter.builder("howdah.tier.written.bytes", writtenBytes, AtomicLong::doubleValue)
        .tags(tags)
        .register(registry);
  }

  public void setSpeeds(long ownBytesPerSecond, long ofDisks) {
    bytesPerSecond = ownBytesPerSecond;
    diskBytesPerSecond = ofDisks;
  }

  /** Takes room for a new copy, or returns null if there is none now. */
  public synchronized @Nullable Allocation reserve(ReplicaVersion replica, long bytes) {
    if (!fits(replica.pool(), bytes) || !admits()) {
      return null;
    }
    CacheDirectory directory = directoryFor(keepsDataInFiles() ? bytes : 0);
    CopyData data =
        directory != null && budget.spend(bytes) ? medium.allocate(replica, bytes) : null;
    if (directory == null || data == null) {
      return null;
    }
    stopWanting(bytes);
    return charge(
        usedBy(replica.pool()), directory, directory.newFile(replica.blockId()), data, bytes);
  }

  /** Enlarges an allocation that the caller holds, if there is room now. */
  public synchronized boolean grow(Allocation allocation, String pool, long moreBytes) {
    boolean granted =
        fits(pool, moreBytes)
            && allocation.directory().problem().isEmpty()
            && budget.spend(moreBytes);
    if (granted) {
      stopWanting(moreBytes);
      allocation.add(moreBytes);
    }
    return granted;
  }

  /** Calls back so much of what is lent, and keeps it free, until this is said again. */
  public void setWanted(long bytes) {
    wantedBytes.set(bytes);
  }

  /** Runs the listener once, on any thread, when there may be more room. It replaces any other. */
  public void onMoreRoom(Runnable listener) {
    roomListener.set(listener);
  }

  Medium medium() {
    return medium;
  }

  List<CacheDirectory> directories() {
    return directories;
  }

  /** The emptiest one that is well, and if possible had space at its last probe. */
  @Nullable CacheDirectory directoryFor(long bytes) {
    return directories.stream()
        .filter(directory -> directory.problem().isEmpty())
        .min(
            Comparator.comparing(
                    (CacheDirectory directory) ->
                        directory.freeBytesAtProbe() - bytes < CacheDirectory.HEADROOM_BYTES)
                .thenComparingLong(directory -> directory.usedBytes.get()))
        .orElse(null);
  }

  Allocation charge(
      AtomicLong account, CacheDirectory directory, Path file, CopyData data, long bytes) {
    Allocation allocation = new Allocation(this, directory, file, data, account);
    allocation.add(bytes);
    allocations.incrementAndGet();
    return allocation;
  }

  void addUsed(long moreBytes) {
    usedBytes.addAndGet(moreBytes);
    if (moreBytes < 0) {
      announceRoom();
    }
  }

  void countWritten(long bytes) {
    writtenBytes.addAndGet(bytes);
  }

  /** Without what is lent. */
  long ownBytes() {
    return usedBytes.get() - lentBytes.get();
  }

  long loanSpaceBytes() {
    return probe.loanSpaceBytes();
  }

  AtomicLong usedBy(String pool) {
    return accountOf(pool, usedByPool);
  }

  String problems() {
    return directories.isEmpty()
        ? "it has no directory of its own; name one in the site file"
        : Streams.concat(
                Stream.of(medium.problem(), medium.warning(), budget.problem()),
                directories.stream().map(CacheDirectory::problem),
                warningsByTopic.values().stream())
            .filter(problem -> !problem.isEmpty())
            .collect(Collectors.joining(". "));
  }

  /** Room that is lent does not count until it is back. */
  private boolean fits(String pool, long bytes) {
    return bytes <= freeBytes(pool) && bytes <= capacityBytes() - usedBytes.get();
  }

  /** Before the room is taken, or the lender would count it twice and recall more. */
  private void stopWanting(long bytes) {
    wantedBytes.updateAndGet(wanted -> Math.max(0, wanted - bytes));
  }

  private void announceRoom() {
    Runnable listener = roomListener.getAndSet(null);
    if (listener != null) {
      listener.run();
    }
  }

  private static AtomicLong accountOf(String pool, Map<String, AtomicLong> accounts) {
    return accounts.computeIfAbsent(pool, unused -> new AtomicLong());
  }
}
