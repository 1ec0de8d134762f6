package dev.howdah.namenode.locations;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Notices a block that many hosts open at once, such as a small table's or a framework's archive.
 * Sending them all to its one copy would load one DataNode where stock HDFS spreads them over every
 * replica, each of which reads its disk only once.
 *
 * <p>Any thread may call, and none waits. A race, or two blocks in one cell, only loses counts.
 */
public final class HotBlockDetector {
  /** How much a block is wanted. */
  public enum Demand {
    USUAL,
    /** A reader who has a replica of its own reads that. */
    POPULAR,
    /** Every reader goes where Hadoop sends it. */
    CROWD
  }

  static final int MAX_USUAL_READERS = 4;
  static final int MAX_READERS = 16;

  /** A block's count starts again once it has had no new reader for this long. */
  static final long GAP_MILLIS = 1000;

  private static final int CELLS = 4096;

  private record Opens(long blockId, String lastReader, long lastMillis, double readers) {}

  private final AtomicReferenceArray<Opens> cells = new AtomicReferenceArray<>(CELLS);

  /**
   * Counts an open, unless the last was by the same host.
   *
   * @param share of the file that this block is, since every task of a file opens it at its start
   */
  public Demand join(long blockId, double share, String readerAddress, long nowMillis) {
    int cell = Math.floorMod(blockId, CELLS);
    Opens before = cells.get(cell);
    double readers = share;
    if (before != null && before.blockId == blockId && nowMillis - before.lastMillis < GAP_MILLIS) {
      if (before.lastReader.equals(readerAddress)) {
        return demandOf(before.readers);
      }
      readers += before.readers;
    }
    cells.set(cell, new Opens(blockId, readerAddress, nowMillis, readers));
    return demandOf(readers);
  }

  /** The same without counting. */
  public Demand peek(long blockId, long nowMillis) {
    Opens known = cells.get(Math.floorMod(blockId, CELLS));
    return known != null && known.blockId == blockId && nowMillis - known.lastMillis < GAP_MILLIS
        ? demandOf(known.readers)
        : Demand.USUAL;
  }

  private static Demand demandOf(double readers) {
    if (readers > MAX_READERS) {
      return Demand.CROWD;
    }
    return readers > MAX_USUAL_READERS ? Demand.POPULAR : Demand.USUAL;
  }
}
