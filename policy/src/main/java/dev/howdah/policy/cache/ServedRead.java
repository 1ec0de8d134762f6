package dev.howdah.policy.cache;

/**
 * What really came of a read, for {@link Sizing}.
 *
 * @param secondsOnMiss how long it would have stayed open on a miss, less any stall
 * @param savedSeconds what a hit saves of that
 * @param hadCopy the real cache had a copy of the block somewhere, or was making one
 * @param aheadBytes the part of a miss that had been read ahead
 */
public record ServedRead(
    Server server,
    long bytes,
    long beganMillis,
    double secondsOnMiss,
    double savedSeconds,
    boolean hit,
    boolean hadCopy,
    long aheadBytes) {
  /**
   * The DataNode.
   *
   * @param active it was caching, and not only observing
   * @param seeks it has hard disks, from which blocks are read ahead
   */
  public record Server(String uuid, boolean active, boolean seeks) {}
}
