package dev.howdah.agent.tier;

import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.Rank;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.agent.replica.LocalReplicas;
import dev.howdah.agent.tier.device.StalledException;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.runtime.Clock;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;

/**
 * Copies that are the replicas' own pages, data and checksums, which stay in the page cache only
 * because they are touched. Nothing is locked or mapped, so the kernel can take them at any time.
 */
final class ResidentMedium implements Medium {
  /** A range that is not whole is halved down to this, which then counts as missing. */
  private static final int MIN_SLICE_BYTES = 256 << 10;

  private static final int MAX_SLICE_BYTES = 1 << 30;

  /** With more missing, the copy is lost. With less, its next reader brings the rest back. */
  private static final double MAX_MISSING_SHARE = 0.125;

  private static final int LOAD_BYTES = 4 << 20;

  /** So many fills in a row mean that the volumes' file system does not use the page cache. */
  private static final int MAX_FAILED_FILLS = 16;

  private static final long GIVE_UP_NANOS = Duration.ofMinutes(10).toNanos();

  private final LocalReplicas replicas;
  private final Clock clock;
  private final AtomicInteger failedFills = new AtomicInteger();
  private volatile long givenUpUntilNanos;

  ResidentMedium(LocalReplicas replicas, Clock clock) {
    this.replicas = replicas;
    this.clock = clock;
    givenUpUntilNanos = clock.nanoTime();
  }

  @Override
  public CopyData allocate(ReplicaVersion replica, long bytes) {
    return new ResidentPages();
  }

  /** A copy in a file, which another kind has left, serves until it is evicted. */
  @Override
  public CopyData recover(CopyHeader header) {
    return header.isIndexOnly() ? new ResidentPages() : FileMedium.IN_FILE;
  }

  @Override
  public boolean keepsDataInFiles() {
    return false;
  }

  @Override
  public boolean isReadFromReplica() {
    return true;
  }

  @Override
  public boolean isReclaimable() {
    return true;
  }

  @Override
  public String problem() {
    return clock.nanoTime() - givenUpUntilNanos < 0
        ? "replicas do not stay in the page cache, as on ZFS or when memory is very short; free some memory, or set %s to copied and give it a capacity"
            .formatted(SiteKeys.DRAM_KIND.key())
        : "";
  }

  private static Chunks checksumsOf(CopyHeader header) {
    return Chunks.all(CopyHeader.META_HEADER_BYTES + header.layout().checksumBytes());
  }

  /** Twice, since a page that was used once is the first that Linux drops. */
  private static void load(Path path, Chunks chunks, Runnable progress) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      for (long at = 0, end; at < chunks.endBytes(); at = end) {
        end = Math.min(chunks.runEnd(at), at + LOAD_BYTES);
        if (chunks.has(at)) {
          PageCache.touch(file, at, end);
          PageCache.touch(file, at, end);
          progress.run();
        }
      }
    }
  }

  /** Touches what is in memory, and returns the bytes that are not. It stops past the limit. */
  private static long touchPresent(Path path, Chunks chunks, long limitBytes) throws IOException {
    long missingBytes = 0;
    try (FileChannel file = FileChannel.open(path)) {
      for (long at = 0, end; at < chunks.endBytes(); at = end) {
        end = Math.min(chunks.runEnd(at), at + MAX_SLICE_BYTES);
        if (chunks.has(at)) {
          missingBytes += touchPresent(file, at, end, limitBytes - missingBytes);
        }
      }
    }
    return missingBytes;
  }

  private static long touchPresent(FileChannel file, long from, long to, long limitBytes)
      throws IOException {
    if (limitBytes < 0) {
      return 0;
    }
    if (PageCache.holds(file, from, to)) {
      PageCache.touch(file, from, to);
      return 0;
    }
    if (to - from <= MIN_SLICE_BYTES) {
      return to - from;
    }
    long middle = from + (to - from) / 2;
    long missingBytes = touchPresent(file, from, middle, limitBytes);
    return missingBytes + touchPresent(file, middle, to, limitBytes - missingBytes);
  }

  private final class ResidentPages implements CopyData {
    @Override
    public Writer write(Allocation allocation, CopyHeader header, Chunks added) throws IOException {
      return new CopyFileWriter(allocation, header, added, UnaryOperator.identity()) {
        @Override
        public void write(byte[] checksums, long offset, byte[] data, int count) {}

        @Override
        public void finish(Rank rank, Runnable progress) throws IOException {
          bringIn(header, progress);
          super.finish(rank, progress);
        }
      };
    }

    @Override
    public boolean isReadFromReplica() {
      return true;
    }

    @Override
    public boolean refresh(CopyHeader header) throws IOException {
      LocalReplicas.Files files = replicas.filesOf(header.replica());
      long limitBytes = (long) (MAX_MISSING_SHARE * (double) header.chunks().bytes());
      long missingBytes = touchPresent(files.data(), header.chunks(), limitBytes);
      missingBytes += touchPresent(files.meta(), checksumsOf(header), limitBytes - missingBytes);
      return missingBytes <= limitBytes;
    }

    /** Two pages at random, so that a small gap seldom passes for a loss. */
    @Override
    public boolean seemsLost(CopyHeader header) throws IOException {
      Chunks chunks = header.chunks();
      try (FileChannel file = FileChannel.open(replicas.filesOf(header.replica()).data())) {
        for (int sample = 0; sample < 2; sample++) {
          long at = ThreadLocalRandom.current().nextLong(chunks.endBytes());
          at = chunks.has(at) ? at : chunks.runEnd(at);
          if (PageCache.holds(file, at, at + 1)) {
            return false;
          }
        }
      }
      return true;
    }

    /** The fill has read the pages already, unless it moves a copy up from another tier. */
    private void bringIn(CopyHeader header, Runnable progress) throws IOException {
      LocalReplicas.Files files = replicas.filesOf(header.replica());
      load(files.data(), header.chunks(), progress);
      load(files.meta(), checksumsOf(header), progress);
      if (!refresh(header)) {
        if (failedFills.incrementAndGet() >= MAX_FAILED_FILLS) {
          givenUpUntilNanos = clock.nanoTime() + GIVE_UP_NANOS;
        }
        throw new StalledException("the pages of " + files.data() + " do not stay in memory");
      }
      failedFills.set(0);
    }
  }
}
