package dev.howdah.policy.learning;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Compares hits only with misses that began at about the same time, and so met the same load.
 *
 * <p>Reads are grouped by when they began, never by when they ended: of tasks that start together,
 * those that also end together took equally long, whatever the cache did. A group stays open while
 * it is among the latest, so that its slower reads can still join it.
 */
final class Pairs {
  /** A group takes the reads that began within this part of a typical miss's time of its first. */
  private static final double REACH = 0.25;

  private static final int OPEN_GROUPS = 32;
  private static final double REMEMBERED_PAIRS = 200;

  private static final class Group {
    final double startMillis;
    final double reachMillis;
    int hits;
    int misses;
    double hitLogs;
    double missLogs;

    Group(double startMillis, double reachMillis) {
      this.startMillis = startMillis;
      this.reachMillis = reachMillis;
    }

    /** The number of pairs that would be as exact. */
    double pairs() {
      return 2.0 * hits * misses / (hits + misses);
    }

    double weightedLog() {
      return hits == 0 || misses == 0 ? 0 : pairs() * (hitLogs / hits - missLogs / misses);
    }
  }

  /** The latest first. */
  private final Deque<Group> open = new ArrayDeque<>(0);

  private double closedPairs;
  private double closedLogs;
  private double pairs;
  private double logs;

  Pairs(double pairs, double log) {
    closedPairs = Math.max(0, pairs);
    closedLogs = closedPairs * log;
    sum();
  }

  void add(boolean hit, double log, double startMillis, double missMillis) {
    Group group = groupAt(startMillis, missMillis);
    if (hit) {
      group.hits++;
      group.hitLogs += log;
    } else {
      group.misses++;
      group.missLogs += log;
    }
    sum();
  }

  double count() {
    return pairs;
  }

  /** The mean logarithm of a hit's time over a miss's. */
  double log() {
    return pairs > 0 ? logs / pairs : 0;
  }

  private Group groupAt(double startMillis, double missMillis) {
    for (Group group : open) {
      if (Math.abs(group.startMillis - startMillis) <= group.reachMillis) {
        return group;
      }
    }
    if (open.size() == OPEN_GROUPS) {
      close(open.removeLast());
    }
    open.addFirst(new Group(startMillis, REACH * missMillis));
    return open.getFirst();
  }

  private void close(Group group) {
    closedPairs += group.pairs();
    closedLogs += group.weightedLog();
    if (closedPairs > REMEMBERED_PAIRS) {
      closedLogs *= REMEMBERED_PAIRS / closedPairs;
      closedPairs = REMEMBERED_PAIRS;
    }
  }

  private void sum() {
    pairs = closedPairs;
    logs = closedLogs;
    for (Group group : open) {
      pairs += group.pairs();
      logs += group.weightedLog();
    }
  }
}
