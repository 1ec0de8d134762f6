package dev.howdah.policy.learning;

import java.util.Objects;

/** Gathers one application's {@link ReadTimes}, in at most 8 KB. For one thread. */
public final class ReadTimer {
  /** Of each kind. More would only push each other out of what is remembered. */
  static final int MAX_READS_IN_A_SECOND = 256;

  /** Beyond so many in a batch, a read changes little, and only one in so many is news. */
  private static final int READS_FOR_NEWS = 16;

  /** The hits, or the misses. */
  private static final class Kind {
    final Batch batch;
    long reads;
    int readsInSecond;

    /** Of the latest batch, as of the latest news. */
    double costLog;

    Kind(boolean hits, long reads, double costLog) {
      batch = new Batch(hits);
      this.reads = Math.max(0, reads);
      this.costLog = costLog;
    }
  }

  private final ReadTimes known;
  private final Kind hits;
  private final Kind misses;
  private final Pairs pairs;
  private Samples endedBatches;
  private long second;

  /** Goes on from what was known before, which may be {@link ReadTimes#NONE}. */
  public ReadTimer(ReadTimes known) {
    this.known = known;
    hits = new Kind(true, known.hits(), known.hitLog());
    misses = new Kind(false, known.misses(), known.missLog());
    pairs = new Pairs(Objects.requireNonNullElse(known.together(), PairTimes.NONE));
    endedBatches = known.samples();
  }

  /**
   * Is offered a read that has just ended, and says whether that is news: a reason to estimate
   * again.
   *
   * @param run changes whenever the application begins a run
   */
  public boolean add(boolean hit, long bytes, long micros, long run, long nowMillis) {
    if (second != nowMillis / 1000) {
      second = nowMillis / 1000;
      hits.readsInSecond = 0;
      misses.readsInSecond = 0;
    }
    Kind kind = hit ? hits : misses;
    if (bytes <= 0 || ++kind.readsInSecond > MAX_READS_IN_A_SECOND) {
      return false;
    }
    double sizeLog = Math.log((double) bytes);
    double costLog = Math.log(1000.0 * Math.max(1, micros)) - sizeLog;
    Batch batch = kind.batch;
    if (batch.endsBefore(run, nowMillis)) {
      endedBatches = endedBatches.with(batch.typical());
      batch.clear();
    }
    batch.add(Sample.of(sizeLog, hit ? 1 : 0, costLog), run, nowMillis);
    kind.reads++;
    boolean news = batch.count() < READS_FOR_NEWS || batch.count() % READS_FOR_NEWS == 0;
    if (news) {
      kind.costLog = batch.typical().cost() / Sample.SCALE;
    }
    double missMillis = Math.exp(misses.reads > 0 ? misses.costLog : costLog) * bytes / 1e6;
    pairs.add(hit, costLog, sizeLog, nowMillis - micros / 1e3, missMillis);
    return news;
  }

  public ReadTimes times() {
    PairTimes together = pairs.times();
    boolean paired = together.pairs() > 0;
    return new ReadTimes(
        hits.reads,
        hits.costLog,
        misses.reads,
        misses.costLog,
        paired ? together.pairs() : known.pairs(),
        paired ? (float) together.costLog() : known.pairLog(),
        paired ? together : null,
        with(hits.batch, with(misses.batch, endedBatches)).toStore());
  }

  private static Samples with(Batch open, Samples others) {
    return open.isSample() ? others.with(open.typical()) : others;
  }
}
