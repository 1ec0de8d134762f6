package dev.howdah.agent.hadoop;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.io.nativeio.NativeIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Advice to the kernel's page cache. Without libhadoop it does nothing. */
public final class PageCache {
  private static final Logger LOG = LoggerFactory.getLogger(PageCache.class);

  private PageCache() {}

  /**
   * Gives up the pages of a replica's range that a tier now holds. A fill is their second reader,
   * so the kernel would otherwise keep them as hot, and evict the blocks that only it can serve,
   * those that wait for their own fills among them.
   */
  public static void release(InputStream replica, long offset, long bytes) {
    if (replica instanceof FileInputStream file) {
      try {
        NativeIO.POSIX
            .getCacheManipulator()
            .posixFadviseIfPossible(
                "a filled replica",
                file.getFD(),
                offset,
                bytes,
                NativeIO.POSIX.POSIX_FADV_DONTNEED);
      } catch (IOException e) {
        LOG.debug("The page cache took no advice", e);
      }
    }
  }
}
