package dev.howdah.hooks;

import dev.howdah.hooks.hadoop.PendingMaps;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.yarn.api.records.Container;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a map for each container of one response, and arranges for the stock allocator to agree.
 *
 * <p>First every container that can takes a map cached on its node. The rest keep stock's order of
 * host before rack, and within each take a map that is cached nowhere, or else one from the node
 * with the longest backlog: that map would have waited longest for its cache.
 *
 * <p>The stock allocator still makes every assignment. This only puts the chosen maps at the heads
 * of its queues and their containers at the head of the response.
 */
final class Pairing {
  /** How far into a queue one container looks, which bounds a heartbeat's work in a huge job. */
  private static final int MAX_CANDIDATES = 2_000;

  private final Set<TaskAttemptId> taken = new HashSet<>();
  private final List<Choice> choices = new ArrayList<>();
  private final PendingMaps pending;
  private final Backlog backlog;

  private Pairing(PendingMaps pending, Backlog backlog) {
    this.pending = pending;
    this.backlog = backlog;
  }

  /**
   * Reorders the containers in place. With nothing cached, it changes nothing.
   *
   * @return how many were paired with a map cached on their node
   */
  static int arrange(List<Container> containers, PendingMaps pending, Backlog backlog) {
    return backlog.cachedShare() == 0 ? 0 : new Pairing(pending, backlog).arrange(containers);
  }

  private int arrange(List<Container> containers) {
    List<Container> left = pair(containers, pending::queueOfHost, backlog::firstCachedOn);
    int cacheLocal = choices.size();
    left = pair(left, pending::queueOfHost, host -> easiestToMove(pending.queueOfHost(host)));
    left = pair(left, pending::queueOfRackOf, host -> easiestToMove(pending.queueOfRackOf(host)));

    for (int i = choices.size() - 1; i >= 0; i--) {
      choices.get(i).queue.addFirst(choices.get(i).map);
    }
    int position = 0;
    for (Choice choice : choices) {
      containers.set(position++, choice.container);
    }
    for (Container container : left) {
      containers.set(position++, container);
    }
    return cacheLocal;
  }

  /** Returns the containers that found no map. */
  private List<Container> pair(
      List<Container> containers,
      Function<String, Deque<TaskAttemptId>> queueOf,
      Function<String, @Nullable TaskAttemptId> mapFor) {
    List<Container> left = new ArrayList<>();
    for (Container container : containers) {
      String host = container.getNodeId().getHost();
      boolean forMap = container.getPriority().getPriority() == PendingMaps.PRIORITY;
      TaskAttemptId map = forMap ? mapFor.apply(host) : null;
      if (map == null) {
        left.add(container);
      } else {
        taken.add(map);
        backlog.take(map);
        choices.add(new Choice(container, map, queueOf.apply(host)));
      }
    }
    return left;
  }

  private @Nullable TaskAttemptId easiestToMove(Deque<TaskAttemptId> queue) {
    TaskAttemptId best = null;
    int bestEase = -1;
    int candidates = 0;
    Iterator<TaskAttemptId> maps = queue.iterator();
    while (maps.hasNext() && bestEase < Integer.MAX_VALUE && candidates < MAX_CANDIDATES) {
      TaskAttemptId map = maps.next();
      if (!pending.contains(map)) {
        maps.remove(); // Stock drops these from the head, which our choices keep it from reaching.
      } else if (!taken.contains(map)) {
        candidates++;
        int ease = backlog.easeOfMoving(map);
        if (ease > bestEase) {
          best = map;
          bestEase = ease;
        }
      }
    }
    return best;
  }

  private static final class Choice {
    final Container container;
    final TaskAttemptId map;
    final Deque<TaskAttemptId> queue;

    Choice(Container container, TaskAttemptId map, Deque<TaskAttemptId> queue) {
      this.container = container;
      this.map = map;
      this.queue = queue;
    }
  }
}
