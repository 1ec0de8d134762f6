package dev.howdah.replay.trace;

import dev.howdah.replay.trace.Requester.Exclusion;
import java.io.Closeable;
import java.io.IOException;

/**
 * Reads, and the signs that come before them. They are added once, are kept on disk, and can then
 * be played any number of times, always in the same order.
 */
public final class Trace implements Closeable {
  /** Is told of each event, with a time that never goes back. */
  public interface Listener {
    void read(TracedRead read, long nowMillis) throws IOException;

    default void announce(long blockId, long nowMillis) {}
  }

  private final ScratchFile scans = new ScratchFile();
  private final ExternalSorter<BlockScan> listings = new ExternalSorter<>(BlockScan::read);
  private long scanCount;
  private long reads;
  private double readBytes;
  private double excludedBytes;
  private long firstMillis = Long.MAX_VALUE;
  private long lastMillis;
  private boolean hasAnnouncements;
  private boolean hasListings;

  public Trace() throws IOException {}

  /** Reads and announcements must be added in order of time. */
  public void addRead(BlockScan scan) throws IOException {
    if (scan.bytes() > 0) {
      append(scan, false);
      double bytes = scan.extent().read() * scan.bytes();
      reads += scan.blocks();
      readBytes += bytes;
      excludedBytes += scan.requester().exclusion() == Exclusion.NONE ? 0 : bytes;
      firstMillis = Math.min(firstMillis, scan.millis());
      lastMillis =
          Math.max(lastMillis, scan.millis() + (scan.blocks() - 1) * BlockScan.STEP_MILLIS);
    }
  }

  /** Tells rankings that the blocks will be read. */
  public void addAnnouncement(BlockScan scan) throws IOException {
    if (isHeeded(scan)) {
      append(scan, true);
      hasAnnouncements = true;
    }
  }

  /** Lets the blocks be read ahead. These may be added in any order. */
  public void addListing(BlockScan scan) throws IOException {
    if (isHeeded(scan)) {
      listings.add(scan);
      hasListings = true;
    }
  }

  public void play(Listener listener) throws IOException {
    new Playback(scans.from(0), scanCount, listener).playUpTo(Long.MAX_VALUE);
  }

  /** The same, with each listing given ahead of the reads of its millisecond. */
  public void play(Listener listener, Sink<BlockScan> listed) throws IOException {
    Playback playback = new Playback(scans.from(0), scanCount, listener);
    listings.endInput();
    listings.forEachInOrder(
        listing -> {
          playback.playUpTo(listing.millis() - 1);
          listed.accept(listing);
        });
    playback.playUpTo(Long.MAX_VALUE);
  }

  /** The number of reads, each of one block. */
  public long reads() {
    return reads;
  }

  public long readBytes() {
    return Math.round(readBytes);
  }

  /** The part of those whose path or reader the policy excludes. */
  public long excludedBytes() {
    return Math.round(excludedBytes);
  }

  public long spanMillis() {
    return lastMillis - firstMillis;
  }

  public boolean hasAnnouncements() {
    return hasAnnouncements;
  }

  public boolean hasListings() {
    return hasListings;
  }

  @Override
  public void close() throws IOException {
    try {
      scans.close();
    } finally {
      listings.close();
    }
  }

  private static boolean isHeeded(BlockScan scan) {
    return scan.bytes() > 0 && scan.requester().exclusion() == Exclusion.NONE;
  }

  private void append(BlockScan scan, boolean announcement) throws IOException {
    scans.out().writeBoolean(announcement);
    scan.write(scans.out());
    scanCount++;
  }
}
