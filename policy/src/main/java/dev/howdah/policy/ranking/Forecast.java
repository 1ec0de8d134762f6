package dev.howdah.policy.ranking;

import java.util.Arrays;

/**
 * Turns {@link Waits} into the hits that a block of some class and age can expect for each tick
 * that it holds its room, if it is kept for the best length of time.
 *
 * <p>Where a class has little evidence it follows all classes together, and where they have little
 * it follows a guess that fades with age. A class's figures are worked out at their first use after
 * each {@link #advance}.
 */
final class Forecast {
  /** The guess: a block is read at this rate, divided by a window plus its age. */
  private static final double GUESSED_READS = 0.2;

  /** How many reads of evidence weigh as much as the guess. */
  private static final double GUESS_WEIGHT = 2;

  /** How many reads of a class's own weigh as much as what all classes show. */
  private static final double POOL_WEIGHT = 1;

  private static final double RATIO_WEIGHT = 1e9;

  private final Waits waits;
  private final double[] pooledRate = new double[Ages.BUCKETS];
  private final boolean[] current;
  private final float[] density;

  // For a wait that begins now and is given up at the end of each bucket.
  private final float[] hitsBy;
  private final float[] perTickHeldBy;

  Forecast(Waits waits, int classes) {
    this.waits = waits;
    current = new boolean[classes];
    density = new float[classes * Ages.BUCKETS];
    hitsBy = new float[density.length];
    perTickHeldBy = new float[density.length];
    pool();
  }

  void advance(long nowTick) {
    waits.advance(nowTick);
    pool();
    Arrays.fill(current, false);
  }

  double hitsPerTick(int blockClass, int ageTicks) {
    return density[row(blockClass) + Ages.bucket(ageTicks)];
  }

  /** The same for a block that has just been read and must first repay some part of a hit. */
  double hitsPerTickAfter(int blockClass, double costHits) {
    int row = row(blockClass);
    float cost = (float) costHits;
    float best = 0;
    for (int cell = row; cell < row + Ages.BUCKETS; cell++) {
      float net = (hitsBy[cell] - cost) * perTickHeldBy[cell];
      if (net > best) {
        best = net;
      }
    }
    return best;
  }

  private int row(int blockClass) {
    if (!current[blockClass]) {
      workOut(blockClass);
      current[blockClass] = true;
    }
    return blockClass * Ages.BUCKETS;
  }

  private void pool() {
    for (int bucket = 0; bucket < Ages.BUCKETS; bucket++) {
      double guess = GUESSED_READS / (Ages.TICKS_PER_WINDOW + Ages.lowerTicks(bucket));
      double reads = GUESS_WEIGHT;
      double waitedTicks = GUESS_WEIGHT / guess;
      for (int blockClass = 0; blockClass < current.length; blockClass++) {
        reads += waits.reads(blockClass, bucket);
        waitedTicks += waits.waitedTicks(blockClass, bucket);
      }
      pooledRate[bucket] = reads / waitedTicks;
    }
  }

  private void workOut(int blockClass) {
    double seen = RATIO_WEIGHT;
    double expected = RATIO_WEIGHT;
    for (int bucket = 0; bucket < Ages.BUCKETS; bucket++) {
      seen += waits.reads(blockClass, bucket);
      expected += waits.waitedTicks(blockClass, bucket) * pooledRate[bucket];
    }
    // For a block that enters each bucket: its chance of a read there, and its expected stay.
    double[] chance = new double[Ages.BUCKETS];
    double[] stayTicks = new double[Ages.BUCKETS];
    for (int bucket = 0; bucket < Ages.BUCKETS; bucket++) {
      double prior = pooledRate[bucket] * seen / expected;
      double rate =
          (waits.reads(blockClass, bucket) + POOL_WEIGHT)
              / (waits.waitedTicks(blockClass, bucket) + POOL_WEIGHT / prior);
      chance[bucket] = -Math.expm1(-rate * Ages.widthTicks(bucket));
      stayTicks[bucket] = chance[bucket] / rate;
    }
    int row = blockClass * Ages.BUCKETS;
    for (int from = 0; from < Ages.BUCKETS; from++) {
      double hits = 0;
      double heldTicks = 0;
      double best = 0;
      for (int until = from; until < Ages.BUCKETS; until++) {
        heldTicks += (1 - hits) * stayTicks[until];
        hits += (1 - hits) * chance[until];
        if (hits > best * heldTicks) {
          best = hits / heldTicks;
        }
        if (from == 0) {
          hitsBy[row + until] = (float) hits;
          perTickHeldBy[row + until] = (float) (1 / heldTicks);
        }
      }
      density[row + from] = (float) best;
    }
  }
}
