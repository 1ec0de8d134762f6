package dev.howdah.agent.read;

import dev.howdah.agent.format.Chunks;

/**
 * Estimates how much a client took of what it was sent, when it has hung up before the end. The
 * rest lay in two buffers, of which the DataNode knows only the size of its own.
 */
final class AbandonedRead {
  /**
   * A client that keeps up with its sender leaves little in the buffers, however large they are.
   */
  private static final double MAX_BUFFERED_SHARE = 0.4;

  /** Linux lets a client's buffer grow far larger, but after a short read it seldom has. */
  private static final long RECEIVE_BUFFER_BYTES = 1 << 20;

  /** A read that seems longer than this beside a copy's chunks has really gone past them. */
  private static final double MAX_OVERSHOOT = 1.5;

  private AbandonedRead() {}

  /**
   * The bytes from the offset on that count as read.
   *
   * @param held what the copy that served it has
   */
  static long takenBytes(
      long blockBytes, long offset, long sentBytes, long sendBufferBytes, Chunks held) {
    if (sentBytes >= blockBytes) {
      return sentBytes; // A scan of all columns ends so, just short of the footer.
    }
    long likelyBytes =
        sentBytes - Math.min(sendBufferBytes, (long) (MAX_BUFFERED_SHARE * (double) sentBytes));
    long heldBytes = held.has(offset) ? held.runEnd(offset) - offset : 0;
    boolean buffersExplainTheRest =
        sentBytes - heldBytes <= sendBufferBytes + RECEIVE_BUFFER_BYTES
            && (double) likelyBytes <= MAX_OVERSHOOT * (double) heldBytes;
    return buffersExplainTheRest ? Math.min(likelyBytes, heldBytes) : likelyBytes;
  }
}
