package dev.howdah.policy.ranking;

import java.time.Duration;

/**
 * Learns how soon blocks come back. A block's goodness is what a hit on it is worth, times the hits
 * that blocks of its class and age have gone on to get for each window that they were kept.
 *
 * <p>A block's first read is classed by its application, since some applications' input never comes
 * back. A later one is classed by a fading count of the block's reads and by the gap before it. A
 * block that a job has announced is worth at least what {@link Announcements} expects of it.
 *
 * <p>Every time constant is a multiple of the window. The state is 32 bytes for each block.
 */
final class AdaptiveRanking implements Ranking {
  /** Added to every affinity, in case affinities say nothing about the data. */
  private static final double BASE_WORTH = 0.25;

  /** What a fill costs, in the unit of affinity. */
  private static final double WRITE_COST = 0.02;

  /** A bid is cut to this part, so that noise in the tallies does not swap like for like. */
  private static final double BID_SHARE = 0.85;

  private static final double COUNT_HALF_LIFE_WINDOWS = 0.667;
  private static final double STEPS_PER_WINDOW = 60;
  private static final double LEVELS_PER_DOUBLING = 1;

  /** The worth of a hit is a mean over about this many reads. */
  private static final double WORTH_READS = 4;

  /** Reads of parts of a block are gathered until they come to this much, and then count as one. */
  private static final double LEAST_SHARE = 0.5;

  private static final int[] GAP_TICKS = {480, 2400, 9600}; // 2, 10 and 40 minutes in 30.
  private static final int GAPS = GAP_TICKS.length + 1;
  private static final int LEVELS = 8;

  // The classes. Applications beyond the first few hundred share theirs.
  private static final int UNREAD = 0;
  private static final int FIRST_READS = 1;
  private static final int APPLICATIONS = 256;
  private static final int LATER_READS = FIRST_READS + APPLICATIONS;
  private static final int AWAITED = LATER_READS + LEVELS * GAPS;
  private static final int CLASSES = AWAITED + LEVELS * GAPS;

  // One block's row.
  private static final int STATE = 0;
  private static final int READ_TICK = 1;
  private static final int COUNT = 2;
  private static final int WORTH = 3;
  private static final int ANNOUNCED = 4;
  private static final int ROW = ANNOUNCED + Announcements.FIELDS;

  // The state: the class, whether it was restored and so is in no tally, and the gathered share.
  private static final int CLASS_MASK = (1 << 10) - 1;
  private static final int RESTORED = 1 << 10;
  private static final int SHARE_SHIFT = 11;
  private static final double SHARE_UNITS = 1 << 20;

  private final double ticksPerMilli;
  private final IntColumn rows = new IntColumn();
  private final Waits waits = new Waits(CLASSES);
  private final Forecast forecast = new Forecast(waits, CLASSES);
  private final Announcements announcements = new Announcements(rows);
  private boolean started;
  private long originMillis;
  private long nowTick;
  private long stepTick;

  AdaptiveRanking(Duration window) {
    ticksPerMilli = (double) Ages.TICKS_PER_WINDOW / Math.max(1, window.toMillis());
  }

  @Override
  public void record(int slot, Read read, long nowMillis) {
    advance(nowMillis);
    long row = row(slot);
    int state = rows.get(row + STATE);
    double share = read.share() + (state >>> SHARE_SHIFT) / SHARE_UNITS;
    if (share < LEAST_SHARE) {
      rows.set(row + STATE, state + ((int) Math.ceil(read.share() * SHARE_UNITS) << SHARE_SHIFT));
      return;
    }
    boolean awaited = announcements.read(row + ANNOUNCED, nowTick);
    double worth = Math.min(1, share) * (read.affinity() + BASE_WORTH);
    double count = share;
    int blockClass;
    if ((state & CLASS_MASK) == UNREAD) {
      blockClass = awaited ? AWAITED + GAPS - 1 : FIRST_READS + read.application() % APPLICATIONS;
    } else {
      int gapTicks = age(row);
      endWait(row, true);
      count += rows.getFloat(row + COUNT) * fading(gapTicks);
      double before = rows.getFloat(row + WORTH);
      worth = before + (worth - before) / Math.min(count + 1, WORTH_READS);
      blockClass = (awaited ? AWAITED : LATER_READS) + history(count, gapTicks);
    }
    waits.begin(blockClass);
    write(row, blockClass, nowTick, count, worth);
  }

