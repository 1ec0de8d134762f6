package dev.howdah.yarn;

import static dev.howdah.yarn.TestCluster.A;
import static dev.howdah.yarn.TestCluster.RACK;
import static dev.howdah.yarn.TestCluster.ask;
import static dev.howdah.yarn.TestCluster.cached;
import static dev.howdah.yarn.TestCluster.call;
import static dev.howdah.yarn.TestCluster.gauge;
import static dev.howdah.yarn.TestCluster.settings;
import static dev.howdah.yarn.TestCluster.share;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.proto.Application;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.MockAM;
import org.apache.hadoop.yarn.server.resourcemanager.MockNM;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.FileSystemRMStateStore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoordinatorLinksTest {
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
  void newApplicationIsAnnouncedWithItsQueuePathAndABoundedName() throws Exception {
    cluster.start();
    cluster.apply(settings());
    cluster.node(A, 8);
    MockAM job = cluster.application("n".repeat(255) + "🐘".repeat(10_000));
    await().until(() -> !cluster.coordinator.heard.isEmpty());
    assertThat(cluster.coordinator.heard)
        .containsExactly(
            Application.newBuilder()
                .setId(job.getApplicationAttemptId().getApplicationId().toString())
                .setName("n".repeat(255))
                .setUser("ada")
                .setQueue("root.default")
                .setType("MAPREDUCE")
                .build());
  }

  @Test
  void successIsAnnouncedWithTheContainerTime() throws Exception {
    cluster.start();
    cluster.apply(settings());
    MockNM node = cluster.node(A, 8);
    MockAM job = cluster.application("report");
    TestCluster.call(job, TestCluster.ask("*", 1));
    cluster.heartbeat(node);
    var running = cluster.rm.getRMContext().getRMApps().values().iterator().next();
    await().until(() -> running.getRMAppMetrics().getMemorySeconds() > 10);

    job.unregisterAppAttempt(false);
    await().until(() -> cluster.coordinator.heard.stream().anyMatch(Application::hasOutcome));
    assertThat(cluster.coordinator.heard)
        .filteredOn(Application::hasOutcome)
        .allMatch(
            heard ->
                heard.getName().equals("report") && heard.getOutcome().getContainerMillis() > 0);
  }

  @Test
  void policyOutlivesTheCoordinatorWhoseSuccessorHearsWhatIsRunning() throws Exception {
    cluster.start();
    cluster.apply(settings());
    MockNM node = cluster.node(A, 8);
    MockAM killed = cluster.application("killed");
    cluster.rm.killApp(killed.getApplicationAttemptId().getApplicationId());
    cluster.rm.waitForAppRemovedFromScheduler(killed.getApplicationAttemptId().getApplicationId());
    cluster.coordinator.close();
    await().until(() -> gauge("Coordinators") == 0);

    MockAM job = cluster.application("running");
    call(job, ask("*", 4), ask(RACK, 4), ask(A, 4), share(0));
    assertThat(cluster.grants(job, node, 1)).containsExactly(2);

    cluster.coordinator = new ScriptedCoordinator(cluster.coordinator.port);
    await().until(() -> !cluster.coordinator.heard.isEmpty());
    assertThat(cluster.coordinator.heard).map(Application::getName).containsExactly("running");
    assertThat(cluster.coordinator.heard).allMatch(Application::getAlreadyRunning);
  }

  @Test
  void everyNameNodeHearsButADeposedOneIsNotObeyed() throws Exception {
    try (ScriptedCoordinator successor = new ScriptedCoordinator(0)) {
      cluster.site.set("dfs.nameservices", "ns");
      cluster.site.set("dfs.ha.namenodes.ns", "old,new");
      cluster.site.set("dfs.namenode.rpc-address.ns.old", "127.0.0.1:1");
      cluster.site.set("dfs.namenode.rpc-address.ns.new", "127.0.0.1:2");
      cluster.site.setInt("howdah.coordinator.port.ns.new", successor.port);
      cluster.start();
      cluster.node(A, 8);
      cluster.application();
      await().until(() -> !successor.heard.isEmpty() && !cluster.coordinator.heard.isEmpty());

      successor.send(9, settings());
      await().until(() -> gauge("Enabled") == 1);
      cluster.coordinator.send(8, settings().setEnabled(false));
      await().during(Duration.ofMillis(300)).until(() -> gauge("Enabled") == 1);
    }
  }

  @Test
  void onlyAnActiveResourceManagerHoldsALink() throws Exception {
    cluster.site.setBoolean(YarnConfiguration.RM_HA_ENABLED, true);
    cluster.site.setBoolean(YarnConfiguration.AUTO_FAILOVER_ENABLED, false);
    cluster.site.set(YarnConfiguration.RM_HA_IDS, "one,two");
    cluster.site.set(YarnConfiguration.RM_HA_ID, "one");
    cluster.site.set(YarnConfiguration.RM_HOSTNAME + ".one", "127.0.0.1");
    cluster.site.set(YarnConfiguration.RM_HOSTNAME + ".two", "127.0.0.1");
    cluster.start();
    StateChangeRequestInfo byUser = new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER);
    for (int term = 0; term < 2; term++) {
      await().until(() -> cluster.coordinator.streams.isEmpty() && !linkThreadLives());
      cluster.rm.getAdminService().transitionToActive(byUser);
      cluster.apply(settings());
      assertThat(linkThreadLives()).isTrue();
      MockNM node = cluster.node(A, 8);
      MockAM job = cluster.application();
      call(job, ask("*", 4), ask(RACK, 4), ask(A, 4), share(0));
      assertThat(cluster.grants(job, node, 1)).containsExactly(2);
      cluster.rm.getAdminService().transitionToStandby(byUser);
    }
  }

  @Test
  void recoveredApplicationIsAnnouncedAndPlacedAfterARestart(@TempDir Path store) throws Exception {
    cluster.site.setBoolean(YarnConfiguration.RECOVERY_ENABLED, true);
    cluster.site.set(YarnConfiguration.RM_STORE, FileSystemRMStateStore.class.getName());
    cluster.site.set(YarnConfiguration.FS_RM_STATE_STORE_URI, store.toUri().toString());
    cluster.site.setLong(YarnConfiguration.RM_WORK_PRESERVING_RECOVERY_SCHEDULING_WAIT_MS, 0);
    cluster.start();
    cluster.node(A, 8);
    MockAM job = cluster.application("survivor");
    await().until(() -> !cluster.coordinator.heard.isEmpty());
    cluster.rm.stop();
    await().until(() -> cluster.coordinator.streams.isEmpty());
    cluster.coordinator.heard.clear();

    cluster.start();
    await().until(() -> !cluster.coordinator.heard.isEmpty());
    assertThat(cluster.coordinator.heard).map(Application::getName).containsExactly("survivor");
    cluster.apply(settings());
    MockNM node = cluster.node(A, 8);
    job.setAMRMProtocol(cluster.rm.getApplicationMasterService(), cluster.rm.getRMContext());
    job.registerAppAttempt(true);
    call(job, ask("*", 4), ask(RACK, 4), ask(A, 4), cached(A, 4), share(1000));
    assertThat(cluster.grants(job, node, 1)).containsExactly(2);
  }

  private static boolean linkThreadLives() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("howdah-scheduler-link"));
  }
}
