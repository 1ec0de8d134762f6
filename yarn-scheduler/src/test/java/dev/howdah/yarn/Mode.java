package dev.howdah.yarn;

import static dev.howdah.yarn.TestCluster.CAPACITY;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy;

/** The ways in which a stock ResourceManager schedules. */
enum Mode {
  SYNCHRONOUS,
  ASYNCHRONOUS,
  MULTI_NODE,
  MULTI_NODE_ASYNCHRONOUS,
  FAIR,
  FAIR_CONTINUOUS;

  /** Whether nodes are offered between their heartbeats. */
  boolean hasThreads() {
    return this == ASYNCHRONOUS || this == MULTI_NODE_ASYNCHRONOUS || this == FAIR_CONTINUOUS;
  }

  /** With two queues of equal shares, "default" and "other", each of which may take all. */
  void configure(Configuration site, Path folder) throws IOException {
    if (this == FAIR || this == FAIR_CONTINUOUS) {
      String queues =
          """
          <allocations>
            <defaultFairSharePreemptionTimeout>0</defaultFairSharePreemptionTimeout>
            <defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>
            <queue name="default"/>
            <queue name="other"/>
          </allocations>
          """;
      String fair = "yarn.scheduler.fair.";
      site.set(YarnConfiguration.RM_SCHEDULER, FairScheduler.class.getName());
      site.set(
          fair + "allocation.file",
          Files.writeString(folder.resolve("fair.xml"), queues).toString());
      site.setBoolean(fair + "user-as-default-queue", false);
      site.setBoolean(fair + "assignmultiple", true);
      site.setBoolean(fair + "dynamic.max.assign", false);
      site.setBoolean(fair + "continuous-scheduling-enabled", hasThreads());
      site.setInt(fair + "update-interval-ms", hasThreads() ? 10 : 500);
      return;
    }
    site.set(CAPACITY + "root.queues", "default,other");
    for (String queue : new String[] {"root.default.", "root.other."}) {
      site.setInt(CAPACITY + queue + "capacity", 50);
      site.setInt(CAPACITY + queue + "user-limit-factor", 2);
    }
    site.setBoolean(CAPACITY + "schedule-asynchronously.enable", hasThreads());
    if (this == MULTI_NODE || this == MULTI_NODE_ASYNCHRONOUS) {
      String sorting = CAPACITY + "multi-node-sorting.policy";
      site.setBoolean(CAPACITY + "multi-node-placement-enabled", true);
      site.set(sorting, "usage");
      site.set(sorting + ".names", "usage");
      site.set(sorting + ".usage.class", ResourceUsageMultiNodeLookupPolicy.class.getName());
      site.setInt(sorting + ".usage.sorting-interval.ms", 0);
    }
  }
}
