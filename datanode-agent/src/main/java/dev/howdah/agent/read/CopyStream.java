package dev.howdah.agent.read;

import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.Region;
import dev.howdah.agent.format.RegionReader;
import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.agent.tier.device.Device;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * One region of a copy, checked as it is read. Once its read has left the copy it carries on from
 * the same byte of the replica, and the reader notices nothing. Chunks that the copy lacks come
 * from there too.
 *
 * <p>One thread reads and closes. Any thread may call {@link #openReplica}.
 */
final class CopyStream extends InputStream {
  /** A read is long after so many bytes, as it is for the DataNode's own readahead. */
  private static final long LONG_READ_BYTES = 256 << 10;

  private static final long READAHEAD_BYTES = 4 << 20;

  /** A load fetches the seals of so many bytes at once. */
  private static final long SEALS_AHEAD_BYTES = 1 << 20;

  /** The page cache is asked about so many times the bytes read so far, up to the limit below. */
  private static final int LOOK_FACTOR = 32;

  private static final long MAX_LOOK_BYTES = 16 << 20;

  /** For so long, pages that were in the page cache are taken to be there still. */
  private static final long CACHED_NANOS = Duration.ofMillis(250).toNanos();

  private final CopyRead read;
  private final Region region;
  private final Chunks held;
  private final BufferPool buffers;
  private final Device.Io<InputStream> replicaOpener;
  private final AtomicReference<@Nullable InputStream> replica = new AtomicReference<>();
  private volatile boolean closed;
  private @Nullable ByteBuffer buffer;
  private @Nullable RegionReader reader;

  /** Until this is done, the device has the buffer. */
  private CompletableFuture<Boolean> lastLoad = CompletableFuture.completedFuture(true);

  private long offset;
  private long replicaOffset;
  private long nextReadahead;
  private long nextLook;

  /** Loads that start before this need no device, until the time below. */
  private long cachedEnd;

  private long cachedUntilNanos;
  private long bytesFromCopy;
  private long bytesFromDisk;

  /** The opener gives the same bytes on disk, from the region's start. */
  CopyStream(
      CopyRead read,
      Region region,
      Chunks held,
      long offset,
      BufferPool buffers,
      Device.Io<InputStream> replicaOpener) {
    this.read = read;
    this.region = region;
    this.held = held;
    this.offset = offset;
    this.buffers = buffers;
    this.replicaOpener = replicaOpener;
    nextReadahead = offset + LONG_READ_BYTES;
  }

  long offset() {
    return offset;
  }

  long size() {
    return region.lengthBytes();
  }

  long bytesFromCopy() {
    return bytesFromCopy;
  }

  long bytesFromDisk() {
    return bytesFromDisk;
  }

  /** The replica's file, which is opened at the first call. */
  InputStream openReplica() throws IOException {
    if (replica.get() == null) {
      InputStream opened = replicaOpener.run();
      if (!replica.compareAndSet(null, opened) || closed) {
        opened.close();
      }
    }
    return Objects.requireNonNull(replica.get());
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int start, int count) throws IOException {
    Objects.checkFromIndexSize(start, count, into.length);
    if (count == 0 || offset >= size()) {
      return count == 0 ? 0 : -1;
    }
    // A buffering caller asks for more than it will use, so only its first byte is sure.
    ByteBuffer checked = checked(offset, 1, count);
    int got;
    if (checked != null) {
      got = checked.remaining();
      checked.get(into, start, got);
      bytesFromCopy += got;
    } else {
      InputStream disk = sameReplica();
      disk.skipNBytes(offset - replicaOffset);
      got = disk.read(into, start, (int) onDisk(offset, count));
      replicaOffset = offset + Math.max(0, got);
      bytesFromDisk += Math.max(0, got);
    }
    offset += Math.max(0, got);
    return got;
  }

  @Override
  public long skip(long count) {
    long skipped = Math.max(0, Math.min(count, size() - offset));
    offset += skipped;
    return skipped;
  }

  /** As {@link FileChannel#transferTo}. */
  long send(long from, long count, WritableByteChannel target) throws IOException {
    if (count <= 0 || from >= size()) {
      return 0;
    }
    ByteBuffer checked = checked(from, count, count);
    if (checked != null) {
      int sent = target.write(checked);
      bytesFromCopy += Math.max(0, sent);
      return sent;
    }
    FileChannel disk = replicaToSend();
    long sent = disk.transferTo(from, onDisk(from, count), target);
    if (sent == 0 && from >= disk.size()) {
      // The sender would otherwise go by the copy's length, and try for ever.
      throw new EOFException("the replica on disk ends before byte " + from);
    }
    bytesFromDisk += sent;
    return sent;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a device that hangs.
  public void close() {
    if (!closed) {
      closed = true;
      lastLoad.thenRun(this::giveBackBuffer);
      read.onClosed(this);
      IOUtils.closeStream(replica.get());
    }
  }

  /** How many of these bytes to take from the disk. */
  private long onDisk(long from, long count) {
    return Math.min(count, (read.hasLeft() ? size() : held.runEnd(from)) - from);
  }

  /** Returns null for a chunk that the copy lacks, and once the read has left the copy. */
  private @Nullable ByteBuffer checked(long from, long neededBytes, long mostBytes)
      throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
    if (read.hasLeft() || !held.has(from)) {
      return null;
    }
    if (reader != null && reader.hasLoaded(from, neededBytes)) {
      return reader.read(from, neededBytes, mostBytes);
    }
    Device.Io<ByteBuffer> load = () -> load(from, neededBytes, mostBytes);
    lastLoad = new CompletableFuture<>();
    return isKnownCached(from) ? read.callCached(load, lastLoad) : read.call(load, lastLoad);
  }

  private boolean isKnownCached(long from) {
    return from < cachedEnd && read.nowNanos() - cachedUntilNanos < 0;
  }

  private ByteBuffer load(long from, long neededBytes, long mostBytes) throws IOException {
    if (reader == null) {
      buffer = buffers.borrow();
      reader = new RegionReader(read.file().getChannel(), region, held, buffer);
    }
    boolean onDisk = !read.copy.allocation().device().isMemory();
    if (onDisk && bytesFromCopy > 0 && from >= nextLook && !isKnownCached(from)) {
      if (findsCached(from, Math.min(MAX_LOOK_BYTES, LOOK_FACTOR * bytesFromCopy))) {
        nextReadahead = Math.max(nextReadahead, cachedEnd);
      } else {
        nextLook = from + READAHEAD_BYTES / 2;
      }
    }
    if (from >= nextReadahead) {
      nextReadahead = from + READAHEAD_BYTES / 2;
      PageCache.readAhead(read.file(), region.offset() + from, READAHEAD_BYTES);
      if (onDisk && !findsCached(from, READAHEAD_BYTES / 2)) {
        reader = widened(reader);
      }
    }
    return reader.read(from, neededBytes, mostBytes);
  }

  /** Looks whether loads that start in these bytes need no device, and remembers it if so. */
  private boolean findsCached(long from, long bytes) {
    long end = Math.min(from + bytes, held.runEnd(from));
    if (!isInPageCache(from, end + Objects.requireNonNull(buffer).capacity())) {
      return false;
    }
    cachedEnd = end;
    cachedUntilNanos = read.nowNanos() + CACHED_NANOS;
    return true;
  }

  /** Whether loads of these bytes, within the run of chunks that they start in, need no device. */
  private boolean isInPageCache(long from, long to) {
    FileChannel file = read.file().getChannel();
    long runEnd = held.runEnd(from);
    long end = Math.min(to, runEnd);
    long lastSealed = Math.min(runEnd, end + SEALS_AHEAD_BYTES) - 1;
    return PageCache.surelyHolds(file, region.offset() + from, region.offset() + end)
        && PageCache.surelyHolds(
            file,
            region.sealOffsetOfByte(from),
            region.sealOffsetOfByte(lastSealed) + Integer.BYTES);
  }

  /** Where each load costs a change of threads, a long read makes few and large ones. */
  private RegionReader widened(RegionReader present) {
    ByteBuffer old = Objects.requireNonNull(buffer);
    ByteBuffer large =
        BufferPool.isLarge(old)
                || size() <= 2L * RegionReader.LARGE_BUFFER_BYTES // As a block's checksums are.
            ? null
            : buffers.borrowLarge();
    if (large == null) {
      return present;
    }
    buffer = large;
    buffers.giveBack(old);
    return new RegionReader(read.file().getChannel(), region, held, large);
  }

  private InputStream sameReplica() throws IOException {
    read.requireSameReplica();
    return openReplica();
  }

  /**
   * A failure is thrown unchecked, which ends the connection. On an {@link IOException} the sender
   * would have the scanner read the replica at once, and a truncation that is under way would then
   * get a sound replica reported as corrupt.
   */
  private FileChannel replicaToSend() {
    try {
      if (sameReplica() instanceof FileInputStream disk) {
        return disk.getChannel();
      }
      throw new IOException("the replica has moved to the stock cache during the read");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void giveBackBuffer() {
    if (buffer != null) {
      buffers.giveBack(buffer);
    }
    // The sender's descriptor may keep this stream reachable for some reads more.
    buffer = null;
    reader = null;
  }
}
