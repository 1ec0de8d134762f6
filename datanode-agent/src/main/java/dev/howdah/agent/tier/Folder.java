package dev.howdah.agent.tier;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One DataNode's subfolder of a configured folder. It knows its own files by their names. */
final class Folder {
  /** Takes a file from before this start. If it throws, it is given that file again later. */
  interface Leftovers {
    void take(Path file) throws IOException;
  }

  private record Finding(String problem, Object fileSystem, long freeBytes) {}

  /** Left free on the file system, where the DataNode's shared memory may live too. */
  static final long HEADROOM_BYTES = 8 << 20;

  private static final Pattern OWN_NAME = Pattern.compile("blk_-?\\d{1,19}_[0-9a-f]{16}\\.copy");

  final Path path;
  final Device device;
  final AtomicLong usedBytes = new AtomicLong();

  private final PrivateFolders privacy;
  private final ToLongFunction<Path> freeSpace;
  private volatile Finding finding = new Finding("it has not been checked yet", "", 0);
  private volatile String slowness = "";
  private @Nullable Queue<Path> untaken;

  Folder(Path path, Device device, PrivateFolders privacy, ToLongFunction<Path> freeSpace) {
    this.path = path;
    this.device = device;
    this.privacy = privacy;
    this.freeSpace = freeSpace;
  }

  static FileChannel create(Path file) throws IOException {
    return FileChannel.open(
        file,
        Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  /**
   * Makes the folder if need be, and notes whether it can take copies. For one thread.
   *
   * @param leftovers given each file from before this start, before any new one can be made
   * @throws IOException if the device fails, which leaves the last finding standing
   */
  void probe(Leftovers leftovers) throws IOException {
    Finding found = device.call(this::inspect);
    if (!found.fileSystem().equals("")) {
      Queue<Path> files = untaken == null ? new ArrayDeque<>(device.call(this::names)) : untaken;
      untaken = files;
      for (; !files.isEmpty(); files.remove()) {
        Path file = files.element();
        if (device.call(() -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))) {
          leftovers.take(file);
        }
      }
    }
    finding = found;
  }

  boolean exists() throws IOException {
    return device.call(() -> Files.exists(path));
  }

  /** Whether it was there, private and not full at the last probe. */
  boolean isSound() {
    return finding.problem().isEmpty();
  }

  /** Why it takes no copies; empty if it does. */
  String problem() {
    String degraded = device.problem();
    return !degraded.isEmpty() ? degraded : isSound() ? slowness : finding.problem();
  }

  void setSlowness(String why) {
    slowness = why;
  }

  /** The same for folders that share a file system. */
  Object fileSystem() {
    return finding.fileSystem();
  }

  long freeBytesAtProbe() {
    return finding.freeBytes();
  }

  boolean canTake(long bytes) {
    return problem().isEmpty() && freeSpace.applyAsLong(path) - bytes >= HEADROOM_BYTES / 2;
  }

  /** A name that is never used twice, so that a late unlink cannot hit a newer copy. */
  Path newFile(long blockId) {
    long unique = ThreadLocalRandom.current().nextLong();
    return path.resolve(String.format(Locale.ROOT, "blk_%d_%016x.copy", blockId, unique));
  }

  private Finding inspect() {
    try {
      privacy.prepare(path);
      long freeBytes = freeSpace.applyAsLong(path);
      return new Finding(
          freeBytes < HEADROOM_BYTES / 2
              ? "the file system of " + path + " is full; free some of it, or enlarge it"
              : "",
          Files.getAttribute(path, "unix:dev"),
          freeBytes);
    } catch (IOException e) {
      return new Finding(
          e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString(), "", 0);
    }
  }

  private List<Path> names() throws IOException {
    try (Stream<Path> entries = Files.list(path)) {
      return entries
          .filter(entry -> OWN_NAME.matcher(String.valueOf(entry.getFileName())).matches())
          .toList();
    } catch (UncheckedIOException e) {
      throw new IOException(path + " cannot be listed: " + e.getMessage(), e);
    }
  }
}
