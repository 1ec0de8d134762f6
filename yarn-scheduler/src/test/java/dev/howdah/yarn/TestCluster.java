package dev.howdah.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.proto.SchedulerCommand;
import dev.howdah.proto.SchedulerSettings;
import dev.howdah.proto.Steered;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.MockAM;
import org.apache.hadoop.yarn.server.resourcemanager.MockNM;
import org.apache.hadoop.yarn.server.resourcemanager.MockRM;
import org.apache.hadoop.yarn.server.resourcemanager.MockRMAppSubmissionData;
import org.apache.hadoop.yarn.server.resourcemanager.MockRMAppSubmitter;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.awaitility.Awaitility;

/**
 * The real ResourceManager with Howdah installed, under Hadoop's MockRM. Nodes are emulated and
 * report only when told to; application masters are unmanaged, so they take no room.
 */
final class TestCluster implements AutoCloseable {
  static final String CAPACITY = "yarn.scheduler.capacity.";
  static final String RACK = "/default-rack";
  static final String A = "127.0.0.2";
  static final String B = "127.0.0.3";
  static final int PRIORITY = 20;

  final YarnConfiguration site = new YarnConfiguration();
  ScriptedCoordinator coordinator = new ScriptedCoordinator(0);
  MockRM rm;

  TestCluster() throws IOException {
    Awaitility.setDefaultTimeout(Duration.ofSeconds(30));
    Awaitility.setDefaultPollInterval(Duration.ofMillis(5));
    DefaultMetricsSystem.setMiniClusterMode(true);
    site.set(
        YarnConfiguration.RM_APPLICATION_MASTER_SERVICE_PROCESSORS,
        "dev.howdah.yarn.HowdahProcessor");
    site.set("fs.defaultFS", "hdfs://127.0.0.1");
    site.setInt("howdah.coordinator.port", coordinator.port);
    site.set(YarnConfiguration.RM_HOSTNAME, "127.0.0.1");
    site.setInt(CAPACITY + "maximum-am-resource-percent", 1);
    // The scheduler passes over a node that has missed two heartbeats.
    site.setLong(YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS, 200_000);
  }

  /** C = 3, D = 6, two containers a heartbeat, and no limit of time that a test could reach. */
  static SchedulerSettings.Builder settings() {
    return SchedulerSettings.newBuilder()
        .setEnabled(true)
        .setCacheSkips(3)
        .setDataSkips(6)
        .setMaxAllocations(2)
        .setMaxWaitMillis(Duration.ofHours(1).toMillis());
  }

  /** Automatic C and D. */
  static SchedulerSettings.Builder automatic() {
    return settings().clearCacheSkips().clearDataSkips();
  }

  void start() {
    QueueMetrics.clearQueueMetrics();
    rm = new MockRM(site);
    rm.start();
  }

  /** Switches scheduling on or off, and waits until that is in force. */
  void apply(SchedulerSettings.Builder settings) {
    await().until(() -> coordinator.streams.size() == 1);
    coordinator.send(1, settings);
    await().until(() -> gauge("Enabled") == (settings.getEnabled() ? 1 : 0));
  }

  /** Says, in a command without settings, that these were steered, and waits until it is heard. */
  void steer(Steered.Builder... callers) throws JMException {
    int expected = gauge("Steered") + callers.length;
    SchedulerCommand.Builder command =
        SchedulerCommand.newBuilder().setEpoch(1).setBlockPool("BP-1");
    List.of(callers).forEach(command::addSteered);
    coordinator.streams.forEach(stream -> stream.send(command.build()));
    await().until(() -> gauge("Steered") == expected);
  }

  static Steered.Builder steered(MockAM master) {
    return Steered.newBuilder()
        .setApplicationId(master.getApplicationAttemptId().getApplicationId().toString())
        .setValidMillis(Duration.ofHours(1).toMillis());
  }

  MockNM node(String host, int gigabytes) throws Exception {
    // One core, which Capacity's default calculator ignores and so must Howdah.
    boolean fair = rm.getResourceScheduler() instanceof FairScheduler;
    MockNM node = rm.registerNode(host + ":1", gigabytes * 1024, fair ? gigabytes : 1);
    rm.drainEvents();
    return node;
  }

  MockAM application() throws Exception {
    return application("job");
  }

  MockAM application(String name) throws Exception {
    return application(name, "MAPREDUCE", "default");
  }

