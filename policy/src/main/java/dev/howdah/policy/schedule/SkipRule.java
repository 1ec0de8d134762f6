package dev.howdah.policy.schedule;

import dev.howdah.policy.Scheduling;
import dev.howdah.policy.Scheduling.ResetSkips;
import java.util.HashMap;
import java.util.Map;

/**
 * Adaptive cache-local delay scheduling, with MaxAllocations, for one job.
 *
 * <p>The job takes the first row that applies:
 *
 * <pre>
 * the node caches a task's input                     launch it, skips = 0
 * it has a task's replica        and skips > R x C   launch it, skips = 0 if the policy says so
 * any task                       and skips > D       launch it
 * otherwise                                          skips + 1
 * </pre>
 *
 * <p>With R = 0 it takes a replica at once and resets its skips, which is plain delay scheduling.
 *
 * <p>With R = 0 and an automatic C, it takes only one container from each heartbeat of its first
 * round, so that its blocks are brought into the caches of all nodes, and not of the first half.
 *
 * <p>Once {@code maxWait} has passed since the first offer that it declined, the job counts as
 * having skipped enough. A reset restarts that clock only if the job has no room for another task:
 * what it waits for next is then a slot, and not this rule.
 *
 * <p>Call {@link #offer}, and then {@link #launched} if a task did launch: a scheduler may still
 * refuse for its own reasons. A heartbeat may be offered any number of times, and costs one skip at
 * most. The policy may differ from call to call. Not thread-safe.
 */
public final class SkipRule {
  private static final long NEVER = Long.MAX_VALUE;

  private Map<String, Heartbeat> latestHeartbeats = new HashMap<>();
  private long heartbeats;
  private long skips;
  private long waitingSinceMillis = NEVER;

  /** Answers an offer, and notes it if it is declined. */
  public LaunchDecision offer(Scheduling policy, NodeOffer offer) {
    LaunchDecision answer = peek(policy, offer);
    if (answer == LaunchDecision.SKIP) {
      heartbeatOf(offer).skipsWhenDeclined = skips++;
    }
    // A node without room starts the clock too. Otherwise a job of large containers on a
    // fragmented cluster would never earn the right to reserve one.
    if (answer == LaunchDecision.SKIP || answer == LaunchDecision.WAIT) {
      waitingSinceMillis = Math.min(waitingSinceMillis, offer.nowMillis());
    }
    return answer;
  }

  /** What {@link #offer} would answer, without its effect on the skips or the clock. */
  public LaunchDecision peek(Scheduling policy, NodeOffer offer) {
    if (!policy.enabled()) {
      return LaunchDecision.ANY_TASK;
    }
    Heartbeat heartbeat = heartbeatOf(offer);
    if (heartbeat.launches >= cap(policy, offer, heartbeat)) {
      return LaunchDecision.CAPPED;
    }
    if (offer.locality() == Locality.CACHE) {
      return LaunchDecision.CACHE_LOCAL;
    }
    // A heartbeat's own skip, and later ones, must not talk the job into that same heartbeat.
    long earlierSkips = Math.min(skips, heartbeat.skipsWhenDeclined);
    long waitedMillis = waitingSinceMillis == NEVER ? 0 : offer.nowMillis() - waitingSinceMillis;
    boolean overdue = waitedMillis >= policy.maxWait().toMillis();
    long round = offer.clusterNodes();
    long cacheSkips = policy.cacheSkips().orElse(offer.clusterNodes());
    long dataSkips =
        policy.dataSkips().isPresent()
            ? policy.dataSkips().getAsInt()
            : Math.max(round, cacheSkips) + round;

    if (offer.locality() == Locality.REPLICA
        && (offer.cachedShare() == 0
            || overdue
            || earlierSkips > offer.cachedShare() * cacheSkips)) {
      return LaunchDecision.DATA_LOCAL;
    }
    if (overdue || earlierSkips > dataSkips) {
      return LaunchDecision.ANY_TASK;
    }
    return offer.hasRoom() && heartbeat.skipsWhenDeclined == NEVER
        ? LaunchDecision.SKIP
        : LaunchDecision.WAIT;
  }

  /**
   * Notes a launch on this offer, even one that the rule would decline, as for a reservation.
   *
   * @param hasRoomForMore whether the job's queue and the cluster could take one more task after it
   */
  public void launched(Scheduling policy, NodeOffer offer, boolean hasRoomForMore) {
    boolean replicaResets = policy.resetSkips() == ResetSkips.ANY_LOCAL || offer.cachedShare() == 0;
    if (offer.locality() == Locality.CACHE
        || (replicaResets && peek(policy, offer) == LaunchDecision.DATA_LOCAL)) {
      skips = 0;
      if (!hasRoomForMore) {
        waitingSinceMillis = NEVER;
      }
    }
    heartbeatOf(offer).launches++;
  }

  /** Notes that no task is pending, so that the next ones get a wait of their own. */
  public void endWait() {
    skips = 0;
    waitingSinceMillis = NEVER;
  }

  /** Forgets the nodes that have made no offer since then. Call it often, to bound the memory. */
  public void forgetNodesIdleSince(long millis) {
    latestHeartbeats.values().removeIf(heartbeat -> heartbeat.offeredMillis < millis);
    if (latestHeartbeats.isEmpty()) {
      latestHeartbeats = new HashMap<>(); // A table never shrinks.
    }
  }

  public int rememberedNodes() {
    return latestHeartbeats.size();
  }

  /** Whether the clock of {@code maxWait} is running. */
  public boolean isWaiting() {
    return waitingSinceMillis != NEVER;
  }

  /** The offers skipped since the last reset. */
  public long skips() {
    return skips;
  }

  private static int cap(Scheduling policy, NodeOffer offer, Heartbeat heartbeat) {
    boolean spreads =
        heartbeat.inFirstRound
            && policy.cacheSkips().isEmpty()
            && offer.cachedShare() == 0
            && offer.locality() != Locality.CACHE;
    return spreads ? 1 : Math.max(1, policy.maxAllocations());
  }

  private Heartbeat heartbeatOf(NodeOffer offer) {
    Heartbeat latest = latestHeartbeats.get(offer.node());
    // Not "differs": of two scheduler threads, the one that read the older number may come second.
    if (latest == null || latest.number < offer.heartbeat()) {
      latest = new Heartbeat(offer.heartbeat(), heartbeats++ < offer.clusterNodes());
      latestHeartbeats.put(offer.node(), latest);
    }
    latest.offeredMillis = offer.nowMillis();
    return latest;
  }

  private static final class Heartbeat {
    final long number;
    final boolean inFirstRound;
    int launches;
    long offeredMillis;
    long skipsWhenDeclined = NEVER;

    Heartbeat(long number, boolean inFirstRound) {
      this.inFirstRound = inFirstRound;
      this.number = number;
    }
  }
}
