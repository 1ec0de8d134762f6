package dev.howdah.agent.fill;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.cache.PendingFill;
import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.DamagedException;
import dev.howdah.agent.format.Layout;
import dev.howdah.agent.format.Rank;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.hadoop.MetaFile;
import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.agent.read.CopyStreams;
import dev.howdah.agent.replica.LocalReplicas;
import dev.howdah.agent.replica.ReplicaIdentity;
import dev.howdah.agent.tier.Allocation;
import dev.howdah.agent.tier.AsyncDeleter;
import dev.howdah.agent.tier.CopyData;
import dev.howdah.agent.tier.device.ResourceExhaustion;
import dev.howdah.agent.tier.device.StalledException;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.proto.Loss.Reason;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Moves the bytes of fills, each on its own thread: it makes a copy, moves one from another tier,
 * or grows one in place.
 *
 * <p>It reads the old copy where there is one, and otherwise the replica through the stock dataset.
 * It verifies HDFS's checksums of all the data that it takes, and a fill counts only if the replica
 * is still the same at its end. However a fill fails, it leaves no new file, descriptor or room.
 */
public final class BlockCopier {
  /** How a fill has ended. */
  sealed interface Result {}

  /** The copy is the fill's source if that has grown, and does not have the header yet. */
  record Filled(CachedReplica copy, CopyHeader header) implements Result {}

  /** If it has written, a copy that was to grow is unfinished. */
  record Failed(Reason reason, boolean hasWritten) implements Result {}

  /** The fill stops for a reason that is no fault. */
  private static final class Abandoned extends Exception {
    private static final long serialVersionUID = 1;

    final Reason reason;

    Abandoned(Reason reason) {
      super(reason.name(), null, false, false);
      this.reason = reason;
    }
  }

  private static final int BATCH_BYTES = 128 << 10;

  private final LocalReplicas replicas;
  private final CopyStreams copies;
  private final Consumer<ReplicaVersion> suspects;
  private final FillThrottle throttle;
  private final AsyncDeleter deleter;
  private final Clock clock;
  private final Faults faults;
  private final SpaceCheck space;

  /**
   * Makes a copier.
   *
   * @param suspects hears of each replica that could not be read, or failed its checksums
   */
  public BlockCopier(
      LocalReplicas replicas,
      CopyStreams copies,
      Consumer<ReplicaVersion> suspects,
      FillThrottle throttle,
      AsyncDeleter deleter,
      Clock clock,
      Faults faults) {
    this.replicas = replicas;
    this.copies = copies;
    this.suspects = suspects;
    this.throttle = throttle;
    this.deleter = deleter;
    this.clock = clock;
    this.faults = faults;
    space = new SpaceCheck(clock);
  }

  /** The layout of a copy of the replica, or null if its meta file is gone or too short. */
  @Nullable Layout measure(ReplicaVersion replica) {
    long checksumBytes = replicas.metaBytes(replica) - CopyHeader.META_HEADER_BYTES;
    if (checksumBytes < 0 && replicas.isCurrent(replica)) {
      suspects.accept(replica);
    }
    return checksumBytes < 0 ? null : Layout.of(replica, checksumBytes);
  }

  /** Runs a task that has its room. It throws nothing. */
  Result copy(FillTask task) {
    return new Attempt(task).run();
  }

  /** One fill, on its thread. */
  private final class Attempt {
    private final FillTask task;
    private final PendingFill fill;
    private final ReplicaVersion replica;
    private final Allocation allocation;
    private final @Nullable CachedReplica growing;
    private boolean hasWritten;

    /** While this is set, a failure is the copy's and says nothing against the replica. */
    private boolean isWriting;

    Attempt(FillTask task) {
      this.task = task;
      fill = task.fill;
      replica = task.replica;
      allocation = task.allocation();
      growing = fill.growing();
    }

    Result run() {
      try {
        return fill();
      } catch (Throwable e) {
        if (growing == null) {
          deleter.unlinkNow(allocation);
        } else if (!hasWritten) {
          allocation.shrink(task.bytes);
        }
        return new Failed(explain(e), hasWritten);
      } finally {
        if (growing != null) {
          allocation.release();
        }
      }
    }

    private Filled fill() throws IOException, Abandoned {
      checkWanted();
      if (!space.hasSpace(allocation, task.bytes)) {
        throw new Abandoned(Reason.REASON_NO_ROOM);
      }
      // Before the reading, so that a change during it is noticed later.
      ReplicaIdentity inherited = fill.source == null ? null : fill.source.identity();
      ReplicaIdentity identity = inherited != null ? inherited : replicas.identityOf(replica);
      try (LengthInputStream metaStream = openMeta()) {
        MetaFile meta = new MetaFile(metaStream, replica.lengthBytes());
        // A copy that grows keeps its format, by which its old chunks are sealed.
        CopyHeader header =
            growing != null
                ? growing.header().withChunks(task.chunks)
                : new CopyHeader(
                    replica,
                    meta.header(),
                    meta.checksumBytes(),
                    task.chunks,
                    allocation.data().isReadFromReplica());
        if (header.chargeBytes() != allocation.bytes()) {
          throw new DamagedException("the meta file has changed its length");
        }
        Rank rank = rank();
        hasWritten = true;
        isWriting = true;
        try (CopyData.Writer writer = allocation.data().write(allocation, header, task.added)) {
          isWriting = false;
          transfer(meta, writer);
          if (!replicas.isCurrent(replica)) {
            throw new Abandoned(Reason.REASON_STALE);
          }
          isWriting = true;
          writer.finish(rank, () -> task.noteProgress(0));
        }
        return new Filled(
            growing != null
                ? growing
                : new CachedReplica(header, rank, allocation, task.volume, identity, clock),
            header);
      }
    }

