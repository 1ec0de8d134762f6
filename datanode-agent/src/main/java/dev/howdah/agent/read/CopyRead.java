package dev.howdah.agent.read;

import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.Region;
import dev.howdah.agent.tier.device.Device;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * One read's use of a copy: the open file and the hold on its room, which the streams of its data
 * and its checksums share.
 *
 * <p>The read <em>leaves</em> the copy for good when its streams are closed, at the first failure,
 * when it has waited too long, or when {@link ReadWatchdog} says so. Its streams then carry on from
 * the replica. The file and the room go back once no operation is using them, which may be long
 * after, on a device that hangs.
 *
 * <p>One thread reads. Any thread may call {@link #steps}, {@link #openReplica} and {@link #leave}.
 */
final class CopyRead {
  private static final long SLOW_NANOS = Duration.ofMillis(100).toNanos();
  private static final long MAX_SLOW_NANOS = Duration.ofSeconds(2).toNanos();

  final CachedReplica copy;

  /** As at the open. The copy may grow meanwhile. */
  final CopyHeader header;

  private final CopyStreams shared;
  private final BlockPoolCache pool;
  private final int truncationsAtOpen;
  private final List<CopyStream> streams = new CopyOnWriteArrayList<>();
  private final AtomicBoolean left = new AtomicBoolean();
  private final AtomicLong steps = new AtomicLong();

  /** The read itself until it leaves, and each operation under way. */
  private final AtomicInteger users = new AtomicInteger(1);

  private volatile @Nullable FileInputStream file;
  private long slowNanos;

  /** Takes over the caller's hold on the copy's room. */
  CopyRead(CopyStreams shared, BlockPoolCache pool, CachedReplica copy) {
    this.shared = shared;
    this.pool = pool;
    this.copy = copy;
    header = copy.header();
    truncationsAtOpen = shared.truncationsOf(copy.blockId());
  }

  /** Opens the copy's file, or leaves the copy and returns false. */
  boolean open() throws ClosedChannelException {
    Device.Io<Boolean> open =
        () -> {
          file = copy.allocation().open(header.data());
          return true;
        };
    return call(open, new CompletableFuture<>()) != null;
  }

  LengthInputStream meta() {
    Region region = header.checksums();
    byte[] first = header.metaHeader();
    CopyStream checksums =
        new CopyStream(
            this, region, Chunks.all(region.lengthBytes()), 0, shared.buffers, this::openChecksums);
    streams.add(checksums);
    return new LengthInputStream(
        new MetaStream(first, checksums), first.length + region.lengthBytes());
  }

  CopyStream data(long offset) throws IOException {
    CopyStream data =
        new CopyStream(
            this,
            header.data(),
            header.chunks(),
            offset,
            shared.buffers,
            () -> shared.replicas.openData(header.replica(), 0));
    streams.add(data);
    if (!header.chunks().isWhole()) {
      try {
        data.openReplica(); // Now, as stock does, so that the read outlives a change to it.
      } catch (Throwable e) {
        IOUtils.closeStream(data);
        throw e;
      }
    }
    return data;
  }

  /** For an operation given to {@link #call}. */
  FileInputStream file() {
    return Objects.requireNonNull(file);
  }

  /**
   * Does one operation on the copy's device. Returns null if the read has left the copy, as it does
   * when the operation fails.
   *
   * @param ended completed when the operation no longer uses its buffer
   */
  <T> @Nullable T call(Device.Io<T> io, CompletableFuture<Boolean> ended)
      throws ClosedChannelException {
    return attempt(() -> copy.allocation().device().call(io, ended), ended);
  }

  /** The same for bytes that are in the page cache, which are read on this thread. */
  <T> @Nullable T callCached(Device.Io<T> io, CompletableFuture<Boolean> ended)
      throws ClosedChannelException {
    try {
      return attempt(() -> copy.allocation().device().watchCached(io), ended);
    } finally {
      ended.complete(true);
    }
  }

  long nowNanos() {
    return shared.clock.nanoTime();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a device that hangs.
  private <T> @Nullable T attempt(Device.Io<T> io, CompletableFuture<Boolean> ended)
      throws ClosedChannelException {
    if (slowNanos >= MAX_SLOW_NANOS || !copy.allocation().serves()) {
      leave();
    }
    if (hasLeft() || users.getAndUpdate(count -> count == 0 ? 0 : count + 1) == 0) {
      ended.complete(true);
      return null;
    }
    ended.thenRun(this::release);
    try {
      return watched(io);
    } catch (ClosedChannelException interrupted) {
      leave();
      throw interrupted; // The DataNode is ending this read; the copy is not at fault.
    } catch (Throwable e) {
      leave();
      if (pool.blame(copy, e)) {
        shared.faults.report("copy-read", copy, e);
      }
      return null;
    }
  }

  /** Does what may hang, where the watchdog can see it. */
  <T> T watched(Device.Io<T> io) throws IOException {
    long startNanos = shared.clock.nanoTime();
    steps.incrementAndGet();
    try {
      return io.run();
    } finally {
      steps.incrementAndGet();
      long tookNanos = shared.clock.nanoTime() - startNanos;
      slowNanos += tookNanos >= SLOW_NANOS ? tookNanos : 0;
    }
  }

  /** Counts the starts and the ends of what may hang, so it is odd while the reader waits. */
  long steps() {
    return steps.get();
  }

  /** Opens the replica's files for the rest of the read, or throws if they cannot finish it. */
  void openReplica() throws IOException {
    requireSameReplica();
    for (CopyStream stream : streams) {
      stream.openReplica();
    }
  }

  /** Throws if the bytes on disk may have been rewritten since the read began. */
  void requireSameReplica() throws IOException {
    if (shared.truncationsOf(copy.blockId()) != truncationsAtOpen) {
      throw new IOException("the replica has been truncated or recovered during the read");
    }
  }

  boolean hasLeft() {
    return left.get();
  }

  void leave() {
    if (left.compareAndSet(false, true)) {
      release();
    }
  }

  void onClosed(CopyStream stream) {
    streams.remove(stream);
    if (streams.isEmpty()) {
      leave();
    }
  }

  private void release() {
    if (users.decrementAndGet() == 0) {
      IOUtils.closeStream(file);
      copy.allocation().release();
    }
  }

  private InputStream openChecksums() throws IOException {
    InputStream meta = shared.replicas.openMeta(header.replica());
    try {
      meta.skipNBytes(CopyHeader.META_HEADER_BYTES);
      return meta;
    } catch (IOException e) {
      IOUtils.closeStream(meta);
      throw e;
    }
  }
}
