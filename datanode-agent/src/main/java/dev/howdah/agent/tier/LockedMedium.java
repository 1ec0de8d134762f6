package dev.howdah.agent.tier;

import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.hadoop.PageOwnership;
import dev.howdah.agent.hadoop.Pages;
import dev.howdah.agent.replica.LocalReplicas;
import dev.howdah.agent.tier.device.StalledException;
import dev.howdah.base.runtime.Clock;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/**
 * Copies that are the replicas' own pages, held in memory with {@code mlock}. While it cannot lock,
 * it makes copies in files.
 */
final class LockedMedium extends ReplicaPagesMedium {
  /** Under half of Linux's default vm.max_map_count. A JVM that runs out of mappings dies. */
  private static final Semaphore MAPPINGS = new Semaphore(30_000);

  /** Left for the copies that grow. */
  private static final int SPARE_MAPPINGS = 1000;

  private static final int MAX_MAPPED_BYTES = 1 << 30;

  private final LocalReplicas replicas;
  private final boolean takesPagesOver;

  /** The blocks that have failed since the last success, with no local reader to explain it. */
  private final Set<Long> failedBlocks = ConcurrentHashMap.newKeySet();

  /**
   * Makes the medium.
   *
   * @param takesPagesOver jobs read the replicas' files themselves, and so may be charged for pages
   */
  LockedMedium(LocalReplicas replicas, boolean takesPagesOver, Clock clock) {
    super(clock);
    this.replicas = replicas;
    this.takesPagesOver = takesPagesOver;
  }

  @Override
  public CopyData allocate(ReplicaVersion replica, long bytes) {
    return keepsDataInFiles() ? FileMedium.IN_FILE : newPages();
  }

  @Override
  HeldPages newPages() {
    return new LockedPages();
  }

  @Override
  public boolean keepsDataInFiles() {
    return MAPPINGS.availablePermits() <= SPARE_MAPPINGS || hasGivenUp();
  }

  @Override
  public String warning() {
    return hasGivenUp()
        ? "the pages of replicas could not be taken over from short-circuit readers, so new copies are files for 10 minutes; locking needs volumes on a local block device"
        : "";
  }

  private void noteFailedTakeover(ReplicaVersion replica) {
    if (!replicas.hasLocalReaders(replica)
        && failedBlocks.add(replica.blockId())
        && failedBlocks.size() >= FAILURES_TO_GIVE_UP) {
      failedBlocks.clear();
      giveUpForAWhile();
    }
  }

  private final class LockedPages extends HeldPages {
    private final List<Runnable> unlocks = new ArrayList<>();
    private boolean released;

    @Override
    public void restore(CopyHeader header) throws IOException {
      hold(header, header.chunks(), () -> {});
    }

    /** Unlocks everything, and whatever is being locked at this moment. */
    @Override
    public void letGo() {
      List<Runnable> held;
      synchronized (this) {
        released = true;
        held = List.copyOf(unlocks);
        unlocks.clear();
      }
      held.forEach(Runnable::run);
      MAPPINGS.release(held.size());
    }

    @Override
    void hold(CopyHeader header, Chunks added, Runnable progress) throws IOException {
      LocalReplicas.Files files = replicas.filesOf(header.replica());
      lockChunks(header.replica(), files.data(), added, progress);
      if (added.bytes() == header.chunks().bytes()) { // A copy that grows has its checksums.
        lockChunks(header.replica(), files.meta(), checksumsOf(header), progress);
      }
      failedBlocks.clear();
    }

    private void lockChunks(ReplicaVersion replica, Path file, Chunks chunks, Runnable progress)
        throws IOException {
      try (FileInputStream in = new FileInputStream(file.toFile())) {
        long fileBytes = in.getChannel().size();
        for (long at = 0; at < fileBytes; ) {
          long end = Math.min(chunks.runEnd(at), at + MAX_MAPPED_BYTES);
          if (end <= at || end > fileBytes) {
            throw new IOException(file + " has changed its length");
          }
          if (chunks.has(at)) {
            if (takesPagesOver && !PageOwnership.takeOver(in, at, end, progress)) {
              noteFailedTakeover(replica);
              throw new StalledException(
                  "another process holds pages of " + file + ", and may be charged for them");
            }
            lockRange(in.getChannel(), file, at, (int) (end - at));
          }
          at = end;
        }
      }
    }

    private void lockRange(FileChannel channel, Path file, long offset, int bytes)
        throws IOException {
      if (!MAPPINGS.tryAcquire()) {
        throw new IOException("too many ranges are locked already");
      }
      Runnable unlock;
      try {
        unlock = Pages.lock(channel, file.toString(), offset, bytes);
      } catch (Throwable e) {
        MAPPINGS.release();
        throw e;
      }
      if (!keep(unlock)) {
        letGo();
      }
    }

    private synchronized boolean keep(Runnable unlock) {
      unlocks.add(unlock);
      return !released;
    }
  }
}
