package dev.howdah.yarn;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * How many of a job's pending tasks each host caches and has not yet been given a container for.
 *
 * <p>A job's hints lag. Its counts in one call reflect the containers delivered by earlier calls,
 * but not those granted since. Taking them at face value would grant the same tasks twice, and the
 * second container would run a task that is cached elsewhere. So grants are subtracted until the
 * call after the one that delivers them. A grant that is never delivered, because its node was
 * lost, is forgotten after two calls. Not thread-safe.
 */
final class CachedTasks {
  private final Map<String, Integer> hinted = new LinkedHashMap<>();
  private final Map<String, Integer> grantedBeforeCall = new HashMap<>();
  private final Map<String, Integer> grantedSinceCall = new HashMap<>();
  private final Map<String, Integer> deliveredByCall = new HashMap<>();

  /** Begins an allocate call, whose hints account for all that has been delivered. */
  void beginCall() {
    // A call delivers all that was granted before it began, and perhaps some of the rest.
    grantedSinceCall.replaceAll(
        (host, since) -> Math.min(since, granted(host) - deliveredByCall.getOrDefault(host, 0)));
    grantedSinceCall.values().removeIf(undelivered -> undelivered <= 0);
    grantedBeforeCall.clear();
    grantedBeforeCall.putAll(grantedSinceCall);
    grantedSinceCall.clear();
    deliveredByCall.clear();
  }

  void hint(String host, int tasks) {
    if (tasks == 0) {
      hinted.remove(host);
    } else {
      hinted.put(host, tasks);
    }
  }

  void onGranted(String host) {
    grantedSinceCall.merge(host, 1, Integer::sum);
  }

  void onDelivered(String host) {
    deliveredByCall.merge(host, 1, Integer::sum);
  }

  boolean anyOn(String host) {
    Integer count = hinted.get(host);
    return count != null && count > granted(host);
  }

  boolean any() {
    for (String host : hinted.keySet()) {
      if (anyOn(host)) {
        return true;
      }
    }
    return false;
  }

  /** The hosts that have any. */
  Map<String, Integer> byHost() {
    Map<String, Integer> tasks = new HashMap<>();
    hinted.forEach(
        (host, count) -> {
          int left = count - granted(host);
          if (left > 0) {
            tasks.put(host, left);
          }
        });
    return tasks;
  }

  boolean names(String host) {
    return hinted.containsKey(host);
  }

  int hosts() {
    return hinted.size();
  }

  private int granted(String host) {
    return grantedBeforeCall.getOrDefault(host, 0) + grantedSinceCall.getOrDefault(host, 0);
  }
}
