package dev.howdah.agent.tier;

import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.Rank;
import dev.howdah.base.runtime.Clock;
import java.io.IOException;
import java.time.Duration;
import java.util.function.UnaryOperator;

/**
 * Copies that are the replicas' own pages, so that a copy's file is only a header. The checksums
 * are held with the data, so a hit never needs the disk. Subclasses say how pages are held.
 */
abstract class ReplicaPagesMedium implements Medium {
  /** So many failures in a row are the fault of the volumes' file system, and not of a block. */
  static final int FAILURES_TO_GIVE_UP = 16;

  private static final long GIVE_UP_NANOS = Duration.ofMinutes(10).toNanos();

  private final Clock clock;
  private volatile long givenUpUntilNanos;

  ReplicaPagesMedium(Clock clock) {
    this.clock = clock;
    givenUpUntilNanos = clock.nanoTime();
  }

  abstract HeldPages newPages();

  /** A copy in a file, which another kind has left, serves until it is evicted. */
  @Override
  public final CopyData recover(CopyHeader header) {
    return header.isIndexOnly() ? newPages() : FileMedium.IN_FILE;
  }

  @Override
  public final boolean isReadFromReplica() {
    return !keepsDataInFiles();
  }

  final void giveUpForAWhile() {
    givenUpUntilNanos = clock.nanoTime() + GIVE_UP_NANOS;
  }

  final boolean hasGivenUp() {
    return clock.nanoTime() - givenUpUntilNanos < 0;
  }

  /** All of the replica's meta file. */
  static Chunks checksumsOf(CopyHeader header) {
    return Chunks.all(CopyHeader.META_HEADER_BYTES + header.layout().checksumBytes());
  }

  /** The pages of one replica's files. */
  abstract static class HeldPages implements CopyData {
    /** Called once a fill has verified the added chunks, and before the header is written. */
    abstract void hold(CopyHeader header, Chunks added, Runnable progress) throws IOException;

    @Override
    public final Writer write(Allocation allocation, CopyHeader header, Chunks added)
        throws IOException {
      return new CopyFileWriter(allocation, header, added, UnaryOperator.identity()) {
        @Override
        public void write(byte[] checksums, long offset, byte[] data, int count) {}

        @Override
        public void finish(Rank rank, Runnable progress) throws IOException {
          hold(header, added, progress);
          super.finish(rank, progress);
        }
      };
    }

    @Override
    public final boolean isReadFromReplica() {
      return true;
    }
  }
}
