package dev.howdah.agent.cache;

import dev.howdah.agent.format.Chunks;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Which chunks of which blocks readers keep returning to. For the link thread.
 *
 * <p>A read returns to a chunk if it starts no later in it than the last one did, so a scan in
 * small steps does not. Three visits make a chunk wanted. A read from the block's first byte counts
 * half, since a reader of lines makes one at the end of every split. Once half of the block has
 * been covered, at once or bit by bit, the whole block is wanted and the counting starts again. The
 * blocks that were read longest ago are forgotten first.
 */
public final class HotChunkTracker {
  /** The heap that it may take, roughly. */
  static final long MAX_BYTES = 8 << 20;

  private static final int BYTES_PER_BLOCK = 128;
  private static final int MAX_CHUNKS = 4096;
  private static final int VISIT = 2;
  private static final int WANTED = 3 * VISIT;
  private static final int START_BITS = 11;
  private static final int START_UNIT_BYTES = Chunks.CHUNK_BYTES >> START_BITS;
  private static final double MAX_OF_A_BLOCK = 0.75;

  private static final class Visits {
    final long blockBytes;

    /** For each chunk: its score, above where in it the last read started. */
    final char[] chunks;

    /** What was read on a first visit, so that a range which is read again adds nothing. */
    long coveredBytes;

    Visits(long blockBytes) {
      this.blockBytes = blockBytes;
      chunks = new char[Chunks.countIn(blockBytes)];
    }

    long weightBytes() {
      return BYTES_PER_BLOCK + (long) Character.BYTES * chunks.length;
    }

    void note(long from, long to) {
      for (long at = from; at < to; ) {
        int number = (int) (at / Chunks.CHUNK_BYTES);
        long end = Math.min(to, (number + 1L) * Chunks.CHUNK_BYTES);
        int start = (int) (at % Chunks.CHUNK_BYTES) / START_UNIT_BYTES;
        int score = chunks[number] >> START_BITS;
        boolean returns = score > 0 && start <= (chunks[number] & ((1 << START_BITS) - 1));
        if (score == 0 || returns) {
          score = Math.min(WANTED, score + (from == 0 ? VISIT / 2 : VISIT));
        }
        chunks[number] = (char) ((score << START_BITS) | start);
        coveredBytes += !returns && score <= VISIT ? end - at : 0;
        at = end;
      }
    }

    /** Of the chunks that earlier reads ran on into, and that none began in. */
    void doubtFrom(int first) {
      for (int number = first; number < chunks.length && wasRunInto(number); number++) {
        chunks[number] = (char) (1 << START_BITS);
      }
    }

    boolean wasRunInto(int number) {
      int score = chunks[number] >> START_BITS;
      return score > 0 && score < WANTED && chunks[number] == score << START_BITS;
    }

    Chunks withScore(int leastScore) {
      BitSet numbers = new BitSet();
      for (int number = 0; number < chunks.length; number++) {
        numbers.set(number, chunks[number] >> START_BITS >= leastScore);
      }
      return Chunks.of(blockBytes, numbers);
    }
  }

  private final Map<Long, Visits> blocks = new LinkedHashMap<>();
  private long weightBytes;

  /**
   * Takes note of a read, and returns what is worth caching now.
   *
   * @param held what this node's copy has, which stays wanted
   */
  public Chunks afterRead(long blockId, long blockBytes, long offset, long bytes, Chunks held) {
    Visits visits = blocks.remove(blockId);
    weightBytes -= visits == null ? 0 : visits.weightBytes();
    int count = Chunks.countIn(blockBytes);
    if (held.isWhole() || 2 * bytes >= blockBytes || count == 1 || count > MAX_CHUNKS) {
      return Chunks.all(blockBytes);
    }
    if (visits == null || visits.blockBytes != blockBytes) {
      visits = new Visits(blockBytes);
    }
    visits.note(offset, Math.min(blockBytes, offset + bytes));
    if (2 * visits.coveredBytes >= blockBytes) {
      return Chunks.all(blockBytes);
    }
    remember(blockId, visits);
    Chunks wanted = visits.withScore(WANTED).plus(held);
    return isSmallPart(wanted, blockBytes) ? wanted : Chunks.all(blockBytes);
  }

  /**
   * Takes note that a read whose end is only an estimate has stopped here. Earlier ones that seemed
   * to go on are discounted, or the errors of many scans would add up to the whole block.
   */
  public void doubtBeyond(long blockId, long end) {
    Visits visits = blocks.get(blockId);
    if (visits != null) {
      visits.doubtFrom(Chunks.countIn(end));
    }
  }

  /** The numbers of the chunks that readers return to, or else those {@link #visited}. */
  public BitSet wanted(long blockId) {
    Visits visits = blocks.get(blockId);
    if (visits == null) {
      return new BitSet();
    }
    Chunks wanted = visits.withScore(WANTED);
    return (wanted.isEmpty() ? visits.withScore(1) : wanted).numbers();
  }

  /**
   * What to cache of a block that is admitted before any chunk is wanted: the chunks that have been
   * read, unless those are hardly any or nearly all. The coordinator adds up the reads of all
   * replicas, and cannot tell three scans of a sixth from one of a half.
   */
  public Chunks visited(long blockId, long blockBytes) {
    Visits visits = blocks.get(blockId);
    if (visits == null || 2 * visits.coveredBytes < Chunks.CHUNK_BYTES) {
      return Chunks.all(blockBytes);
    }
    Chunks visited = visits.withScore(1);
    return isSmallPart(visited, blockBytes) ? visited : Chunks.all(blockBytes);
  }

  private static boolean isSmallPart(Chunks chunks, long blockBytes) {
    return !chunks.isEmpty() && (double) chunks.bytes() <= MAX_OF_A_BLOCK * (double) blockBytes;
  }

  private void remember(long blockId, Visits visits) {
    blocks.put(blockId, visits);
    weightBytes += visits.weightBytes();
    for (Iterator<Visits> oldest = blocks.values().iterator(); weightBytes > MAX_BYTES; ) {
      weightBytes -= oldest.next().weightBytes();
      oldest.remove();
    }
  }
}
