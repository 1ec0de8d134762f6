package dev.howdah.yarn;

import dev.howdah.base.runtime.Clock;
import dev.howdah.policy.Scheduling;
import dev.howdah.policy.schedule.AwaitedTasks;
import dev.howdah.policy.schedule.LaunchDecision;
import dev.howdah.policy.schedule.Locality;
import dev.howdah.policy.schedule.NodeOffer;
import dev.howdah.policy.schedule.SkipRule;
import dev.howdah.yarn.hadoop.Advisor.Asks;
import dev.howdah.yarn.hadoop.Advisor.Candidate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The skip rule, applied to one attempt's tasks of one priority. Not thread-safe.
 *
 * <p>Where they are cached comes from hints. An attempt whose listings were steered sends none, and
 * the hosts that it asks for stand in for them.
 */
final class PendingTasks {
  /**
   * A survey follows each allocate call, but may cost only this many hosts for each offer since the
   * last.
   */
  private static final int HOSTS_FOR_AN_OFFER = 100;

  final int priority;
  final CachedTasks hinted = new CachedTasks();
  double hintedShare;

  private final SkipRule rule = new SkipRule();
  private final AwaitedTasks awaited;
  private final boolean steered;
  private final Clock clock;
  private @Nullable Asks latestAsks;
  private int surveyedHosts;
  private long offersSinceSurvey;
  private boolean calledSinceSurvey;

  PendingTasks(int priority, boolean steered, Clock clock) {
    this.priority = priority;
    this.clock = clock;
    this.steered = steered;
    awaited = steered ? AwaitedTasks.ofReusedContainers() : AwaitedTasks.ofSingleTasks();
  }

  void beginCall() {
    hinted.beginCall();
    calledSinceSurvey = true;
  }

  LaunchDecision offer(Scheduling policy, Candidate node) {
    if (!node.asks().equals(latestAsks)) {
      latestAsks = node.asks();
      rule.endWait();
      surveyedHosts = 0;
      calledSinceSurvey = true;
    }
    if (policy.cacheSkips().isEmpty()) {
      surveyIfDue(policy, node);
    }
    NodeOffer offer = describe(policy, node);
    return rule.offer(fitted(policy, offer), offer);
  }

  LaunchDecision confirm(Scheduling policy, Candidate node) {
    NodeOffer offer = describe(policy, node);
    return rule.peek(fitted(policy, offer), offer);
  }

  Locality launched(Scheduling policy, Candidate node) {
    NodeOffer offer = describe(policy, node);
    // The queue's room only decides whether a wait goes on, and this container is not counted yet.
    rule.launched(fitted(policy, offer), offer, rule.isWaiting() && node.asks().queueAllows(2));
    if (node.pending() <= 1) {
      rule.endWait();
    }
    if (offer.locality() == Locality.CACHE) {
      awaited.launchedOn(node.host());
    } else {
      awaited.launchedElsewhere();
    }
    if (!steered) {
      hinted.onGranted(node.host());
    }
    return offer.locality();
  }

  /** Returns whether every node has been idle since then. */
  boolean forgetNodesIdleSince(long millis) {
    rule.forgetNodesIdleSince(millis);
    return rule.rememberedNodes() == 0;
  }

  /** Offers pay for surveys, so that a job of many hosts costs the scheduler no more for each. */
  private void surveyIfDue(Scheduling policy, Candidate node) {
    offersSinceSurvey++;
    if (calledSinceSurvey && offersSinceSurvey * HOSTS_FOR_AN_OFFER >= surveyedHosts) {
      // A hit across the network is nearly as good, and on a busy cluster a wait seldom ends well.
      Map<String, Integer> byHost =
          node.asks().isClusterBusy() ? Map.of() : steered ? node.asks().byHost() : hinted.byHost();
      awaited.survey(byHost, node.asks()::roomOn, node.clusterNodes(), policy.maxAllocations());
      surveyedHosts = steered ? node.asks().names() : hinted.hosts();
      offersSinceSurvey = 0;
      calledSinceSurvey = false;
    }
  }

  private NodeOffer describe(Scheduling policy, Candidate node) {
    Locality locality;
    if (steered) {
      locality = node.hasReplica() ? Locality.CACHE : Locality.REMOTE;
    } else if (hinted.anyOn(node.host())) {
      locality = Locality.CACHE;
    } else {
      locality = node.hasReplica() ? Locality.REPLICA : Locality.REMOTE;
    }
    return new NodeOffer(
        node.id(),
        node.heartbeat(),
        locality,
        node.hasRoom(),
        cachedShare(policy, node),
        node.clusterNodes(),
        clock.monotonicMillis());
  }

  private double cachedShare(Scheduling policy, Candidate node) {
    boolean waits =
        policy.cacheSkips().isEmpty()
            ? awaited.isWorthAWait(node.pending())
            : steered || hinted.any();
    if (!waits) {
      return 0;
    }
    return steered ? 1 : hintedShare;
  }

  /** With nothing to wait for, an automatic D is the scheduler's own locality delay. */
  private Scheduling fitted(Scheduling policy, NodeOffer offer) {
    if (offer.cachedShare() > 0) {
      return policy;
    }
    // Only a job with nothing cached is about to fill caches, and needs its first round spread.
    Scheduling own = steered || hinted.hosts() > 0 ? policy.withoutCacheSkips() : policy;
    return own.dataSkips().isEmpty() ? own.withoutWaiting() : own;
  }
}
