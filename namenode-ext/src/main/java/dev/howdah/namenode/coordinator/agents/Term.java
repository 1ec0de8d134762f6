package dev.howdah.namenode.coordinator.agents;

import dev.howdah.policy.Policy;
import dev.howdah.policy.Quota;
import dev.howdah.policy.cache.Planner;
import dev.howdah.policy.cache.Sizing;
import dev.howdah.policy.ranking.Ranking;
import java.util.List;
import java.util.function.Supplier;

/**
 * What lasts while a NameNode is active under one ranking. The planner is rebuilt from the agents'
 * full reports when a new term begins.
 */
public record Term(long epoch, String blockPool, Planner planner, Sizing sizing) {
  public static Term begin(
      long epoch, String blockPool, Policy policy, int maxTrackedBlocks, long nowMillis) {
    Supplier<Ranking> rankings = () -> policy.ranking().create(policy.window());
    List<Double> quotas = policy.quotas().stream().map(Quota::share).toList();
    Planner planner = new Planner(rankings.get(), maxTrackedBlocks, quotas);
    planner.allowCopies(policy.maxCopies(), policy.window());
    return new Term(epoch, blockPool, planner, new Sizing(rankings, quotas, nowMillis));
  }
}
