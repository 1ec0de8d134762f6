package dev.howdah.policy.schedule;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;

/**
 * Those of a job's cached tasks that are worth a wait, because their hosts can start them soon.
 *
 * <p>A host is awaited for no more tasks than it has room for. It is not awaited at all if it is
 * crowded: if it caches so much more than its share of the job that, at MaxAllocations a heartbeat,
 * the job would end sooner without the cache. It stays crowded until it has no task left, or the
 * job would queue on it for the last few.
 *
 * <p>A wait costs the scheduler a round of offers however few tasks it places, and delays the job
 * by most of that round. So a job that is tiny beside its cluster awaits no host, unless its
 * containers go on to run further tasks.
 *
 * <p>The other cached tasks are stranded, and go first: the job takes any offer until they have
 * containers, so that they are not held up behind the awaited ones. Not thread-safe.
 */
public final class AwaitedTasks {
  /** With this many heartbeats' worth above its share, chance alone rarely crowds a host. */
  private static final int SPARE_HEARTBEATS = 3;

  private static final double SHARE_FACTOR = 1.5;

  /** The most declined offers that are worth one task beside its cache. */
  private static final int OFFERS_FOR_A_TASK = 50;

  private final boolean reusesContainers;
  private final Set<String> crowded = new HashSet<>();
  private Map<String, Integer> awaitedByHost = new HashMap<>();
  private long awaited;
  private long stranded;
  private long mostCached;

  private AwaitedTasks(boolean reusesContainers) {
    this.reusesContainers = reusesContainers;
  }

  /** For a job that runs one task in each container, as MapReduce does. */
  public static AwaitedTasks ofSingleTasks() {
    return new AwaitedTasks(false);
  }

  /** For an application that keeps its containers, as Spark and Tez do. */
  public static AwaitedTasks ofReusedContainers() {
    return new AwaitedTasks(true);
  }

  /**
   * Takes stock again.
   *
   * @param cachedByHost how many pending tasks each host caches, if any
   * @param roomOn how many of the job's containers a host could take now
   */
  public void survey(
      Map<String, Integer> cachedByHost,
      ToIntFunction<String> roomOn,
      int clusterNodes,
      int maxAllocations) {
    long cached = 0;
    for (int tasks : cachedByHost.values()) {
      cached += tasks;
    }
    mostCached = Math.max(mostCached, cached);
    boolean pays = reusesContainers || mostCached * OFFERS_FOR_A_TASK >= clusterNodes;
    double most =
        SHARE_FACTOR * (double) cached / Math.max(1, clusterNodes)
            + SPARE_HEARTBEATS * (double) maxAllocations;
    crowded.retainAll(cachedByHost.keySet());
    awaitedByHost = new HashMap<>();
    awaited = 0;
    cachedByHost.forEach(
        (host, tasks) -> {
          if (tasks > most) {
            crowded.add(host);
          }
          int soon = pays && !crowded.contains(host) ? Math.min(tasks, roomOn.applyAsInt(host)) : 0;
          if (soon > 0) {
            awaitedByHost.put(host, soon);
            awaited += soon;
          }
        });
    stranded = cached - awaited;
  }

  /** Notes a launch on a host that caches the task's input. */
  public void launchedOn(String host) {
    if (awaitedByHost.containsKey(host)) {
      awaited--;
      awaitedByHost.computeIfPresent(host, (unused, tasks) -> tasks > 1 ? tasks - 1 : null);
    } else {
      stranded--;
    }
  }

  public void launchedElsewhere() {
    stranded--;
  }

  /** Whether a job with this many pending tasks should decline a node that caches none of them. */
  public boolean isWorthAWait(int pending) {
    // Hints lag, and may still count stranded tasks that have been given containers.
    return awaited > 0 && (stranded <= 0 || pending <= awaited);
  }
}
