package dev.howdah.hooks;

import dev.howdah.hooks.hadoop.InputRange;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.fs.BlockLocation;

/** Bytes of one file that one map reads, and how many of them each host caches. */
final class Piece {
  final InputRange range;
  Map<String, Long> cachedBytes = Collections.emptyMap();

  Piece(InputRange range) {
    this.range = range;
  }

  long end() {
    return range.start + range.length;
  }

  void measure(BlockLocation[] blocks) {
    Map<String, Long> found = new HashMap<>(2);
    for (int i = firstBlock(blocks); i < blocks.length && blocks[i].getOffset() < end(); i++) {
      long bytes = Math.min(end(), endOf(blocks[i])) - Math.max(range.start, blocks[i].getOffset());
      for (String host : blocks[i].getCachedHosts()) {
        found.merge(host, bytes, Long::sum);
      }
    }
    cachedBytes = found.isEmpty() ? Collections.emptyMap() : found;
  }

  /** A binary search, since a reply may have many blocks. */
  private int firstBlock(BlockLocation[] blocks) {
    int low = 0;
    int high = blocks.length;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (endOf(blocks[middle]) <= range.start) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static long endOf(BlockLocation block) {
    return block.getOffset() + block.getLength();
  }
}
