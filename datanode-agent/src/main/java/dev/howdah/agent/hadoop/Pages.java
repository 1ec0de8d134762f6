package dev.howdah.agent.hadoop;

import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.hadoop.io.nativeio.NativeIO;
import org.apache.hadoop.io.nativeio.NativeIO.POSIX;

/** Holds pages of files in memory, through libhadoop, as stock caching does. */
public final class Pages {
  private Pages() {}

  public static boolean hasNativeLibrary() {
    return NativeIO.isAvailable();
  }

  public static long pageBytes() {
    return POSIX.getCacheManipulator().getOperatingSystemPageSize();
  }

  /** The most that this process may lock; 0 without libhadoop. */
  public static long lockableBytes() {
    return POSIX.getCacheManipulator().verifyCanMlock()
        ? POSIX.getCacheManipulator().getMemlockLimit()
        : 0;
  }

  /**
   * Reads a range of a file into memory, and holds it there until the returned action is run. The
   * mapping is never handed out, since a fault in it would kill the JVM.
   */
  public static Runnable lock(FileChannel file, String name, long offset, int bytes)
      throws IOException {
    MappedByteBuffer mapping = file.map(FileChannel.MapMode.READ_ONLY, offset, bytes);
    try {
      POSIX.getCacheManipulator().mlock(name, mapping, bytes);
    } catch (Throwable e) {
      POSIX.munmap(mapping);
      throw e;
    }
    return () -> POSIX.munmap(mapping);
  }
}
