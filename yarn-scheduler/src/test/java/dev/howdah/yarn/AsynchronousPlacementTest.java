package dev.howdah.yarn;

import static dev.howdah.yarn.TestCluster.A;
import static dev.howdah.yarn.TestCluster.B;
import static dev.howdah.yarn.TestCluster.CAPACITY;
import static dev.howdah.yarn.TestCluster.RACK;
import static dev.howdah.yarn.TestCluster.ask;
import static dev.howdah.yarn.TestCluster.cached;
import static dev.howdah.yarn.TestCluster.call;
import static dev.howdah.yarn.TestCluster.counter;
import static dev.howdah.yarn.TestCluster.settings;
import static dev.howdah.yarn.TestCluster.share;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.apache.hadoop.yarn.server.resourcemanager.MockAM;
import org.apache.hadoop.yarn.server.resourcemanager.MockNM;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Scheduler threads offer each node over and over between its heartbeats. */
class AsynchronousPlacementTest {
  private static final Duration MANY_OFFERS = Duration.ofMillis(200);

  private TestCluster cluster;
  private MockNM node;
  private MockAM job;

  @BeforeEach
  void start() throws Exception {
    cluster = new TestCluster();
    cluster.site.setBoolean(CAPACITY + "schedule-asynchronously.enable", true);
    cluster.site.setInt(CAPACITY + "schedule-asynchronously.maximum-threads", 2);
    // The scheduler offers a node for only two intervals after its heartbeat.
    cluster.site.setInt("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 60_000);
    cluster.start();
    node = cluster.node(A, 64);
    job = cluster.application();
    cluster.apply(settings());
  }

  @AfterEach
  void stop() throws Exception {
    cluster.close();
  }

  @Test
  void capHoldsForEachHeartbeat() throws Exception {
    call(job, ask("*", 40), ask(RACK, 40), ask(A, 40), cached(A, 40), share(1000));
    for (int heartbeats = 1; heartbeats <= 3; heartbeats++) {
      int expected = 2 * heartbeats;
      await().during(MANY_OFFERS).until(() -> cluster.containers(job) == expected);
      cluster.heartbeat(node);
    }
  }

  @Test
  void eachHeartbeatCostsOneSkip() throws Exception {
    call(job, ask("*", 1), ask(RACK, 1), ask(A, 1), cached(B, 1), share(1000));
    for (int heartbeats = 1; heartbeats <= 4; heartbeats++) {
      int expected = heartbeats;
      await().during(MANY_OFFERS).until(() -> counter("Skips") == expected);
      assertThat(cluster.containers(job)).isZero();
      cluster.heartbeat(node);
    }
    await().until(() -> cluster.containers(job) == 1);
  }
}
