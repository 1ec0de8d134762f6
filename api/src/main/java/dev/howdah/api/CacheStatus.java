package dev.howdah.api;

import dev.howdah.policy.TierKind;
import dev.howdah.policy.document.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of the cache at one moment. The names are those of {@code GET v1/status}.
 *
 * @param seconds since the NameNode started, which is the time that the counts cover
 * @param shortCircuitHits opens whose bytes cannot be seen, and are in neither {@code hitBytes} nor
 *     {@code missBytes}; as are {@code shortCircuitMisses}
 * @param schedulers the ResourceManagers that are connected
 */
public record CacheStatus(
    String mode,
    long seconds,
    long hitBytes,
    long missBytes,
    long shortCircuitHits,
    long shortCircuitMisses,
    ReadAheadBytes readAhead,
    long usedBytes,
    long capacityBytes,
    long copies,
    long fillsUnderWay,
    int schedulers,
    int trackedBlocks,
    List<Node> nodes) {

  /** All the bytes that clients have read. */
  public long readBytes() {
    return hitBytes + missBytes;
  }

  /** The fields that the reply takes from the policy and its store. */
  public record PolicyState(List<String> disabledNodes, @Nullable String policyProblem) {}

  /**
   * The fields that the reply takes from the NameNode.
   *
   * @param caller the user that it takes the request to be from
   * @param absentNodes the DataNodes that it knows, and that are not among the status's nodes
   */
  public record HostState(String caller, boolean operator, List<AbsentNode> absentNodes) {}

  /**
   * A DataNode that has stopped, or whose agent has not reported. It stays alive for some minutes.
   */
  public record AbsentNode(String host, boolean alive) {}

  /** One DataNode; its bytes and short-circuit opens are counted since its agent connected. */
  public record Node(
      String host,
      String uuid,
      long hitBytes,
      long missBytes,
      long shortCircuitHits,
      long shortCircuitMisses,
      int seekingVolumes,
      ReadAheadBytes readAhead,
      List<Tier> tiers) {}

  /**
   * One tier of one DataNode; a problem says why it admits nothing, and a warning what is wrong
   * although it does. A speed is 0 until measured.
   */
  public record Tier(
      String tier,
      long capacityBytes,
      long usedBytes,
      long copies,
      long pinnedBytes,
      @Nullable Long lentBytes,
      long writtenBytes,
      long bytesPerSecond,
      long diskBytesPerSecond,
      @Nullable String problem,
      @Nullable String warning) {
    /** Whether its capacity is that of other nodes. */
    public boolean isBorrowed() {
      return tier.equals(Values.word(TierKind.BORROWED));
    }
  }
}
