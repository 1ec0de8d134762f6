package dev.howdah.replay.simulation;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Blocks in the order they were added, with the sum of their sizes. */
final class BlockQueue {
  static final class Block {
    final long id;
    final long bytes;

    /** For a policy that counts them. */
    int hits;

    Block(long id, long bytes) {
      this.id = id;
      this.bytes = bytes;
    }
  }

  private final Map<Long, Block> blocks = new LinkedHashMap<>();
  private long bytes;

  long bytes() {
    return bytes;
  }

  boolean isEmpty() {
    return blocks.isEmpty();
  }

  boolean has(long id) {
    return blocks.containsKey(id);
  }

  @Nullable Block get(long id) {
    return blocks.get(id);
  }

  /** Adds a block that is not here, as the newest. */
  void add(Block block) {
    blocks.put(block.id, block);
    bytes += block.bytes;
  }

  @Nullable Block remove(long id) {
    Block block = blocks.remove(id);
    if (block != null) {
      bytes -= block.bytes;
    }
    return block;
  }

  /** Makes a block the newest of some queue, this or another, if it is here. */
  boolean move(long id, BlockQueue to) {
    Block block = remove(id);
    if (block != null) {
      to.add(block);
    }
    return block != null;
  }

  Block oldest() {
    return blocks.values().iterator().next();
  }

  Block removeOldest() {
    Iterator<Block> oldestFirst = blocks.values().iterator();
    Block block = oldestFirst.next();
    oldestFirst.remove();
    bytes -= block.bytes;
    return block;
  }

  void trimTo(long maxBytes) {
    while (bytes > maxBytes && !isEmpty()) {
      removeOldest();
    }
  }
}
