package dev.howdah.sandbox;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reply to {@code GET v1/status}. */
public record Status(
    String mode,
    long hitBytes,
    long missBytes,
    long usedBytes,
    long capacityBytes,
    long copies,
    long fillsUnderWay,
    int schedulers,
    long trackedBlocks,
    List<Node> nodes) {

  /** A DataNode whose agent has reported its contents. */
  public record Node(String host, String uuid, long hitBytes, long missBytes, List<Tier> tiers) {}

  /** One tier of one node. */
  public record Tier(
      String tier,
      long capacityBytes,
      long usedBytes,
      long copies,
      long pinnedBytes,
      long writtenBytes,
      @Nullable String problem) {}

  /** All the bytes that clients have read. */
  public long readBytes() {
    return hitBytes + missBytes;
  }
}
