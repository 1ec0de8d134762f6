package dev.howdah.hooks;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.DataInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.LongStream;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.rm.preemption.NoopAMPreemptionPolicy;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.exceptions.ApplicationMasterNotRegisteredException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class MapReduceHookTest {
  private static final String SHARE = "howdah:v1:share";
  private static final String HOST = "howdah:v1:host:";
  private static final List<String> HOSTS = List.of("a1", "a2", "a3", "b1", "b2", "c1");

  @TempDir Path folder;
  private TestMaster master;

  @BeforeEach
  void configure() throws Exception {
    master = new TestMaster(folder);
  }

  @AfterEach
  void stop() throws Exception {
    master.close();
    await().until(() -> !watcherLives());
  }

  @Test
  void firstAskCarriesHintsAndLaterCallsOnlyChanges() throws Exception {
    master.map("a1 a2", "a1");
    master.map("a1 a2", "a2");
    master.map("a1 a2", "a2");
    master.map("a1 a2", "");
    master.start();
    master.heartbeat("a1");
    assertThat(master.lastHints())
        .containsOnly(entry(SHARE, 750), entry(HOST + "a1", 1), entry(HOST + "a2", 2));
    assertThat(master.lastAsks)
        .filteredOn(ask -> ask.getAllocationRequestId() != 0x486f77646168L)
        .map(ResourceRequest::getResourceName)
        .containsExactlyInAnyOrder("a1", "a2", "/a", "*");
    master.heartbeat();
    assertThat(master.lastHints()).containsOnly(entry(SHARE, 667), entry(HOST + "a1", 0));
    master.heartbeat();
    assertThat(master.lastAsks).isEmpty();
    assertThat(master.hdfs.callingThreads).containsOnly("howdah-cached-hosts");
  }

  @Test
  void containerWithACachedMapChoosesBeforeOneWithout() throws Exception {
    master.map("a1 a2 a3", "a1");
    master.map("a1 a2 a3", "a2");
    master.start();
    assertThat(master.heartbeat("a3", "a1")).isEqualTo(Map.of(0, "a1", 1, "a3"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a3", "a4"}) // With a replica, and only in the rack.
  void otherContainersTakeUncachedMapsAndThenTheLongestBacklog(String host) throws Exception {
    master.map("a1 a2 a3", "a1");
    master.map("a1 a2 a3", "a2");
    master.map("a1 a2 a3", "a2");
    master.map("a1 a2 a3", "");
    master.start();
    assertThat(master.heartbeat(host)).containsOnlyKeys(3);
    assertThat(master.heartbeat(host)).containsOnlyKeys(1);
  }

  @Test
  void backlogDoesNotCountMapsPlacedByTheSameResponse() throws Exception {
    List.of("a1", "a1", "a1", "a2", "a2").forEach(host -> master.map("a1 a2 a3", host));
    master.start();
    assertThat(master.heartbeat("a3", "a1", "a1")).isEqualTo(Map.of(0, "a1", 1, "a1", 3, "a3"));
  }

  @Test
  void cachedHostNeedNotBeAmongTheSplitsLocations() throws Exception {
    master.map("a1", "");
    master.map("a1", "b1");
    master.start();
    assertThat(master.heartbeat("b1")).containsOnlyKeys(1);
  }

  @Test
  void retryOfAFailedMapIsNeitherHintedNorPaired() throws Exception {
    master.map("a1 a2", "a1");
    master.map("a1 a2", "a2");
    master.start();
    master.heartbeat("a1");
    master.retry(0);
    master.grant("a2", 5);
    assertThat(master.heartbeat("a2")).isEqualTo(Map.of(0, "a2", 1, "a2"));
    assertThat(master.lastHints()).containsOnly(entry(HOST + "a1", 0));
  }

  @Test
  void allHintsAreSentAgainAfterTheResourceManagerRestarts() throws Exception {
    master.map("a1", "a1");
    master.start();
    master.heartbeat();
    master.nextFailure = new ApplicationMasterNotRegisteredException("restarted");
    master.heartbeat();
    master.heartbeat();
    assertThat(master.lastHints()).containsOnly(entry(SHARE, 1000), entry(HOST + "a1", 1));
    assertThat(master.heartbeat("a1")).containsOnlyKeys(0);
  }

  @Test
  void restartedMasterLooksUpAndHintsOnlyTheMapsThatAreLeft() throws Exception {
    List.of("a1", "a1", "a2").forEach(host -> master.map("a1 a2", host));
    master.recovered.addAll(List.of(0, 1));
    master.start();
    assertThat(master.heartbeat("a2")).containsOnlyKeys(2);
    assertThat(master.lastHints()).containsOnly(entry(SHARE, 1000), entry(HOST + "a2", 1));
    assertThat(master.hdfs.callingThreads).hasSize(1);
  }

  @Test
  void frozenNameNodeDoesNotHoldTheJob() throws Exception {
    master.hdfs.answering = new CountDownLatch(1);
    master.map("a1", "");
    master.map("a1", "a1");
    master.start();
    assertThat(master.heartbeat("a1")).containsOnlyKeys(0);
    master.hdfs.answering.countDown();
    await()
        .until(() -> master.heartbeat().isEmpty() && master.lastHints().containsKey(HOST + "a1"));
  }

  @Test
  void errorInALookupLeavesTheJobAsStock() throws Exception {
    master.hdfs.fault = new NoSuchMethodError("a bug");
    assertRunsAsStock();
  }

  @ParameterizedTest
  @CsvSource({
    "mapreduce.howdah.enabled,false",
    "mapreduce.howdah.namenode-calls,lots",
    "mapreduce.howdah.namenode-calls,0",
    "mapreduce.job.split.metainfo.maxsize,1" // Makes the splits unreadable.
  })
  void settingLeavesTheJobAsStock(String key, String value) throws Exception {
    master.conf.set(key, value);
    assertRunsAsStock();
  }

  @Test
  void inputOutsideHdfsIsNeverLookedUp() throws Exception {
    master.map("a1", "a1");
    master.splits.set(
        0, new FileSplit(new org.apache.hadoop.fs.Path("file:///part-0"), 0, 100, new String[0]));
    master.start();
    master.heartbeat();
    assertThat(master.lastHints()).isEmpty();
    await().until(() -> !watcherLives());
  }

  @Test
  void sitesOwnPreemptionPolicyStillDecides() throws Exception {
    master.conf.set("mapreduce.howdah.preemption.policy", PreemptsOnceStarted.class.getName());
    master.map("a1", "a1");
    master.start();
    master.heartbeat();
    assertThat(master.hook.isPreempted(TestMaster.attempt(0, 0))).isTrue();
    assertThat(master.lastHints()).isNotEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"no.such.Policy", "java.lang.String", "dev.howdah.hooks.MapReduceHook"})
  void unusablePreemptionPolicyGivesHadoopsDefault(String name) throws Exception {
    master.conf.set("mapreduce.howdah.preemption.policy", name);
    master.start();
    assertThat(master.hook.isPreempted(TestMaster.attempt(0, 0))).isFalse();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void withNothingCachedPairingIsStock(long seed) throws Exception {
    Map<Integer, String> hooked = runColdJob(seed);
    master.close();
    master = new TestMaster(folder);
    master.conf.set(MRJobConfig.MR_AM_PREEMPTION_POLICY, NoopAMPreemptionPolicy.class.getName());
    assertThat(hooked).hasSize(30).isEqualTo(runColdJob(seed));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyMapRunsOnceAndNoContainerMissesAMapCachedOnItsNode(long seed) throws Exception {
    Random random = new Random(seed);
    Map<Integer, String> pending = new TreeMap<>();
    for (int task = 0; task < 60; task++) {
      List<String> replicas = random.ints(0, 5).distinct().limit(2).mapToObj(HOSTS::get).toList();
      pending.put(task, random.nextInt(4) == 0 ? "" : replicas.get(0));
      master.map(String.join(" ", replicas), pending.get(task));
    }
    master.start();
    while (!pending.isEmpty()) {
      String[] hosts = someHosts(random, Math.min(pending.size(), 1 + random.nextInt(6)));
      List<String> caches = new ArrayList<>(pending.values());
      long possible = List.of(hosts).stream().filter(caches::remove).count();
      Map<Integer, String> placed = master.heartbeat(hosts);
      assertThat(placed).hasSize(hosts.length);
      assertThat(pending).containsKeys(placed.keySet().toArray(Integer[]::new));
      assertThat(placed.keySet())
          .filteredOn(task -> placed.get(task).equals(pending.get(task)))
          .hasSize((int) possible);
      pending.keySet().removeAll(placed.keySet());
    }
  }

  @Test
  void loadsOnJava8() throws Exception {
    master.start();
    try (var in = new DataInputStream(getClass().getResourceAsStream("MapReduceHook.class"))) {
      assertThat(in.readLong() & 0xffff).as("class file version").isEqualTo(52);
    }
  }

  static LongStream seeds() {
    return LongStream.range(0, 5);
  }

  private void assertRunsAsStock() throws Exception {
    master.map("a1", "");
    master.map("a1", "a1");
    master.start();
    assertThat(master.heartbeat("a1")).containsOnlyKeys(0);
    assertThat(master.lastHints()).isEmpty();
  }

  private Map<Integer, String> runColdJob(long seed) throws Exception {
    Random random = new Random(seed);
    for (int task = 0; task < 30; task++) {
      master.map(HOSTS.get(random.nextInt(5)), "");
    }
    master.start();
    Map<Integer, String> placed = new TreeMap<>();
    for (int call = 0; call < 6; call++) {
      placed.putAll(master.heartbeat(someHosts(random, 5)));
    }
    return placed;
  }

  private static String[] someHosts(Random random, int count) {
    return random.ints(count, 0, HOSTS.size()).mapToObj(HOSTS::get).toArray(String[]::new);
  }

  private static boolean watcherLives() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("howdah-cached-hosts"));
  }

  static final class PreemptsOnceStarted extends NoopAMPreemptionPolicy {
    private boolean started;

    @Override
    public void init(AppContext context) {
      started = true;
    }

    @Override
    public boolean isPreempted(TaskAttemptId attempt) {
      return started;
    }
  }
}
