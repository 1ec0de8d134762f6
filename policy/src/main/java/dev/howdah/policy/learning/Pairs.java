package dev.howdah.policy.learning;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Compares hits only with misses of like size that began at about the same time, and so met the
 * same load.
 *
 * <p>Reads are grouped by when they began, never by when they ended: of tasks that start together,
 * those that also end together took equally long, whatever the cache did. A group stays open while
 * it is among the latest, so that its slower reads can still join it.
 */
final class Pairs {
  /** A group takes the reads that began within this part of a typical miss's time of its first. */
  private static final double REACH = 0.25;

  private static final int OPEN_GROUPS = 32;
  private static final int REMEMBERED_PAIRS = 200;

  /** A group's misses share one state of the disks, which more of them do not average out. */
  private static final int MOST_PAIRS_IN_A_GROUP = 4;

  /** A group's hits, or its misses. */
  private static final class Side {
    int reads;
    double costLog;
    double sizeLog;

    void add(double readCostLog, double readSizeLog) {
      reads++;
      costLog += (readCostLog - costLog) / reads;
      sizeLog += (readSizeLog - sizeLog) / reads;
    }
  }

  private record Group(
      double startMillis, double reachMillis, double sizeLog, Side hits, Side misses) {
    PairTimes addedTo(PairTimes sums) {
      if (hits.reads == 0 || misses.reads == 0) {
        return sums;
      }
      // The number of pairs that would be as exact.
      double pairs = 2.0 * hits.reads * misses.reads / (hits.reads + misses.reads);
      return sums.with(
          Math.min(pairs, MOST_PAIRS_IN_A_GROUP),
          hits.costLog - misses.costLog,
          hits.sizeLog - misses.sizeLog);
    }
  }

  /** The latest first. */
  private final Deque<Group> open = new ArrayDeque<>(0);

  private PairTimes closed;

  Pairs(PairTimes known) {
    closed = known;
  }

  void add(boolean hit, double costLog, double sizeLog, double startMillis, double missMillis) {
    Group group = groupAt(startMillis, sizeLog, missMillis);
    (hit ? group.hits : group.misses).add(costLog, sizeLog);
  }

  PairTimes times() {
    PairTimes sums = closed;
    for (Group group : open) {
      sums = group.addedTo(sums);
    }
    return sums;
  }

  private Group groupAt(double startMillis, double sizeLog, double missMillis) {
    for (Group group : open) {
      if (Math.abs(group.startMillis - startMillis) <= group.reachMillis
          && Math.abs(group.sizeLog - sizeLog) <= Sample.LIKE_SIZE_LOG) {
        return group;
      }
    }
    if (open.size() == OPEN_GROUPS) {
      closed = open.removeLast().addedTo(closed).atMost(REMEMBERED_PAIRS);
    }
    open.addFirst(new Group(startMillis, REACH * missMillis, sizeLog, new Side(), new Side()));
    return open.getFirst();
  }
}
