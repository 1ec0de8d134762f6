package dev.howdah.namenode.hadoop;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.regex.Pattern;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;

/**
 * Tells a planner's call for a split's locations from a reader's, though both are one RPC.
 *
 * <p>A reader makes two kinds of call. One is for its prefetch size, from byte 0 or, when a token
 * has expired, from anywhere. The other is for a pread's range, in a block that it has not been
 * given, and so never in the file's first. That is where the first split of a Parquet or ORC file
 * starts. The file's other splits count too if the same caller has just asked for that one, and if
 * they lie where an open would have reached. No call from byte 0 or from a task counts.
 *
 * <p>Any thread may call, and none waits. Two files in one cell only lose the older.
 */
final class PlannerCalls {
  private static final long PLANNING_MILLIS = 2_000;
  private static final int CELLS = 1024;
  private static final Pattern TASK = Pattern.compile("SPARK_TASK_|tez_(?:ta:)?attempt_");

  /** A client with a block size of its own prefetches ten of those. */
  private static final int BLOCK_SIZE_UNIT = 512;

  private record Planning(RpcCaller caller, String path, long sinceMillis) {}

  private final AtomicReferenceArray<Planning> cells = new AtomicReferenceArray<>(CELLS);
  private final long openBytes;

  /** Takes the range that an open asks for, unless its client has settings of its own. */
  PlannerCalls(long openBytes) {
    this.openBytes = openBytes;
  }

  boolean includes(
      RpcCaller caller, String path, LocatedBlocks reply, long offset, long bytes, long nowMillis) {
    boolean mayBePrefetch =
        bytes == openBytes
            || bytes % BLOCK_SIZE_UNIT == 0
            || bytes > reply.getFileLength() - offset;
    if (offset <= 0
        || offset >= openBytes
        || mayBePrefetch
        || reply.isUnderConstruction() // A stream asks again about a last block that is growing.
        || TASK.matcher(caller.context()).find()) {
      return false;
    }
    int cell = Math.floorMod(Objects.hash(caller, path), CELLS);
    LocatedBlock first = reply.get(0);
    if (first.getStartOffset() == 0 && offset < first.getBlockSize()) {
      if (reply.getFileLength() > first.getBlockSize()) {
        cells.set(cell, new Planning(caller, path, nowMillis));
      }
      return true;
    }
    Planning known = cells.get(cell);
    return known != null
        && nowMillis - known.sinceMillis() < PLANNING_MILLIS
        && known.caller().equals(caller)
        && known.path().equals(path);
  }
}
