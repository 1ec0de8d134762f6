package dev.howdah.namenode.applications;

import dev.howdah.policy.learning.ReadTimes;
import dev.howdah.policy.learning.RunTimes;

/** What is kept of a recurring application through a restart or a failover. */
public record Summary(String name, long runs, ReadTimes readTimes, RunTimes runTimes) {}
