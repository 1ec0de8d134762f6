package dev.howdah.replay.simulation;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.howdah.policy.ranking.IntColumn;
import dev.howdah.policy.ranking.Read;
import dev.howdah.replay.trace.Requester.Exclusion;
import dev.howdah.replay.trace.Trace;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/**
 * Knows the future, and keeps the blocks that will be read soonest. No policy gets more hits on
 * blocks of one size; one that heeds affinity may get more weighted hits.
 */
final class Belady implements SimulatedCache {
  private static final int NEVER = 0;

  private final long capacityBytes;

  /** For each read, counted from 1, the next read of its block. */
  private final IntColumn nextReads = new IntColumn();

  /** The size of each cached block, under the number of its next read. */
  private final TreeMap<Integer, Long> cached = new TreeMap<>();

  private long usedBytes;
  private int turn;

  Belady(long capacityBytes, Trace trace) throws IOException {
    if (trace.reads() >= Integer.MAX_VALUE) {
      throw new IOException("belady takes at most " + (Integer.MAX_VALUE - 1) + " reads");
    }
    this.capacityBytes = capacityBytes;
    LongIntHashMap lastReads = new LongIntHashMap();
    trace.play(
        (traced, nowMillis) -> {
          if (traced.requester().exclusion() != Exclusion.PATH) {
            nextReads.set(lastReads.put(traced.read().blockId(), ++turn), turn);
          }
        });
    turn = 0;
  }

  @Override
  public boolean peek(Read read) {
    if (cached.containsKey(turn + 1)) {
      return read(read, 0) == Outcome.HIT;
    }
    turn++;
    return false;
  }

  @Override
  public Outcome read(Read read, long nowMillis) {
    int next = nextReads.get(++turn);
    Long heldBytes = cached.remove(turn);
    if (heldBytes != null) {
      if (next == NEVER) {
        usedBytes -= heldBytes;
      } else {
        cached.put(next, heldBytes);
      }
      return Outcome.HIT;
    }
    if (next == NEVER || read.chargeBytes() > capacityBytes) {
      return Outcome.BYPASSED;
    }
    cached.put(next, read.chargeBytes());
    usedBytes += read.chargeBytes();
    while (usedBytes > capacityBytes) {
      Map.Entry<Integer, Long> latest = cached.pollLastEntry();
      usedBytes -= latest.getValue();
    }
    return cached.containsKey(next) ? Outcome.FILLED : Outcome.BYPASSED;
  }
}
