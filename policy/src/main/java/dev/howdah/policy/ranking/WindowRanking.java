package dev.howdah.policy.ranking;

import java.time.Duration;

/**
 * The published ranking: a block's goodness is the sum, over its accesses in a moving window, of
 * the affinity of each.
 *
 * <p>To bound its memory the window moves in {@link #SLICES} steps: an access counts until the
 * slice that it fell in is that many slices old. Sums are whole numbers of small units, so that
 * blocks with the same accesses tie exactly.
 */
public final class WindowRanking implements Ranking {
  public static final int SLICES = 12;
  public static final int UNITS_PER_AFFINITY = 100_000;

  // One block's row: the turn and the slice of its last access, then a ring of sums.
  private static final int LAST_TURN = 0;
  private static final int LAST_SLICE = 2;
  private static final int SUMS = 4;
  private static final int ROW = SUMS + SLICES;

  private final long sliceMillis;
  private final IntColumn rows = new IntColumn();
  private long turn;

  public WindowRanking(Duration window) {
    sliceMillis = Math.max(1, window.toMillis() / SLICES);
  }

  @Override
  public void record(int slot, Read read, long nowMillis) {
    add(slot, read.affinity() * read.share(), slice(nowMillis));
    rows.setLong(row(slot) + LAST_TURN, ++turn);
  }

  @Override
  public void restore(int slot, double affinity, double reads, long idleMillis, long nowMillis) {
    long slice = slice(nowMillis - idleMillis);
    rows.setLong(row(slot) + LAST_SLICE, slice);
    add(slot, affinity * reads, slice);
    rows.setLong(row(slot) + LAST_TURN, -idleMillis); // Before any access that was seen here.
  }

  @Override
  public double goodness(int slot, long nowMillis) {
    long row = row(slot);
    long last = rows.getLong(row + LAST_SLICE);
    long units = 0;
    for (long slice = slice(nowMillis) - SLICES + 1; slice <= last; slice++) {
      units += rows.get(sum(row, slice));
    }
    return (double) units / UNITS_PER_AFFINITY;
  }

  @Override
  public void forget(int slot) {
    rows.clear(row(slot), ROW);
  }

  @Override
  public <T extends Ranked> VictimOrder<T> newVictimOrder() {
    return new ExactOrder<>(
        new ExactOrder.Keys() {
          @Override
          public long era(long nowMillis) {
            return slice(nowMillis);
          }

          @Override
          public double goodness(int slot, long nowMillis) {
            return WindowRanking.this.goodness(slot, nowMillis);
          }

          @Override
          public long lastTurn(int slot) {
            return rows.getLong(row(slot) + LAST_TURN);
          }
        });
  }

  private void add(int slot, double weight, long slice) {
    long row = row(slot);
    long firstStale = Math.max(rows.getLong(row + LAST_SLICE) + 1, slice - SLICES + 1);
    for (long stale = firstStale; stale <= slice; stale++) {
      rows.set(sum(row, stale), 0);
    }
    rows.setLong(row + LAST_SLICE, slice);
    long units = rows.get(sum(row, slice)) + Math.round(weight * UNITS_PER_AFFINITY);
    rows.set(sum(row, slice), (int) Math.min(units, Integer.MAX_VALUE));
  }

  private long slice(long millis) {
    return Math.floorDiv(millis, sliceMillis);
  }

  private static long row(int slot) {
    return (long) slot * ROW;
  }

  private static long sum(long row, long slice) {
    return row + SUMS + Math.floorMod(slice, SLICES);
  }
}
