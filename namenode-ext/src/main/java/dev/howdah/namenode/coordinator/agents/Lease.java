package dev.howdah.namenode.coordinator.agents;

import dev.howdah.policy.cache.PlannedCopy;
import org.jspecify.annotations.Nullable;

/**
 * An order to keep one block cached, on whichever node has a replica: for a time after it was
 * warmed, for as long as a rule wants it, or both.
 */
final class Lease {
  private static final long FIRST_PAUSE_MILLIS = 1_000;
  private static final long LONGEST_PAUSE_MILLIS = 64_000;

  final long blockId;
  final long blockBytes;

  /** Where its copy is, or waits to be filled; null while it needs a place. */
  @Nullable PinsAndLeases node;

  @Nullable PinsAndLeases lastNode;

  /** Who warmed it as the file's owner, and so pays for it; null if an operator did, or nobody. */
  OwnerHolds.@Nullable Owner owner;

  boolean keptByRule;

  /** Its owner is beyond their quota, so it holds nothing for now. */
  boolean suspended;

  /** The room that its copy takes, or is expected to. */
  long chargeBytes;

  private long untilMillis = Long.MIN_VALUE;
  private boolean everCached;
  private boolean refused;
  private long pauseMillis = FIRST_PAUSE_MILLIS;
  private long retryMillis;

  Lease(long blockId, long blockBytes) {
    this.blockId = blockId;
    this.blockBytes = blockBytes;
    chargeBytes = chargeFor(blockBytes);
  }

  /** The agent will say what it really takes; checksums add about 1 part in 128. */
  static long chargeFor(long blockBytes) {
    return blockBytes + blockBytes / 100 + 8192;
  }

  boolean isOf(String user) {
    return owner != null && owner.user.equals(user);
  }

  void onCached(PlannedCopy copy) {
    chargeBytes = Math.max(chargeBytes, copy.chargeBytes());
    persist();
  }

  void holdUntil(long millis) {
    untilMillis = millis;
  }

  boolean isHeld(long nowMillis) {
    return nowMillis < untilMillis;
  }

  /**
   * However short a hold is, a block that waits for its turn is still filled. One that finds no
   * room at the start ends there, and whoever ordered it is told. A rule goes on trying.
   */
  boolean isOver(long nowMillis) {
    boolean fillsAnyway = untilMillis != Long.MIN_VALUE && node != null && node.isWaiting(blockId);
    return !keptByRule && ((refused && !everCached) || !(isHeld(nowMillis) || fillsAnyway));
  }

  /** Whether it waits for its turn on a node, or is a rule's and has yet to be given one. */
  boolean isAwaited() {
    return node == null ? keptByRule && !refused : node.isWaiting(blockId);
  }

  /** From now on it is not given up for lack of room. */
  void persist() {
    everCached = true;
    refused = false;
    pauseMillis = FIRST_PAUSE_MILLIS;
  }

  void onRefused() {
    refused = true;
  }

  /** Whether to look for a place now. Each search that brings no copy doubles the next pause. */
  boolean takeTurn(long nowMillis) {
    if (node != null || nowMillis < retryMillis) {
      return false;
    }
    retryMillis = nowMillis + pauseMillis;
    pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
    return true;
  }
}
