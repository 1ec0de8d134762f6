package dev.howdah.sandbox.model;

import dev.howdah.sandbox.model.PageCache.Page;
import org.jspecify.annotations.Nullable;

/**
 * One worker's modelled disk, behind its modelled page cache. It only says when bytes would be
 * there: it reads no clock and never waits. Any thread may call.
 *
 * <p>It models the reads of replicas' data. Writes and checksum files cost nothing, and what is
 * written is not in the page cache.
 */
public final class Storage {
  /** Hears of each extent that is read, on the reader's thread, before the reader waits. */
  public interface Listener {
    void onRead(long blockId, boolean fromDisk);
  }

  private final Hardware hardware;
  private Disk disk;
  private PageCache pages;
  private long memoryBytes;
  private boolean holdsEverything;
  private Listener listener = (blockId, fromDisk) -> {};
  private Clock clock = Clock.REAL;

  public Storage(Hardware hardware) {
    this.hardware = hardware;
    disk = new Disk(hardware);
    memoryBytes = hardware.pageCacheBytes();
    pages = new PageCache(memoryBytes);
  }

  public long extentBytes() {
    return hardware.extentBytes();
  }

  /** Starts again with an idle disk and an empty page cache of this size. */
  public synchronized void reset(long pageCacheBytes) {
    disk = new Disk(hardware);
    memoryBytes = pageCacheBytes;
    pages = new PageCache(pageCacheBytes);
    holdsEverything = false;
  }

  /** Until the next reset, every read finds its bytes in memory. */
  public synchronized void holdEverything() {
    holdsEverything = true;
  }

  /** Locked memory, as that of cache directives, is taken from the page cache in whole extents. */
  public synchronized void setLockedBytes(long bytes) {
    pages.resize(Math.max(0, memoryBytes - bytes / extentBytes() * extentBytes()));
  }

  /** Gives the readers who come from now on another clock than the real one, and a listener. */
  public synchronized void attach(Clock newClock, Listener newListener) {
    clock = newClock;
    listener = newListener;
  }

  /** The clock that readers take their times from, and wait on. */
  public synchronized Clock clock() {
    return clock;
  }

  /**
   * Notes that a reader has come to an extent, and returns how long it must wait for it. A reader
   * calls once for each extent, however many reads it takes to get through it.
   */
  public synchronized long read(long blockId, long blockBytes, long index, long nowNanos) {
    Extent extent = new Extent(blockId, index);
    Page page = find(extent, nowNanos);
    listener.onRead(blockId, page == null);
    return waitNanos(page == null ? fetch(extent, blockBytes, nowNanos) : page, nowNanos);
  }

  /**
   * Loads an extent for a reader to come, and returns how long that takes. The extent is touched
   * twice, as by an agent, so it is active. The listener hears nothing.
   */
  public synchronized long readAhead(long blockId, long blockBytes, long index, long nowNanos) {
    Extent extent = new Extent(blockId, index);
    Page page = find(extent, nowNanos);
    if (page == null) {
      page = fetch(extent, blockBytes, nowNanos);
      pages.use(extent);
    }
    return waitNanos(page, nowNanos);
  }

  /** How long the disk needs for the requests that it has. */
  public synchronized long busyNanos(long nowNanos) {
    return disk.busyNanos(nowNanos);
  }

  /** Drops the extents that lie wholly in a range of a replica, as POSIX_FADV_DONTNEED does. */
  public synchronized void drop(long blockId, long blockBytes, long fromBytes, long toBytes) {
    long first = (fromBytes + extentBytes() - 1) / extentBytes();
    long end = (toBytes >= blockBytes ? blockBytes + extentBytes() - 1 : toBytes) / extentBytes();
    for (long index = first; index < end; index++) {
      pages.remove(new Extent(blockId, index));
    }
  }

  private @Nullable Page find(Extent extent, long nowNanos) {
    return holdsEverything ? new Page(0, nowNanos) : pages.use(extent);
  }

  private Page fetch(Extent extent, long blockBytes, long nowNanos) {
    long bytes = Math.min(extentBytes(), blockBytes - extent.index() * extentBytes());
    Page page = new Page(bytes, disk.read(extent, bytes, nowNanos));
    pages.add(extent, page);
    return page;
  }

  private static long waitNanos(Page page, long nowNanos) {
    return Math.max(0, page.readyAtNanos() - nowNanos);
  }
}
