package dev.howdah.agent.tier;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.Rank;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads what one folder held before this start. It works in turns, so that a slow folder holds up
 * no other, and whatever stops one turn leaves the rest for the next. For the thread that probes.
 */
final class Recovery {
  private record Stored(CopyHeader header, Rank rank, long writtenMillis) {}

  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
  private static final long TURN_NANOS = Duration.ofSeconds(3).toNanos();

  private final FileTier tier;
  private final Folder folder;
  private final WriteBudget budget;
  private @Nullable Queue<Path> unread;
  private volatile boolean outOfTime;

  Recovery(FileTier tier, Folder folder, WriteBudget budget) {
    this.tier = tier;
    this.folder = folder;
    this.budget = budget;
  }

  /** Takes a turn, in which complete copies are charged and added, and the others removed. */
  void advance(List<FileTier.Survivor> survivors) throws IOException {
    boolean ranOut = false;
    try {
      if (!folder.isRecovered() && open()) {
        ranOut = !readSome(survivors);
      }
    } finally {
      outOfTime = ranOut;
    }
  }

  /** Whether there is more to read, and nothing but time was lacking. Any thread may ask. */
  boolean isOutOfTime() {
    return outOfTime;
  }

  /** A tier with no capacity is not probed otherwise, and makes no folder. */
  private boolean open() throws IOException {
    if (!tier.isConfigured()) {
      if (folder.exists()) {
        folder.probe();
      } else {
        folder.markRecovered();
      }
    }
    return folder.isOurs();
  }

  /** Returns whether it came to the end. */
  private boolean readSome(List<FileTier.Survivor> survivors) throws IOException {
    long startNanos = System.nanoTime();
    if (unread == null) {
      if (budget.isLimited()) {
        folder.device.callApart(() -> budget.load(folder.path));
      }
      unread = new ArrayDeque<>(folder.device.callApart(folder::names));
    }
    for (; !unread.isEmpty(); unread.remove()) {
      if (System.nanoTime() - startNanos > TURN_NANOS) {
        return false;
      }
      take(unread.element()).ifPresent(survivors::add);
    }
    unread = null;
    folder.markRecovered();
    return true;
  }

  private Optional<FileTier.Survivor> take(Path file) throws IOException {
    try {
      return folder.device.callApart(() -> read(file)).map(stored -> charge(file, stored));
    } catch (IOException e) {
      if (e instanceof StalledException || Shortage.explains(e)) {
        throw e;
      }
      LOG.info("Howdah discards {}: {}", file, e.toString());
      folder.device.callApart(
          () -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && Files.deleteIfExists(file));
      return Optional.empty();
    }
  }

  private FileTier.Survivor charge(Path file, Stored stored) {
    CopyHeader header = stored.header();
    Room room = tier.charge(header.replica().pool(), folder, file, header.chargeBytes());
    return new FileTier.Survivor(header, stored.rank(), stored.writtenMillis(), room);
  }

  /** Empty for what only has the name of a copy, such as a link. */
  private static Optional<Stored> read(Path file) throws IOException {
    BasicFileAttributes attributes =
        Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    if (!attributes.isRegularFile()) {
      return Optional.empty();
    }
    try (FileChannel channel = FileChannel.open(file, LinkOption.NOFOLLOW_LINKS)) {
      return Optional.of(
          new Stored(
              CopyHeader.read(channel),
              CopyHeader.readRank(channel),
              attributes.lastModifiedTime().toMillis()));
    }
  }

  @Override
  public String toString() {
    return folder.path.toString();
  }
}
