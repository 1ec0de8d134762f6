package dev.howdah.yarn;

import static dev.howdah.yarn.TestCluster.A;
import static dev.howdah.yarn.TestCluster.B;
import static dev.howdah.yarn.TestCluster.RACK;
import static dev.howdah.yarn.TestCluster.ask;
import static dev.howdah.yarn.TestCluster.cached;
import static dev.howdah.yarn.TestCluster.call;
import static dev.howdah.yarn.TestCluster.settings;
import static dev.howdah.yarn.TestCluster.share;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.MockAM;
import org.apache.hadoop.yarn.server.resourcemanager.MockNM;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.LocalityAppPlacementAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where Howdah must not place, a hinted job runs exactly as an unhinted one. */
class StandingAsideTest {
  private static final String ALLOCATOR_KEY = "yarn.scheduler.app-placement-allocator.class";

  private TestCluster cluster;

  @BeforeEach
  void configure() throws Exception {
    cluster = new TestCluster();
  }

  @AfterEach
  void stop() throws Exception {
    cluster.close();
  }

  @Test
  void stockResourceManagerFilesHintsApart() throws Exception {
    cluster.site.unset(YarnConfiguration.RM_APPLICATION_MASTER_SERVICE_PROCESSORS);
    cluster.start();
    MockNM node = cluster.node(B, 8);
    MockAM job = cluster.application();
    // An ask for no host in particular skips the stock delay, unless hints are mistaken for hosts.
    call(job, ask("*", 1), cached(A, 1), share(1000));
    assertThat(cluster.attempt(job).getAppAttemptResourceUsage().getPending().getMemorySize())
        .isEqualTo(1024);
    assertThat(cluster.grants(job, node, 3)).containsExactly(1, 0, 0);
  }

  @Test
  void hintsAreStrippedWhenHowdahIsOff() throws Exception {
    cluster.site.set("howdah.coordinator.port", "none");
    cluster.start();
    assertRunsAsStock();
    assertThat(cluster.site.get(ALLOCATOR_KEY, "")).isEmpty();
  }

  @Test
  void sitesOwnAllocatorIsKept() throws Exception {
    cluster.site.set(ALLOCATOR_KEY, LocalityAppPlacementAllocator.class.getName());
    cluster.start();
    cluster.apply(settings());
    assertRunsAsStock();
    assertThat(cluster.site.get(ALLOCATOR_KEY)).endsWith(".LocalityAppPlacementAllocator");
    await().until(() -> !cluster.coordinator.heard.isEmpty());
  }

  @Test
  void otherSchedulerPlacesAsStockAndStillAnnounces() throws Exception {
    cluster.site.set(YarnConfiguration.RM_SCHEDULER, FifoScheduler.class.getName());
    cluster.start();
    cluster.apply(settings());
    assertRunsAsStock();
    await().until(() -> !cluster.coordinator.heard.isEmpty());
  }

  private void assertRunsAsStock() throws Exception {
    MockNM node = cluster.rm.registerNode(B + ":1", 8192, 8);
    MockAM job = cluster.application();
    call(job, ask("*", 4), ask(RACK, 4), ask(B, 4), cached(A, 4), share(1000));
    assertThat(cluster.askedNames(job)).containsExactlyInAnyOrder("*", RACK, B);
    assertThat(cluster.grants(job, node, 1)).containsExactly(4);
  }
}