  MockAM application(String name, String type, String queue) throws Exception {
    RMApp application =
        MockRMAppSubmitter.submit(
            rm,
            MockRMAppSubmissionData.Builder.createWithMemory(1024, rm)
                .withAppName(name)
                .withUser("ada")
                .withQueue(queue)
                .withAppType(type)
                .withUnmanagedAM(true)
                .withWaitForAppAcceptedState(false)
                .build());
    await()
        .until(
            () ->
                application.getCurrentAppAttempt() != null
                    && application.getCurrentAppAttempt().getState() == RMAppAttemptState.LAUNCHED);
    MockAM master =
        new MockAM(
            rm.getRMContext(),
            rm.getApplicationMasterService(),
            application.getCurrentAppAttempt().getAppAttemptId());
    master.registerAppAttempt(false);
    rm.drainEvents();
    return master;
  }

  /** Heartbeats are told apart by their millisecond, so this waits for a new one. */
  void heartbeat(MockNM node) throws Exception {
    long now = Time.monotonicNow();
    while (Time.monotonicNow() == now) {
      Thread.onSpinWait();
    }
    if (rm.getResourceScheduler() instanceof FairScheduler fair) {
      fair.update(); // Which is when it notices new asks.
    }
    node.nodeHeartbeat(true);
    rm.drainEvents();
  }

  /** How many containers each of the node's next heartbeats gives the application. */
  int[] grants(MockAM master, MockNM node, int heartbeats) throws Exception {
    int[] grants = new int[heartbeats];
    for (int i = 0; i < heartbeats; i++) {
      int before = containers(master);
      heartbeat(node);
      grants[i] = containers(master) - before;
    }
    return grants;
  }

  int containers(MockAM master) {
    return attempt(master).getLiveContainers().size();
  }

  long containersOn(String host, MockAM master) {
    return attempt(master).getLiveContainers().stream()
        .filter(container -> container.getNodeId().getHost().equals(host))
        .count();
  }

  SchedulerApplicationAttempt attempt(MockAM master) {
    return ((AbstractYarnScheduler<?, ?>) rm.getResourceScheduler())
        .getApplicationAttempt(master.getApplicationAttemptId());
  }

  List<String> askedNames(MockAM master) {
    return attempt(master).getAppSchedulingInfo().getAllResourceRequests().stream()
        .map(ResourceRequest::getResourceName)
        .toList();
  }

  /** Makes one allocate call, and returns how many containers it delivered. */
  static int call(MockAM master, ResourceRequest... asks) throws Exception {
    return master.allocate(List.of(asks), List.of()).getAllocatedContainers().size();
  }

  static ResourceRequest ask(String name, int count) {
    return ResourceRequest.newInstance(
        Priority.newInstance(PRIORITY), name, Resource.newInstance(1024, 1), count);
  }

  /** Asks for tasks that each have a replica on both A and B. */
  static void askOnBoth(MockAM master, int tasks, ResourceRequest... more) throws Exception {
    List<ResourceRequest> asks = new ArrayList<>(List.of(more));
    List.of("*", RACK, A, B).forEach(name -> asks.add(ask(name, tasks)));
    master.allocate(asks, List.of());
  }

  static ResourceRequest share(int thousandths) {
    return hint("howdah:v1:share", thousandths);
  }

  static ResourceRequest cached(String host, int tasks) {
    return hint("howdah:v1:host:" + host, tasks);
  }

  /** As the job hook writes it. */
  static ResourceRequest hint(String name, int count) {
    ResourceRequest hint = ask(name, count);
    hint.setAllocationRequestId(0x486f77646168L);
    hint.setCapability(Resource.newInstance(1, 1));
    return hint;
  }

  static long counter(String name) throws JMException {
    return meter(name, "meters", "Count").longValue();
  }

  static int gauge(String name) throws JMException {
    return meter(name, "gauges", "Value").intValue();
  }

  private static Number meter(String name, String type, String attribute) throws JMException {
    ObjectName bean =
        new ObjectName("howdah.resourcemanager:name=howdahScheduler" + name + ",type=" + type);
    return (Number) ManagementFactory.getPlatformMBeanServer().getAttribute(bean, attribute);
  }

  @Override
  public void close() throws JMException {
    try {
      ObjectName faults = new ObjectName("howdah.resourcemanager:name=howdahFaults*,*");
      assertThat(ManagementFactory.getPlatformMBeanServer().queryNames(faults, null)).isEmpty();
    } finally {
      rm.stop();
      coordinator.close();
    }
  }
}
