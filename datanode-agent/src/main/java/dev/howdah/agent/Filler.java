package dev.howdah.agent;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.DamagedException;
import dev.howdah.agent.format.Rank;
import dev.howdah.agent.format.RegionWriter;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.hadoop.MetaFile;
import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.agent.tier.Room;
import dev.howdah.base.Faults;
import dev.howdah.proto.Loss.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;

/**
 * Makes copies, on two threads of its own, in the order in which they were asked for.
 *
 * <p>A fill reads the replica through the stock dataset, verifies every one of HDFS's checksums,
 * and counts only if the replica is still the same at the end. However it fails, it leaves no file,
 * no descriptor and no reserved room.
 */
final class Filler {
  static final int MOST_WAITING = 1024;

  private static final int THREADS = 2;
  private static final int BATCH_BYTES = 128 << 10;
  private static final long POLL_NANOS = Duration.ofMillis(2).toNanos();

  /** A fill that has used up its wait in the queue still gives an unlink time to happen. */
  private static final long LEAST_WAIT_NANOS = Duration.ofMillis(100).toNanos();

  private final Replicas replicas;
  private final Unlinker unlinker;
  private final Duration roomWait;
  private final Faults faults;
  private final ThreadPoolExecutor threads;

  Filler(Replicas replicas, Unlinker unlinker, Duration roomWait, Faults faults) {
    this.replicas = replicas;
    this.unlinker = unlinker;
    this.roomWait = roomWait;
    this.faults = faults;
    threads =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MOST_WAITING),
            faults.threads("fill"));
    threads.prestartAllCoreThreads();
  }

  /** Never waits. The outcome is given exactly once, on any thread. */
  void submit(FillJob job, Consumer<FillJob.Outcome> whenDone) {
    try {
      threads.execute(() -> whenDone.accept(attempt(job)));
    } catch (RejectedExecutionException full) {
      whenDone.accept(new FillJob.Failed(Reason.REASON_BUSY));
    }
  }

  boolean isBusy() {
    return threads.getActiveCount() > 0;
  }

  ExecutorService threads() {
    return threads;
  }

  private FillJob.Outcome attempt(FillJob job) {
    ReplicaVersion replica = null;
    try {
      checkWanted(job);
      replica = replicas.cacheable(job.pool, job.blockId);
      if (replica == null) {
        throw new Abandoned(Reason.REASON_STALE);
      }
      return new FillJob.Filled(fill(job, replica));
    } catch (Abandoned e) {
      return new FillJob.Failed(e.reason);
    } catch (Throwable e) {
      if (replica != null && !replicas.isCurrent(replica)) {
        return new FillJob.Failed(Reason.REASON_STALE);
      }
      faults.report("fill", job, e);
      return new FillJob.Failed(Pool.reasonFor(e));
    }
  }

  private Copy fill(FillJob job, ReplicaVersion replica) throws IOException, Abandoned {
    Room room = null;
    try (LengthInputStream metaStream = replicas.openMeta(replica)) {
      MetaFile meta = new MetaFile(metaStream, replica.lengthBytes());
      CopyHeader header = new CopyHeader(replica, meta.header(), meta.checksumBytes());
      room = awaitRoom(job, header);
      // The read that earned the fill counts as the copy's first.
      Rank rank = new Rank(job.affinity, 1, System.currentTimeMillis());
      try (FileChannel file = create(room.file())) {
        transfer(job, header, meta, file);
        if (!replicas.isCurrent(replica)) {
          throw new Abandoned(Reason.REASON_STALE);
        }
        header.write(file, rank);
      }
      return new Copy(header, rank, room);
    } catch (Throwable e) {
      if (room != null) {
        unlinker.unlinkNow(room);
      }
      throw e;
    }
  }

  /** Waits briefly, since a victim's room returns only when its last reader has closed it. */
  private Room awaitRoom(FillJob job, CopyHeader header) throws Abandoned {
    long bytes = header.layout().chargeBytes();
    long startedNanos = System.nanoTime();
    long waitNanos =
        Math.max(LEAST_WAIT_NANOS, roomWait.toNanos() - (startedNanos - job.orderedNanos));
    while (true) {
      checkWanted(job);
      Room room = job.tier.reserve(header.replica(), bytes);
      if (room != null) {
        return room;
      }
      if (bytes > job.tier.shareBytes()
          || !job.tier.admits()
          || System.nanoTime() - startedNanos > waitNanos) {
        throw new Abandoned(Reason.REASON_NO_ROOM);
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }

  private void transfer(FillJob job, CopyHeader header, MetaFile meta, FileChannel file)
      throws IOException, Abandoned {
    RegionWriter checksums = new RegionWriter(file, header.checksums());
    RegionWriter data = new RegionWriter(file, header.data());
    long leftBytes = header.replica().lengthBytes();
    byte[] batch = new byte[(int) Math.min(BATCH_BYTES, leftBytes)];
    try (InputStream disk = replicas.openData(header.replica(), 0)) {
      while (leftBytes > 0) {
        checkWanted(job);
        int count = (int) Math.min(batch.length, leftBytes);
        if (disk.readNBytes(batch, 0, count) < count) {
          throw new DamagedException("the replica on disk is shorter than its recorded length");
        }
        meta.verify(batch, count, checksums);
        data.write(batch, count);
        leftBytes -= count;
      }
      PageCache.release(disk, 0, header.replica().lengthBytes());
    }
  }

  private static FileChannel create(Path file) throws IOException {
    return FileChannel.open(
        file,
        Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  private static void checkWanted(FillJob job) throws Abandoned {
    Reason cancellation = job.cancellation();
    if (cancellation != null) {
      throw new Abandoned(cancellation);
    }
  }

  /** The fill stops for a reason that is no fault. */
  private static final class Abandoned extends Exception {
    private static final long serialVersionUID = 1;

    final Reason reason;

    Abandoned(Reason reason) {
      super(reason.name(), null, false, false);
      this.reason = reason;
    }
  }
}
