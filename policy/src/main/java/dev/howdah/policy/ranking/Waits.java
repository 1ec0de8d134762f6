package dev.howdah.policy.ranking;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Tallies, for each class of block and each age, how long blocks have waited and how many of those
 * waits a read has ended.
 *
 * <p>A wait that is still open counts for the ages that it has passed and says nothing of later
 * ones. So a loop whose first round is not over is not mistaken for data that never comes back.
 * Open waits are held as counts in cohorts, by when they began; cohorts merge as they age, so that
 * there are under a hundred, however many blocks wait.
 */
final class Waits {
  /** A cohort spans at most this part of its age. */
  private static final double COHORT_SPAN = 0.25;

  private static final double HALF_LIFE_WINDOWS = 6;

  /** Long waits end seldom, so their tallies last for this many times their length. */
  private static final double HALF_LIFE_AGES = 8;

  private static final class Cohort {
    final long firstTick;
    final int[] open;

    /** The age up to which its open waits have been tallied. */
    int talliedTicks;

    Cohort(long firstTick, int classes) {
      this.firstTick = firstTick;
      open = new int[classes];
    }
  }

  private final int classes;
  private final double[] reads;
  private final double[] waitedTicks;

  // The classes in which a wait has ever begun. Most never see one, and then cost no time.
  private final boolean[] used;
  private int[] usedClasses = new int[0];

  /** The oldest first. */
  private final List<Cohort> cohorts = new ArrayList<>();

  Waits(int classes) {
    this.classes = classes;
    used = new boolean[classes];
    reads = new double[classes * Ages.BUCKETS];
    waitedTicks = new double[classes * Ages.BUCKETS];
    cohorts.add(new Cohort(0, classes));
  }

  void begin(int blockClass) {
    if (!used[blockClass]) {
      used[blockClass] = true;
      usedClasses = Arrays.copyOf(usedClasses, usedClasses.length + 1);
      usedClasses[usedClasses.length - 1] = blockClass;
    }
    cohorts.get(cohorts.size() - 1).open[blockClass]++;
  }

  /** Closes a wait, because the block was read or because it is no longer followed. */
  void end(int blockClass, int ageTicks, boolean read, long nowTick) {
    Cohort cohort = cohortAt(nowTick - ageTicks);
    if (cohort.open[blockClass] > 0) {
      cohort.open[blockClass]--;
      tally(blockClass, cohort.talliedTicks, ageTicks, 1);
      if (read) {
        reads[cell(blockClass, Ages.bucket(ageTicks))]++;
      }
    }
  }

  double reads(int blockClass, int bucket) {
    return reads[cell(blockClass, bucket)];
  }

  double waitedTicks(int blockClass, int bucket) {
    // A wait that ends before its cohort's mean age takes back time, which may since have faded.
    return Math.max(0, waitedTicks[cell(blockClass, bucket)]);
  }

  double allReads(int bucket) {
    double sum = 0;
    for (int blockClass : usedClasses) {
      sum += reads(blockClass, bucket);
    }
    return sum;
  }

  double allWaitedTicks(int bucket) {
    double sum = 0;
    for (int blockClass : usedClasses) {
      sum += waitedTicks(blockClass, bucket);
    }
    return sum;
  }

  /** Fades the tallies and brings the open waits into them. No wait may have begun at this tick. */
  void advance(long nowTick) {
    fade(nowTick - cohorts.get(cohorts.size() - 1).firstTick);
    cohorts.add(new Cohort(nowTick, classes));
    for (int at = cohorts.size() - 2; at >= 0; at--) {
      long endTick = cohorts.get(at + 1).firstTick;
      Cohort cohort = cohorts.get(at);
      if (at > 0 && endTick - cohorts.get(at - 1).firstTick <= COHORT_SPAN * (nowTick - endTick)) {
        Cohort younger = cohorts.remove(at--);
        cohort = cohorts.get(at);
        tallyUpTo(cohort, younger.talliedTicks);
        for (int blockClass : usedClasses) {
          cohort.open[blockClass] += younger.open[blockClass];
        }
      }
      long meanAge = nowTick - (cohort.firstTick + endTick) / 2;
      tallyUpTo(cohort, Ages.between(0, (int) Math.min(meanAge, Integer.MAX_VALUE)));
    }
  }

  private void fade(long elapsedTicks) {
    double[] kept = new double[Ages.BUCKETS];
    for (int bucket = 0; bucket < Ages.BUCKETS; bucket++) {
      double ageWindows = (double) Ages.lowerTicks(bucket) / Ages.TICKS_PER_WINDOW;
      kept[bucket] =
          Ages.fading(elapsedTicks, Math.max(HALF_LIFE_WINDOWS, HALF_LIFE_AGES * ageWindows));
    }
    for (int blockClass : usedClasses) {
      int row = cell(blockClass, 0);
      for (int bucket = 0; bucket < Ages.BUCKETS; bucket++) {
        reads[row + bucket] *= kept[bucket];
        waitedTicks[row + bucket] *= kept[bucket];
      }
    }
  }

  private void tallyUpTo(Cohort cohort, int ageTicks) {
    for (int blockClass : usedClasses) {
      if (cohort.open[blockClass] > 0) {
        tally(blockClass, cohort.talliedTicks, ageTicks, cohort.open[blockClass]);
      }
    }
    cohort.talliedTicks = ageTicks;
  }

  /** Counts the time that some waits spent between two ages, or takes it back if they descend. */
  private void tally(int blockClass, int fromTicks, int toTicks, int waits) {
    double signed = fromTicks <= toTicks ? waits : -waits;
    int age = Math.min(fromTicks, toTicks);
    int last = Math.max(fromTicks, toTicks);
    for (int bucket = Ages.bucket(age); age < last; bucket++) {
      int next = Math.min(last, Ages.lowerTicks(bucket + 1));
      waitedTicks[cell(blockClass, bucket)] += signed * (next - age);
      age = next;
    }
  }

  private Cohort cohortAt(long tick) {
    int low = 0;
    for (int high = cohorts.size() - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (cohorts.get(middle).firstTick <= tick) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return cohorts.get(low);
  }

  private static int cell(int blockClass, int bucket) {
    return blockClass * Ages.BUCKETS + bucket;
  }
}
