package dev.howdah.agent.tier;

import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.agent.replica.LocalReplicas;
import dev.howdah.agent.tier.device.StalledException;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.runtime.Clock;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Copies that are the replicas' own pages, which stay in the page cache only because they are
 * touched. Nothing is locked or mapped, so the kernel can take them at any time.
 */
final class ResidentMedium extends ReplicaPagesMedium {
  /** A range that is not whole is halved down to this, which then counts as missing. */
  private static final int MIN_SLICE_BYTES = 256 << 10;

  private static final int MAX_SLICE_BYTES = 1 << 30;

  /** With more missing, the copy is lost. With less, its next reader brings the rest back. */
  private static final double MAX_MISSING_SHARE = 0.125;

  private static final int LOAD_BYTES = 4 << 20;

  private final LocalReplicas replicas;
  private final AtomicInteger failedFills = new AtomicInteger();

  ResidentMedium(LocalReplicas replicas, Clock clock) {
    super(clock);
    this.replicas = replicas;
  }

  @Override
  public CopyData allocate(ReplicaVersion replica, long bytes) {
    return newPages();
  }

  @Override
  HeldPages newPages() {
    return new ResidentPages();
  }

  @Override
  public boolean keepsDataInFiles() {
    return false;
  }

  @Override
  public boolean isReclaimable() {
    return true;
  }

  @Override
  public String problem() {
    return hasGivenUp()
        ? "replicas do not stay in the page cache, as on ZFS or when memory is very short; free some memory, or set %s to copied and give it a capacity"
            .formatted(SiteKeys.DRAM_KIND.key())
        : "";
  }

  private static void load(Path path, Chunks chunks, Runnable progress) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      for (long at = 0, end; at < chunks.endBytes(); at = end) {
        end = Math.min(chunks.runEnd(at), at + LOAD_BYTES);
        if (chunks.has(at)) {
          PageCache.load(file, at, end);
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

  private final class ResidentPages extends HeldPages {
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
    @Override
    void hold(CopyHeader header, Chunks added, Runnable progress) throws IOException {
      LocalReplicas.Files files = replicas.filesOf(header.replica());
      load(files.data(), header.chunks(), progress);
      load(files.meta(), checksumsOf(header), progress);
      if (!refresh(header)) {
        if (failedFills.incrementAndGet() >= FAILURES_TO_GIVE_UP) {
          giveUpForAWhile();
        }
        throw new StalledException("the pages of " + files.data() + " do not stay in memory");
      }
      failedFills.set(0);
    }
  }
}
