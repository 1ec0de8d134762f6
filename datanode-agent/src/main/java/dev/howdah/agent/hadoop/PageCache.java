package dev.howdah.agent.hadoop;

import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.io.nativeio.NativeIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The kernel's page cache. Only advice needs libhadoop, and does nothing without it. */
public final class PageCache {
  private static final Path NOWHERE = Path.of("/dev/null");
  private static final Logger LOG = LoggerFactory.getLogger(PageCache.class);

  private PageCache() {}

  /**
   * Gives up the pages of a replica's range that a tier now holds. A fill is their second reader,
   * so the kernel would otherwise keep them as hot, and evict the blocks that only it can serve,
   * those that wait for their own fills among them.
   */
  public static void release(InputStream replica, long offset, long bytes) {
    if (replica instanceof FileInputStream file) {
      advise(file, offset, bytes, NativeIO.POSIX.POSIX_FADV_DONTNEED);
    }
  }

  /** Has the kernel begin to read a range of a copy, as the DataNode does for a replica. */
  public static void readAhead(FileInputStream copy, long offset, long bytes) {
    advise(copy, offset, bytes, NativeIO.POSIX.POSIX_FADV_WILLNEED);
  }

  /**
   * Whether all of a range of at most 2 GiB is in memory. It touches no page: the mapping is never
   * read, since a fault in it would kill the JVM.
   */
  public static boolean holds(FileChannel file, long from, long to) throws IOException {
    MappedByteBuffer mapping = file.map(FileChannel.MapMode.READ_ONLY, from, to - from);
    try {
      return mapping.isLoaded();
    } finally {
      NativeIO.POSIX.munmap(mapping);
    }
  }

  /** The same, but false where that cannot be told. If the file is at fault, a read says how. */
  public static boolean surelyHolds(FileChannel file, long from, long to) {
    try {
      return holds(file, from, to);
    } catch (IOException | UnsupportedOperationException unknown) {
      return false;
    }
  }

  /**
   * Brings a range into memory to stay. It is used twice, since Linux keeps a page that was used
   * once only on its inactive list, which on a node that scans turns over within seconds.
   */
  public static void load(FileChannel file, long from, long to) throws IOException {
    touch(file, from, to);
    touch(file, from, to);
  }

  /** Uses a range, and so loads what is missing, by sending it nowhere. No byte is copied. */
  public static void touch(FileChannel file, long from, long to) throws IOException {
    try (FileChannel nowhere = FileChannel.open(NOWHERE, StandardOpenOption.WRITE)) {
      for (long at = from; at < to; ) {
        long sent = file.transferTo(at, to - at, nowhere);
        if (sent <= 0) {
          throw new EOFException("the file ends at byte " + at);
        }
        at += sent;
      }
    }
  }

  private static void advise(FileInputStream file, long offset, long bytes, int advice) {
    try {
      NativeIO.POSIX
          .getCacheManipulator()
          .posixFadviseIfPossible("a cached block", file.getFD(), offset, bytes, advice);
    } catch (IOException e) {
      LOG.debug("The page cache took no advice", e);
    }
  }
}
