package dev.howdah.policy.ranking;

/** Recency alone: the block that was read last is the best. A baseline for the other rankings. */
final class LruRanking implements Ranking {
  private static final int ROW = 2;

  /** Each block's last turn. Turns count the accesses, so no two blocks that were read here tie. */
  private final IntColumn rows = new IntColumn();

  private long turn;

  @Override
  public void record(int slot, Read read, long nowMillis) {
    rows.setLong(row(slot), ++turn);
  }

  @Override
  public void restore(int slot, double affinity, double reads, long idleMillis, long nowMillis) {
    rows.setLong(row(slot), -idleMillis); // Before any access that was seen here.
  }

  @Override
  public double goodness(int slot, long nowMillis) {
    long last = rows.getLong(row(slot));
    return last > 0 ? (double) last : 1 / (2.0 - (double) last);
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
            return 0;
          }

          @Override
          public double goodness(int slot, long nowMillis) {
            return LruRanking.this.goodness(slot, nowMillis);
          }

          @Override
          public long lastTurn(int slot) {
            return rows.getLong(row(slot));
          }
        });
  }

  private static long row(int slot) {
    return (long) slot * ROW;
  }
}
