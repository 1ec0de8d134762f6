package dev.howdah.agent.tier;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.Rank;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.base.Faults;
import dev.howdah.proto.Tier;
import dev.howdah.proto.TierStatus;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A tier whose copies are files: its folders, its health, and the account of its room. It is
 * divided equally among the block pools.
 *
 * <p>One thread recovers and probes; fill threads reserve; any thread may ask for figures.
 */
public final class FileTier {
  /** A copy from before this start, not yet compared with its replica. */
  public record Survivor(CopyHeader header, Rank rank, Room room) {}

  private static final Logger LOG = LoggerFactory.getLogger(FileTier.class);

  private final Tier kind;
  private final long configuredBytes;
  private final List<Folder> folders;
  private final Faults faults;
  private final AtomicLong usedBytes = new AtomicLong();
  private final Map<String, AtomicLong> usedByPool = new ConcurrentHashMap<>();
  private volatile long capacityBytes;
  private volatile int pools = 1;
  private String loggedProblems = "";

  public FileTier(
      Tier kind, long capacityBytes, List<Path> roots, String dataNodeUuid, Faults faults) {
    this(kind, capacityBytes, folders(roots, dataNodeUuid), faults);
  }

  FileTier(Tier kind, long capacityBytes, List<Folder> folders, Faults faults) {
    this.kind = kind;
    this.configuredBytes = capacityBytes;
    this.capacityBytes = capacityBytes;
    this.folders = folders;
    this.faults = faults;
  }

  private static List<Folder> folders(List<Path> roots, String dataNodeUuid) {
    PrivateFolders privacy = PrivateFolders.ofThisProcess();
    return roots.stream()
        .map(
            root ->
                new Folder(root.resolve(dataNodeUuid), privacy, at -> at.toFile().getUsableSpace()))
        .toList();
  }

  public Tier kind() {
    return kind;
  }

  /** A tier with no capacity only clears away what it held before. */
  public boolean isConfigured() {
    return configuredBytes > 0;
  }

  /** Opens the folders, charges for the complete copies there, and removes the incomplete. */
  public List<Survivor> recover() {
    List<Survivor> survivors = new ArrayList<>();
    for (Folder folder : folders) {
      if (isConfigured() || folder.exists()) {
        folder.probe(file -> recover(folder, file, survivors));
      }
    }
    probe(/* writing= */ false);
    return survivors;
  }

  private void recover(Folder folder, Path file, List<Survivor> survivors) {
    try (FileChannel channel = FileChannel.open(file, LinkOption.NOFOLLOW_LINKS)) {
      CopyHeader header = CopyHeader.read(channel);
      Rank rank = CopyHeader.readRank(channel);
      Room room = charge(header.replica().pool(), folder, file, header.layout().chargeBytes());
      survivors.add(new Survivor(header, rank, room));
    } catch (IOException e) {
      LOG.info("Howdah discards {}: {}", file, e.toString());
      discard(file);
    }
  }

  /**
   * Checks the folders, and lowers the capacity to what their file systems can give.
   *
   * @param writing whether a fill holds room that it has not written yet. That makes the file
   *     systems seem larger, so the capacity then only falls.
   */
  public void probe(boolean writing) {
    if (!isConfigured()) {
      return;
    }
    long possibleBytes = usedBytes.get();
    Set<Object> devices = new HashSet<>();
    for (Folder folder : folders) {
      folder.probe(this::discard);
      if (folder.problem().isEmpty() && devices.add(folder.device())) {
        // Some file systems claim to be all but endless.
        possibleBytes += Math.min(folder.freeBytes(), 1L << 56) - Folder.HEADROOM_BYTES;
      }
    }
    long before = capacityBytes;
    long mostBytes = writing ? before : configuredBytes;
    capacityBytes = Math.max(0, Math.min(possibleBytes, mostBytes));
    if (capacityBytes < before && before == configuredBytes && !devices.isEmpty()) {
      LOG.warn("Howdah's {} has room for only {} of its {} bytes", kind, capacityBytes, before);
    }
    String problems = problems();
    if (!problems.equals(loggedProblems)) {
      loggedProblems = problems;
      LOG.warn(
          "Howdah's {}: {}", kind, problems.isEmpty() ? "all folders are well again" : problems);
    }
  }

  public void divideAmong(int poolCount) {
    pools = Math.max(1, poolCount);
  }

  /** A pool's part of the configured capacity, whatever the state of the folders. */
  public long entitlementBytes() {
    return configuredBytes / pools;
  }

  /** A pool's part of what the tier can hold now. */
  public long shareBytes() {
    return capacityBytes / pools;
  }

  public long capacityBytes() {
    return capacityBytes;
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  public boolean admits() {
    return folders.stream().anyMatch(folder -> folder.problem().isEmpty());
  }

  public TierStatus status(String pool) {
    return TierStatus.newBuilder()
        .setTier(kind)
        .setCapacityBytes(shareBytes())
        .setUsedBytes(usedBy(pool).get())
        .setProblem(admits() ? "" : problems())
        .build();
  }

  /** Takes room for a new file in the emptiest folder, or returns null if there is none now. */
  public synchronized @Nullable Room reserve(ReplicaVersion replica, long bytes) {
    String pool = replica.pool();
    if (usedBytes.get() + bytes > capacityBytes || usedBy(pool).get() + bytes > shareBytes()) {
      return null;
    }
    return folders.stream()
        .filter(folder -> folder.problem().isEmpty())
        .filter(folder -> folder.freeBytes() - bytes >= Folder.HEADROOM_BYTES / 2)
        .min(Comparator.comparingLong(folder -> folder.usedBytes.get()))
        .map(folder -> charge(pool, folder, folder.newFile(replica.blockId()), bytes))
        .orElse(null);
  }

  private Room charge(String pool, Folder folder, Path file, long bytes) {
    return new Room(this, file, bytes, List.of(usedBytes, usedBy(pool), folder.usedBytes));
  }

  private AtomicLong usedBy(String pool) {
    return usedByPool.computeIfAbsent(pool, unused -> new AtomicLong());
  }

  private void discard(Path file) {
    faults.contain("unlink", file, () -> Files.deleteIfExists(file));
  }

  private String problems() {
    return folders.isEmpty()
        ? "it has no folder; name one in the site file"
        : folders.stream()
            .map(Folder::problem)
            .filter(problem -> !problem.isEmpty())
            .collect(Collectors.joining(". "));
  }
}