    private void transfer(MetaFile meta, CopyData.Writer writer) throws IOException, Abandoned {
      Chunks added = task.added;
      ByteArrayOutputStream sums = new ByteArrayOutputStream();
      byte[] batch = new byte[(int) Math.min(BATCH_BYTES, replica.lengthBytes())];
      long first = added.has(0) ? 0 : meta.startOfChecksumAt(added.runEnd(0));
      try (InputStream in = openData(first)) {
        for (long at = 0, readTo = first; at < replica.lengthBytes(); sums.reset()) {
          boolean wanted = added.has(at);
          long passed = wanted ? 0 : meta.passTowards(added.runEnd(at), sums);
          // Where a checksum straddles a chunk's edge, some bytes are read only to verify it.
          long end = Math.min(added.runEnd(at), wanted ? Long.MAX_VALUE : meta.endOfChecksumAt(at));
          int count = passed > 0 ? 0 : (int) Math.min(batch.length, end - at);
          if (count > 0) {
            awaitTurn(in, at, count);
            in.skipNBytes(at - readTo);
            if (in.readNBytes(batch, 0, count) < count) {
              throw new DamagedException("the replica on disk is shorter than its recorded length");
            }
            meta.verify(batch, count, sums);
            readTo = at + count;
          }
          isWriting = true;
          writer.write(
              growing == null ? sums.toByteArray() : new byte[0], at, batch, wanted ? count : 0);
          isWriting = false;
          at += passed + count;
        }
        if (task.chunks.isWhole()
            && !allocation.data().isReadFromReplica()
            && !replicas.hasLocalReaders(replica)) {
          PageCache.release(in, 0, replica.lengthBytes());
        }
      }
    }

    /** The read that earned a new copy counts as its first. */
    private Rank rank() {
      float affinity = fill.order.getAffinity();
      return fill.source == null
          ? new Rank(affinity, 1, clock.currentTimeMillis())
          : fill.source.rank().withAffinity(affinity);
    }

    private void awaitTurn(InputStream in, long offset, int bytes) throws Abandoned {
      checkWanted();
      boolean yields = throttle.mustYield(task, offset, () -> isInMemory(in, offset));
      if (yields) {
        task.hasYielded = true;
      }
      if (yields && task.isOverdue()) {
        throw new Abandoned(Reason.REASON_BUSY);
      }
      long pauseNanos =
          Math.max(throttle.rateNanos(task, bytes), yields ? FillThrottle.YIELD.toNanos() : 0);
      task.noteProgress(pauseNanos);
      if (pauseNanos > 0) {
        Uninterruptibles.sleepUninterruptibly(pauseNanos, TimeUnit.NANOSECONDS);
      }
    }

    /** Whether the page cache has the replica's chunk, so that reading it keeps no disk busy. */
    private boolean isInMemory(InputStream in, long offset) {
      long end = Math.min(replica.lengthBytes(), offset + Chunks.CHUNK_BYTES);
      return in instanceof FileInputStream file
          && PageCache.surelyHolds(file.getChannel(), offset, end);
    }

    private void checkWanted() throws Abandoned {
      Reason cancellation = fill.cancellation();
      if (cancellation != null) {
        throw new Abandoned(cancellation);
      }
    }

    private Reason explain(Throwable failure) {
      Reason cancellation = fill.cancellation();
      if (failure instanceof Abandoned abandoned) {
        return abandoned.reason;
      } else if (!replicas.isCurrent(replica)) {
        return Reason.REASON_STALE;
      } else if (cancellation != null && failure instanceof StalledException) {
        return cancellation; // Its lender took the room back.
      }
      if (!isWriting && failure instanceof IOException && !ResourceExhaustion.explains(failure)) {
        suspects.accept(replica);
      }
      faults.report("fill", fill, failure);
      return BlockPoolCache.reasonFor(failure);
    }

    private LengthInputStream openMeta() throws IOException {
      LengthInputStream old = fill.source == null ? null : copies.meta(fill.pool, fill.source);
      return old != null ? old : replicas.openMeta(replica);
    }

    private InputStream openData(long offset) throws IOException {
      InputStream old =
          fill.source == null || growing != null
              ? null
              : copies.data(fill.pool, fill.source, offset);
      return old != null ? old : replicas.openData(replica, offset);
    }
  }
}
