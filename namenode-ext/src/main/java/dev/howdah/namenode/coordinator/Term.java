package dev.howdah.namenode.coordinator;

import dev.howdah.policy.Policy;
import dev.howdah.policy.cache.Planner;

/**
 * What lasts while a NameNode is active under one ranking. All of it is rebuilt from the agents'
 * contents when a new term begins.
 */
record Term(long epoch, String blockPool, Planner planner) {
  static Term begin(long epoch, String blockPool, Policy policy, int maxTrackedBlocks) {
    return new Term(
        epoch, blockPool, new Planner(policy.ranking().create(policy.window()), maxTrackedBlocks));
  }
}
