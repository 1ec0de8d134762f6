package dev.howdah.hooks;

import dev.howdah.hooks.hadoop.InputRange;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import org.apache.hadoop.fs.BlockLocation;

/**
 * Which hosts cache each map's input: those that hold at least half of its bytes.
 *
 * <p>One thread refreshes, and any may read. What is known may be old; a map not yet looked up
 * counts as cached nowhere.
 */
final class CachedInput {
  /** One call to a NameNode. The blocks come in the order of their offsets. */
  interface Locator {
    BlockLocation[] locate(String file, long start, long length) throws IOException;
  }

  /** A reply is built under the NameNode's lock, so one call never covers all of a huge file. */
  private static final int PIECES_IN_A_CALL = 100;

  private final Map<Integer, List<String>> hostsByTask = new ConcurrentHashMap<>();
  private final Map<Integer, List<Piece>> piecesByTask = new HashMap<>();

  /** Runs of pieces of one file, each of which is one call. */
  private final List<List<Piece>> stretches = new ArrayList<>();

  private final Locator locator;
  private int nextStretch;

  CachedInput(List<InputRange> ranges, Locator locator) {
    this.locator = locator;
    Map<String, List<Piece>> files = new LinkedHashMap<>();
    for (InputRange range : ranges) {
      if (range.length > 0) {
        Piece piece = new Piece(range);
        piecesByTask.computeIfAbsent(range.task, unused -> new ArrayList<>(1)).add(piece);
        files.computeIfAbsent(range.file, unused -> new ArrayList<>(1)).add(piece);
      }
    }
    for (List<Piece> pieces : files.values()) {
      pieces.sort(Comparator.comparingLong(piece -> piece.range.start));
      for (int from = 0; from < pieces.size(); from += PIECES_IN_A_CALL) {
        stretches.add(pieces.subList(from, Math.min(pieces.size(), from + PIECES_IN_A_CALL)));
      }
    }
  }

  boolean isAnyCached() {
    return !hostsByTask.isEmpty();
  }

  List<String> hostsOf(int task) {
    return hostsByTask.getOrDefault(task, Collections.emptyList());
  }

  /**
   * Looks up files that pending maps read, each at most once, from where the last refresh left off.
   * A failure ends the refresh, so that a NameNode in trouble gets one call and not a budget of
   * them.
   */
  void refresh(int maxCalls, IntPredicate isPending) throws IOException {
    int calls = 0;
    for (int seen = 0; seen < stretches.size() && calls < maxCalls; seen++) {
      List<Piece> pending = new ArrayList<>();
      for (Piece piece : stretches.get(nextStretch)) {
        if (isPending.test(piece.range.task)) {
          pending.add(piece);
        }
      }
      nextStretch = (nextStretch + 1) % stretches.size();
      if (!pending.isEmpty()) {
        calls++;
        lookUp(pending);
      }
    }
  }

  private void lookUp(List<Piece> pieces) throws IOException {
    long start = Long.MAX_VALUE;
    long end = 0;
    for (Piece piece : pieces) {
      start = Math.min(start, piece.range.start);
      end = Math.max(end, piece.end());
    }
    BlockLocation[] blocks;
    try {
      blocks = locator.locate(pieces.get(0).range.file, start, end - start);
    } catch (FileNotFoundException gone) {
      blocks = new BlockLocation[0]; // The map will report it.
    }
    for (Piece piece : pieces) {
      piece.measure(blocks);
      publish(piece.range.task, piecesByTask.getOrDefault(piece.range.task, pieces));
    }
  }

  private void publish(int task, List<Piece> pieces) {
    long totalBytes = 0;
    Map<String, Long> cachedBytes = new LinkedHashMap<>();
    for (Piece piece : pieces) {
      totalBytes += piece.range.length;
      piece.cachedBytes.forEach((host, bytes) -> cachedBytes.merge(host, bytes, Long::sum));
    }
    long halfBytes = (totalBytes + 1) / 2;
    cachedBytes.values().removeIf(bytes -> bytes < halfBytes);
    if (cachedBytes.isEmpty()) {
      hostsByTask.remove(task);
    } else {
      hostsByTask.put(task, new ArrayList<>(cachedBytes.keySet()));
    }
  }

  private static final class Piece {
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
        long bytes =
            Math.min(end(), endOf(blocks[i])) - Math.max(range.start, blocks[i].getOffset());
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
}
