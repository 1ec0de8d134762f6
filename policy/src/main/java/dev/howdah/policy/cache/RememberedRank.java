package dev.howdah.policy.cache;

/**
 * What an agent remembers of a copy's worth, so that a new coordinator does not evict everything.
 *
 * @param reads recent whole-block reads
 */
public record RememberedRank(double affinity, double reads, long idleMillis) {}
