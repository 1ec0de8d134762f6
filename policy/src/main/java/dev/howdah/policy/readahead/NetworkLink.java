package dev.howdah.policy.readahead;

/**
 * A DataNode's way out to the network, with the one estimate of how soon it would deliver a block.
 * The planner's thread writes, and any thread reads and counts its readers, without a lock. Until
 * its agent has spoken, sending takes no time.
 */
public final class NetworkLink {
  /** A new stream gets some of a link, however busy that is. */
  private static final double MIN_FREE_SHARE = 0.05;

  private volatile double millisPerByte;
  private volatile double freeShare = 1;

  /** By when it will have served the readers who were sent here. A race only loses a count. */
  private volatile double freeAtMillis = Double.NEGATIVE_INFINITY;

  public void report(long bytesPerSecond, double busyShare) {
    millisPerByte = bytesPerSecond > 0 ? 1000.0 / (double) bytesPerSecond : 0;
    freeShare = Math.max(MIN_FREE_SHARE, Math.min(1, 1 - busyShare));
  }

  public double millisToSend(long bytes, long nowMillis) {
    return Math.max(0, freeAtMillis - (double) nowMillis)
        + (double) bytes * millisPerByte / freeShare;
  }

  public void noteSent(long bytes, long nowMillis) {
    freeAtMillis = Math.max(freeAtMillis, (double) nowMillis) + (double) bytes * millisPerByte;
  }

  /**
   * Call about once a second. Many readers take only part of a block, so what they were sent for is
   * believed only until the agent's figures can show it.
   */
  public void forgetSent() {
    freeAtMillis = Double.NEGATIVE_INFINITY;
  }
}
