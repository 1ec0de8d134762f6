package dev.howdah.yarn.hadoop;

import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;

/** What an allocator needs in order to place one attempt's containers. */
record Advised(SchedulerApplicationAttempt attempt, Advisor advisor, ClusterView cluster) {}
