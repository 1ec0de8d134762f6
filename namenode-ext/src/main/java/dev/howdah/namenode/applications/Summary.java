package dev.howdah.namenode.applications;

import dev.howdah.policy.learning.ReadTimes;
import dev.howdah.policy.learning.RunTimes;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a recurring application through a restart or a failover. A stored one may lack
 * any of the last three.
 */
public record Summary(
    String name,
    long runs,
    ReadTimes readTimes,
    RunTimes runTimes,
    @Nullable String owner,
    @Nullable Measured observe,
    @Nullable Measured active) {

  /** Keeps the counts and the means, and gives no learned value. */
  public Summary withoutSamples() {
    return new Summary(
        name, runs, readTimes.withoutSamples(), runTimes.withoutSamples(), owner, observe, active);
  }
}
