package dev.howdah.hooks;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.jspecify.annotations.Nullable;

/** A job's pending maps by the hosts that cache them, as of one heartbeat. */
final class Backlog {
  private final Map<TaskAttemptId, List<String>> hostsByMap = new HashMap<>();
  private final Map<String, Deque<TaskAttemptId>> mapsByHost = new HashMap<>();
  private final Map<String, Integer> countsByHost = new HashMap<>();
  private final int maps;

  Backlog(List<TaskAttemptId> pending, IntFunction<List<String>> hostsOfTask) {
    maps = pending.size();
    for (TaskAttemptId map : pending) {
      List<String> hosts = hostsOfTask.apply(map.getTaskId().getId());
      if (!hosts.isEmpty()) {
        hostsByMap.put(map, hosts);
      }
      for (String host : hosts) {
        mapsByHost.computeIfAbsent(host, unused -> new ArrayDeque<>()).add(map);
        countsByHost.merge(host, 1, Integer::sum);
      }
    }
  }

  /** The share of the maps that are cached anywhere. */
  double cachedShare() {
    return hostsByMap.isEmpty() ? 0 : (double) hostsByMap.size() / maps;
  }

  Map<String, Integer> countsByHost() {
    return Collections.unmodifiableMap(countsByHost);
  }

  /** The oldest map that the host caches and that has not been taken. */
  @Nullable TaskAttemptId firstCachedOn(String host) {
    Deque<TaskAttemptId> queue = mapsByHost.get(host);
    while (queue != null && !queue.isEmpty()) {
      if (hostsByMap.containsKey(queue.getFirst())) {
        return queue.getFirst();
      }
      queue.removeFirst();
    }
    return null;
  }

  /**
   * How little is lost by running the map away from its cache: the length of the shortest queue
   * that it stands in, and the most of all if it is cached nowhere.
   */
  int easeOfMoving(TaskAttemptId map) {
    int shortest = Integer.MAX_VALUE;
    for (String host : hostsByMap.getOrDefault(map, Collections.emptyList())) {
      shortest = Math.min(shortest, countsByHost.getOrDefault(host, 0));
    }
    return shortest;
  }

  void take(TaskAttemptId map) {
    List<String> hosts = hostsByMap.remove(map);
    if (hosts != null) {
      hosts.forEach(host -> countsByHost.merge(host, -1, Integer::sum));
    }
  }
}
