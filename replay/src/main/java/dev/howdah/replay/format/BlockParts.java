package dev.howdah.replay.format;

import dev.howdah.replay.trace.ReadExtent;

/**
 * Which parts of one block a trace reads, and how often each has been read so far. It follows the
 * agent's rule for partial copies, with 64 parts to a block.
 *
 * <p>Every range is first {@linkplain #include included}, and then {@linkplain #read read} in order
 * of time.
 */
final class BlockParts {
  static final int PARTS = Long.SIZE;

  /** As the agent wants a chunk at its third visit. */
  private static final int VISITS_UNTIL_WANTED = 3;

  private static final byte[] NO_VISITS = {};

  private final long partBytes;
  private long readParts;
  private long endBytes;
  private long lastEndBytes;
  private byte[] visits = NO_VISITS;

  /** The last part takes all that lies beyond the others. */
  BlockParts(long partBytes) {
    this.partBytes = partBytes;
  }

  void include(long offset, long bytes) {
    endBytes = Math.max(endBytes, offset + bytes);
    for (int part = partOf(offset); part <= partOf(offset + bytes - 1); part++) {
      readParts |= 1L << part;
    }
  }

  /** The block has at least so many. */
  long endBytes() {
    return endBytes;
  }

  /** Those of all the parts that are ever read. */
  long copyBytes() {
    long bytes = 0;
    for (int part = 0; part <= partOf(endBytes - 1); part++) {
      bytes += (readParts >>> part & 1) * overlap(part, 0, endBytes);
    }
    return bytes;
  }

  ReadExtent read(long offset, long bytes) {
    if (visits.length == 0) {
      visits = new byte[partOf(endBytes - 1) + 1];
    }
    double copyBytes = (double) copyBytes();
    int visitsUntilWanted = 2 * copyBytes >= (double) endBytes ? 1 : VISITS_UNTIL_WANTED;
    long end = offset + bytes;
    long seenBytes = 0;
    long wantedBytes = 0;
    for (int part = partOf(offset); part <= partOf(end - 1); part++) {
      // A scan in small steps visits each part once.
      boolean goesOn =
          lastEndBytes > 0 && offset >= lastEndBytes && part == partOf(lastEndBytes - 1);
      if (!goesOn && visits[part] < Byte.MAX_VALUE) {
        visits[part]++;
      }
      seenBytes += visits[part] > 1 ? overlap(part, offset, end) : 0;
      wantedBytes += visits[part] > visitsUntilWanted ? overlap(part, offset, end) : 0;
    }
    lastEndBytes = end;
    return new ReadExtent(bytes / copyBytes, seenBytes / copyBytes, wantedBytes / copyBytes);
  }

  private int partOf(long offset) {
    return (int) Math.min(PARTS - 1, offset / partBytes);
  }

  private long overlap(int part, long start, long end) {
    long partEnd = part == PARTS - 1 ? end : (part + 1) * partBytes;
    return Math.min(end, partEnd) - Math.max(start, part * partBytes);
  }
}
