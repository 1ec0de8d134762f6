package dev.howdah.replay.trace;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.howdah.policy.ranking.Read;
import java.io.DataInput;
import java.io.IOException;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** One pass over a trace's scans, which interleaves the reads of those that overlap. */
final class Playback {
  /** A scan that is under way. */
  private static final class Cursor implements Comparable<Cursor> {
    final BlockScan scan;
    final long turn;
    final int application;
    long index;
    long millis;

    Cursor(BlockScan scan, long turn, int application) {
      this.scan = scan;
      this.turn = turn;
      this.application = application;
      millis = scan.millis();
    }

    @Override
    public int compareTo(Cursor other) {
      return millis == other.millis
          ? Long.compare(turn, other.turn)
          : Long.compare(millis, other.millis);
    }
  }

  private final DataInput scans;
  private final Trace.Listener listener;
  private final PriorityQueue<Cursor> underWay = new PriorityQueue<>();
  private final LongIntHashMap applications = new LongIntHashMap();
  private final long scanCount;
  private long turn;
  private @Nullable BlockScan next;
  private boolean nextIsAnnouncement;

  /** Each scan follows a flag that says whether it is an announcement. */
  Playback(DataInput scans, long scanCount, Trace.Listener listener) throws IOException {
    this.scans = scans;
    this.scanCount = scanCount;
    this.listener = listener;
    fetch();
  }

  /** Plays all that happens up to and including that time. */
  void playUpTo(long millis) throws IOException {
    for (BlockScan scan = next; scan != null && scan.millis() <= millis; scan = next) {
      readUpTo(scan.millis());
      if (nextIsAnnouncement) {
        for (long index = 0; index < scan.blocks(); index++) {
          listener.announce(scan.blockId(index), scan.millis());
        }
      } else {
        underWay.add(new Cursor(scan, turn, numberOf(scan.requester().application())));
      }
      fetch();
    }
    readUpTo(millis);
  }

  private void fetch() throws IOException {
    next = null;
    if (turn++ < scanCount) {
      nextIsAnnouncement = scans.readBoolean();
      next = BlockScan.read(scans);
    }
  }

  private int numberOf(long application) {
    if (applications.size() < Read.MAX_APPLICATIONS - 1) {
      applications.putIfAbsent(application, applications.size() + 1);
    }
    return applications.getOrDefault(application, Read.UNKNOWN_APPLICATION);
  }

  private void readUpTo(long millis) throws IOException {
    while (!underWay.isEmpty() && underWay.element().millis <= millis) {
      Cursor first = underWay.remove();
      BlockScan scan = first.scan;
      Read read =
          new Read(
              scan.blockId(first.index),
              scan.bytesOf(first.index),
              scan.extent().read(),
              scan.requester().affinity(),
              first.application);
      listener.read(new TracedRead(read, scan.extent(), scan.requester()), first.millis);
      if (++first.index < scan.blocks()) {
        first.millis += BlockScan.STEP_MILLIS;
        underWay.add(first);
      }
    }
  }
}