  @Override
  public boolean heedsAnnouncements() {
    return true;
  }

  @Override
  public void announce(int slot, long nowMillis) {
    advance(nowMillis);
    announcements.announce(row(slot) + ANNOUNCED, nowTick);
  }

  @Override
  public void restore(int slot, double affinity, double reads, long idleMillis, long nowMillis) {
    advance(nowMillis);
    int idleTicks = Ages.between(0, (int) (Math.max(0, idleMillis) * ticksPerMilli));
    double count = Math.max(1, reads);
    int blockClass = LATER_READS + history(count, (int) (Ages.TICKS_PER_WINDOW / count));
    write(row(slot), blockClass | RESTORED, nowTick - idleTicks, count, affinity + BASE_WORTH);
  }

  @Override
  public double goodness(int slot, long nowMillis) {
    advance(nowMillis);
    long row = row(slot);
    int state = rows.get(row + STATE);
    int ageTicks = age(row);
    double hits = forecast.hitsPerTick(state & CLASS_MASK, ageTicks);
    if ((state & RESTORED) != 0) {
      // Its class has yet to be learned again, and it did earn its place once.
      hits *= 1 + rows.getFloat(row + COUNT) * fading(ageTicks);
    }
    hits = Math.max(hits, announcements.hitsPerTick(row + ANNOUNCED, nowTick));
    double olderFirst = 1 - 1e-12 * ageTicks;
    return rows.getFloat(row + WORTH) * hits * Ages.TICKS_PER_WINDOW * olderFirst;
  }

  @Override
  public double bid(int slot, long nowMillis) {
    advance(nowMillis);
    long row = row(slot);
    double worth = rows.getFloat(row + WORTH);
    if (worth == 0) {
      return 0;
    }
    double costHits = WRITE_COST / worth;
    double hits =
        Math.max(
            forecast.hitsPerTickAfter(rows.get(row + STATE) & CLASS_MASK, costHits),
            announcements.hitsPerTickAfter(row + ANNOUNCED, costHits));
    return BID_SHARE * worth * hits * Ages.TICKS_PER_WINDOW;
  }

  @Override
  public void forget(int slot) {
    long row = row(slot);
    endWait(row, false);
    announcements.abandon(row + ANNOUNCED, nowTick);
    rows.clear(row, ROW);
  }

  @Override
  public <T extends Ranked> VictimOrder<T> newVictimOrder() {
    return new SampledOrder<>(
        this, (long) (Ages.TICKS_PER_WINDOW / STEPS_PER_WINDOW / ticksPerMilli));
  }

  private void advance(long nowMillis) {
    if (!started) {
      started = true;
      originMillis = nowMillis;
    }
    nowTick = Math.max(nowTick, (long) ((nowMillis - originMillis) * ticksPerMilli));
    if (nowTick - stepTick >= Ages.TICKS_PER_WINDOW / STEPS_PER_WINDOW) {
      stepTick = nowTick;
      forecast.advance(nowTick);
      announcements.advance(nowTick);
    }
  }

  private void endWait(long row, boolean read) {
    int state = rows.get(row + STATE);
    if ((state & CLASS_MASK) != UNREAD && (state & RESTORED) == 0) {
      waits.end(state & CLASS_MASK, age(row), read, nowTick);
    }
  }

  private void write(long row, int state, long readTick, double count, double worth) {
    rows.set(row + STATE, state);
    rows.set(row + READ_TICK, (int) readTick);
    rows.setFloat(row + COUNT, (float) count);
    rows.setFloat(row + WORTH, (float) worth);
  }

  private int age(long row) {
    return Ages.between(rows.get(row + READ_TICK), (int) nowTick);
  }

  private static int history(double count, int gapTicks) {
    int level = (int) (Math.log(Math.max(1, count)) * (LEVELS_PER_DOUBLING / Math.log(2)));
    int gap = 0;
    while (gap < GAP_TICKS.length && gapTicks >= GAP_TICKS[gap]) {
      gap++;
    }
    return Math.min(level, LEVELS - 1) * GAPS + gap;
  }

  private static double fading(int ticks) {
    return Math.exp(-Math.log(2) * ticks / (COUNT_HALF_LIFE_WINDOWS * Ages.TICKS_PER_WINDOW));
  }

  private static long row(int slot) {
    return (long) slot * ROW;
  }
}
