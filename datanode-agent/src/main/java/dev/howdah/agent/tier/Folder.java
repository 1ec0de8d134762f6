package dev.howdah.agent.tier;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One DataNode's subfolder of a configured folder. It knows its own files by their names. */
final class Folder {
  /** Left free on the file system, where the DataNode's shared memory may live too. */
  static final long HEADROOM_BYTES = 8 << 20;

  private static final Pattern OWN_NAME = Pattern.compile("blk_-?\\d{1,19}_[0-9a-f]{16}\\.copy");

  final AtomicLong usedBytes = new AtomicLong();

  private final Path path;
  private final PrivateFolders privacy;
  private final ToLongFunction<Path> freeSpace;
  private volatile String problem = "it has not been checked yet";
  private Object device = "";
  private boolean listed;

  Folder(Path path, PrivateFolders privacy, ToLongFunction<Path> freeSpace) {
    this.path = path;
    this.privacy = privacy;
    this.freeSpace = freeSpace;
  }

  /**
   * Makes the folder if need be, and notes whether it can take copies. For one thread.
   *
   * @param leftovers given each file from before this start, once, before any new one can be made
   */
  void probe(Consumer<Path> leftovers) {
    try {
      privacy.prepare(path);
      device = Files.getAttribute(path, "unix:dev");
      if (!listed) {
        List<Path> files = ownFiles();
        listed = true;
        files.forEach(leftovers);
      }
      problem =
          freeBytes() < HEADROOM_BYTES / 2
              ? "the file system of " + path + " is full; free some of it, or enlarge it"
              : "";
    } catch (IOException e) {
      problem = e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString();
    }
  }

  boolean exists() {
    return Files.exists(path);
  }

  /** Empty when it is well. */
  String problem() {
    return problem;
  }

  /** The same for folders that share a file system. For the thread that probes. */
  Object device() {
    return device;
  }

  long freeBytes() {
    return freeSpace.applyAsLong(path);
  }

  /** A name that is never used twice, so that a late unlink cannot hit a newer copy. */
  Path newFile(long blockId) {
    long unique = ThreadLocalRandom.current().nextLong();
    return path.resolve(String.format(Locale.ROOT, "blk_%d_%016x.copy", blockId, unique));
  }

  private List<Path> ownFiles() throws IOException {
    try (Stream<Path> entries = Files.list(path)) {
      return entries
          .filter(entry -> OWN_NAME.matcher(String.valueOf(entry.getFileName())).matches())
          .filter(entry -> Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS))
          .toList();
    } catch (UncheckedIOException e) {
      throw new IOException(path + " cannot be listed: " + e.getMessage(), e);
    }
  }
}
