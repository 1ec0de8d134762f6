package dev.howdah.agent.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.zip.Checksum;

/**
 * Reads one region, and hands out only bytes that have passed their seal, from the very buffer in
 * which they were checked. For one thread.
 *
 * <p>A load is one system call for the segments, and one more for each MiB's seals. It covers what
 * was asked for, and grows to fill the buffer while the reader goes straight on.
 */
public final class RegionReader {
  private static final int PACKET_BYTES = 16 * Region.SEGMENT_BYTES;

  private static final int SEALS_BYTES = 1024;

  /** The least that a reader must be lent. A DataNode's packet may start inside a segment. */
  public static final int BUFFER_BYTES = PACKET_BYTES + Region.SEGMENT_BYTES + SEALS_BYTES;

  /** The most that it can use, since a load takes its seals in one read. */
  public static final int LARGE_BUFFER_BYTES = BUFFER_BYTES + 14 * PACKET_BYTES;

  private final FileChannel file;
  private final Region region;
  private final Chunks held;
  private final ByteBuffer batch;
  private final ByteBuffer seals;
  private final Checksum crc;
  private long batchStart;
  private long batchEnd;
  private long sealsStart;
  private long sealsEnd;

  public RegionReader(FileChannel file, Region region, Chunks held, ByteBuffer buffer) {
    this.held = held;
    this.file = file;
    this.region = region;
    crc = region.format().newSegmentCrc();
    int usableBytes = buffer.capacity() < LARGE_BUFFER_BYTES ? BUFFER_BYTES : LARGE_BUFFER_BYTES;
    batch = buffer.slice(0, usableBytes - SEALS_BYTES);
    seals = buffer.slice(batch.capacity(), SEALS_BYTES);
  }

  /**
   * Returns from one to {@code mostBytes} checked bytes, valid until the next call.
   *
   * @param position within one of the chunks that are held
   * @param neededBytes how many the caller is sure to use
   */
  public ByteBuffer read(long position, long neededBytes, long mostBytes) throws IOException {
    Objects.checkIndex(position, region.lengthBytes());
    if (!hasLoaded(position, neededBytes)) {
      // At most whole packets, or each later one would go out in two writes.
      long aheadBytes =
          position >= batchStart && position <= batchEnd
              ? Math.min(batch.capacity() - Region.SEGMENT_BYTES, 2 * (batchEnd - batchStart))
              : 0;
      load(position, Math.max(1, Math.max(neededBytes, aheadBytes)));
    }
    int from = (int) (position - batchStart);
    return batch.limit(from + (int) Math.min(mostBytes, batchEnd - position)).position(from);
  }

  /** Whether {@link #read} would do no I/O. */
  public boolean hasLoaded(long position, long neededBytes) {
    long leftBytes = batchEnd - position;
    // Reading a segment again costs less than sending a scrap.
    return position >= batchStart
        && leftBytes > 0
        && (leftBytes >= Math.min(neededBytes, Region.SEGMENT_BYTES)
            || batchEnd >= held.runEnd(position));
  }

  private void load(long position, long wantedBytes) throws IOException {
    long first = position / Region.SEGMENT_BYTES;
    long start = first * Region.SEGMENT_BYTES;
    long wantedEnd = position + Math.min(wantedBytes, start + batch.capacity() - position);
    long end = Math.min(Region.segmentsIn(wantedEnd) * Region.SEGMENT_BYTES, held.runEnd(position));
    int count = (int) (end - start);
    batchEnd = batchStart; // Nothing is held until all of it has passed.
    loadSeals(first, Region.segmentsIn(end));
    Positional.read(file, batch.clear().limit(count), region.offset() + start);
    for (int at = 0; at < count; at += Region.SEGMENT_BYTES) {
      long segment = first + at / Region.SEGMENT_BYTES;
      crc.reset();
      crc.update(batch.limit(Math.min(at + Region.SEGMENT_BYTES, count)).position(at));
      if (region.seal(segment, crc) != seals.getInt((int) (segment - sealsStart) * Integer.BYTES)) {
        throw new DamagedException(
            "the segment at byte " + (region.offset() + start + at) + " fails its checksum");
      }
    }
    batchStart = start;
    batchEnd = end;
  }

  private void loadSeals(long first, long end) throws IOException {
    if (first < sealsStart || end > sealsEnd) {
      long left = Region.segmentsIn(held.runEnd(first * Region.SEGMENT_BYTES)) - first;
      int count = (int) Math.min(SEALS_BYTES / Integer.BYTES, left);
      sealsEnd = sealsStart;
      Positional.read(file, seals.clear().limit(count * Integer.BYTES), region.sealOffset(first));
      sealsStart = first;
      sealsEnd = first + count;
    }
  }
}
