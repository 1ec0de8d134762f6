package dev.howdah.api;

import java.util.List;

/**
 * How much of a path is cached, with the names of the replies to {@code v1/warm} and {@code
 * v1/evict}.
 *
 * @param cachedBlocks those that have a whole copy
 * @param cachedBytes of those blocks, and what the others' partial copies take
 * @param blocksUnderWay being filled, or waiting to be
 * @param partialBlocks those that have only a partial copy
 */
public record Coverage(
    long blocks,
    long bytes,
    long cachedBlocks,
    long cachedBytes,
    long blocksUnderWay,
    long partialBlocks) {
  public static final Coverage NONE = new Coverage(0, 0, 0, 0, 0, 0);

  /**
   * Of one block, by its copies.
   *
   * @param awaited a copy has been ordered, and is yet to be given a place
   */
  public static Coverage of(long blockBytes, List<CachedCopy> copies, boolean awaited) {
    boolean whole = copies.stream().anyMatch(copy -> copy.filled() && !copy.partial());
    long cachedBytes = copies.stream().mapToLong(CachedCopy::bytes).max().orElse(0);
    boolean coming = awaited || copies.stream().anyMatch(copy -> !copy.filled());
    return new Coverage(
        1,
        blockBytes,
        whole ? 1 : 0,
        cachedBytes,
        !whole && coming ? 1 : 0,
        !whole && cachedBytes > 0 ? 1 : 0);
  }

  public Coverage plus(Coverage more) {
    return new Coverage(
        blocks + more.blocks,
        bytes + more.bytes,
        cachedBlocks + more.cachedBlocks,
        cachedBytes + more.cachedBytes,
        blocksUnderWay + more.blocksUnderWay,
        partialBlocks + more.partialBlocks);
  }

  public boolean isWhole() {
    return cachedBlocks == blocks;
  }

  public boolean isSettled() {
    return blocksUnderWay == 0;
  }
}
