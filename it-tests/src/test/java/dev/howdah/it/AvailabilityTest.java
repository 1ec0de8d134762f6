package dev.howdah.it;

import static dev.howdah.it.FederatedCluster.BY_HAND;
import static dev.howdah.it.FederatedCluster.patiently;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.howdah.api.CacheStatus;
import dev.howdah.it.FederatedCluster.Master;
import dev.howdah.proto.Application;
import dev.howdah.proto.Outcome;
import dev.howdah.sandbox.AgentMeters;
import dev.howdah.sandbox.RestClient;
import dev.howdah.sandbox.hadoop.HostedCoordinator;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.viewfs.ConfigUtil;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.io.retry.FailoverProxyProvider.ProxyInfo;
import org.apache.hadoop.io.retry.RetryInvocationHandler;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Failovers, an observer and federation. The ResourceManager's messages are emulated. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AvailabilityTest {
  private static final int BLOCKS = 20;
  private static final int POOL_BLOCKS_ON_A_WORKER = 60;
  private static final String TASK_KEY = "mapreduce.task.attempt.id";
  private static final AtomicInteger APPLICATIONS = new AtomicInteger();

  private static FederatedCluster cluster;
  private static DistributedFileSystem files;
  private static AdminShell admin;
  private static NumberedFile cached;

  @BeforeAll
  static void start(@TempDir java.nio.file.Path folder) throws IOException {
    cluster = new FederatedCluster(folder, 2 * NumberedFile.roomFor(POOL_BLOCKS_ON_A_WORKER));
    cluster.start();
    files = (DistributedFileSystem) FileSystem.newInstance(cluster.site());
    admin = new AdminShell(cluster.site());
    cached = new NumberedFile("/cached/file", 1, BLOCKS).writeTo(files);
    cache(files, cached);
  }

  @AfterAll
  static void stop() throws IOException {
    files.close();
    cluster.close();
  }

  @Test
  void twoFailoversAndARestartOfBothKeepPolicyPinsAffinitiesAndCopies() throws Exception {
    admin.succeed("-setAffinity", "report-*", "0.7");
    NumberedFile pinned = new NumberedFile("/pinned", 1, 1).writeTo(files);
    String pinnedBlock =
        files.getClient().getLocatedBlocks(pinned.name(), 0).get(0).getBlock().getBlockName();
    files.addCachePool(new CachePoolInfo("pins"));
    files.addCacheDirective(
        new CacheDirectiveInfo.Builder().setPool("pins").setPath(pinned.path()).build());
    patiently().until(() -> sum(CacheStatus.Tier::pinnedBytes) >= pinned.bytes());
    learn("nightly");
    String west = cluster.uriOfWest().toString();
    assertThat(new AdminShell(cluster.site()).succeed("-fs", west, "-listAffinities"))
        .doesNotContain("nightly");
    String history = cluster.rest(cluster.active()).send("GET", "v1/policy/history", "").body();
    assertThat(history).contains("affinity");
    String policy = admin.succeed("-getPolicy");

    for (String event : List.of("a failover", "a second failover", "a restart of both")) {
      NumberedFile fresh = new NumberedFile("/after " + event, 1, 1).writeTo(files);
      patiently().until(() -> cluster.status().fillsUnderWay() == 0);
      List<String> hosts = cached.cachedHosts(files);

      Set<java.nio.file.Path> copies = cluster.copies();
      long copiedBytes = cluster.status().usedBytes();
      if (event.contains("restart")) {
        cluster.stop(cluster.standby());
        cluster.stop(cluster.active());
        cluster.start(Master.ONE);
        cluster.start(Master.TWO);
        cluster.promoteStandby();
      } else {
        cluster.failOver();
      }
      long activeNanos = System.nanoTime();
      cache(files, fresh);
      Duration untilAdmission = Duration.ofNanos(System.nanoTime() - activeNanos);

      cluster.awaitAgents(cluster.active());
      Set<java.nio.file.Path> lost = new HashSet<>(copies);
      lost.removeAll(cluster.copies());
      System.out.printf(
          "After %s, %d of %d equal copies (%d bytes) are gone, and a new one took %d ms%n",
          event, lost.size(), copies.size(), copiedBytes, untilAdmission.toMillis());
      assertThat((double) lost.size()).as(event).isLessThanOrEqualTo(0.05 * copies.size());
      // A NameNode that has had no cache report yet may choose another DataNode for a pin.
      assertThat(lost)
          .as(event)
          .allMatch(copy -> copy.getFileName().toString().startsWith(pinnedBlock + "_"));
      assertThat(cached.cachedHosts(files)).as(event).isEqualTo(hosts);
      patiently().until(() -> sum(CacheStatus.Tier::pinnedBytes) >= pinned.bytes());
      assertThat(files.listCacheDirectives(null).next().getInfo().getPath().getName())
          .isEqualTo("pinned");
      assertThat(admin.succeed("-getPolicy")).as(event).isEqualTo(policy);
      assertThat(cluster.rest(cluster.active()).send("GET", "v1/policy/history", "").body())
          .isEqualTo(history);
      patiently().until(() -> hasLearned("nightly"));
      assertThat(cluster.rest(cluster.standby()).send("GET", "v1/status", "").statusCode())
          .isEqualTo(503);
      String port = ":" + cluster.nameNode(cluster.active()).getHttpAddress().getPort() + "/";
      patiently()
          .until(
              () ->
                  cluster
                      .rest(cluster.standby())
                      .send("GET", "v1/status", "")
                      .headers()
                      .firstValue("Location")
                      .orElse("")
                      .contains(port));
    }
  }

  @Test
  @Order(Integer.MAX_VALUE) // A NameNode that was fenced cannot start again in the same JVM.
  void deposedNameNodeThatStillThinksItIsActiveEvictsNothing() throws Exception {
    Master deposed = cluster.active();
    List<String> hosts = cached.cachedHosts(files);
    cluster.promoteStandby();
    cluster.awaitAgents(cluster.active());

    long ignored = AgentMeters.ignoredCommands();
    HttpResponse<String> reply = cluster.rest(deposed).send("POST", "v1/evict?path=/cached", "");
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    patiently().until(() -> AgentMeters.ignoredCommands() > ignored);
    long hitBytes = cluster.status().hitBytes();
    try (FileSystem client =
        FileSystem.newInstance(
            DFSUtilClient.getNNUri(cluster.nameNode(cluster.active()).getNameNodeAddress()),
            cluster.site())) {
      cached.readAndCheck(client);
      patiently().until(() -> cluster.status().hitBytes() >= hitBytes + cached.bytes());
      assertThat(cached.cachedHosts(client)).isEqualTo(hosts);
    }
  }

  @Test
  void observerShowsTheCacheAndPassesOpensOnThroughAFailover() throws Exception {
    NameNode observer = cluster.nameNode(Master.THREE);
    observer.getRpcServer().transitionToObserver(BY_HAND);
    try (DistributedFileSystem client = cluster.observerClient()) {
      for (int term = 0; term < 2; term++) {
        patiently()
            .untilAsserted(
                () ->
                    assertThat(cached.cachedHosts(client))
                        .hasSize(BLOCKS)
                        .isEqualTo(cached.cachedHosts(files)));
        for (BlockLocation block :
            client.listLocatedStatus(cached.path().getParent()).next().getBlockLocations()) {
          assertThat(block.getCachedHosts()).containsExactly(block.getHosts()[0]);
        }

        assertThat(lastServerOf(client)).endsWith(":" + observer.getNameNodeAddress().getPort());

        // Only the open names the application, and only the observer sees the open.
        NumberedFile table = new NumberedFile("/observed/" + term, 1, 2).writeTo(client);
        String application = "application_" + announce(cluster.active(), "query");
        CallerContext.setCurrent(new CallerContext.Builder("SPARK_TASK_" + application).build());
        try {
          patiently()
              .pollInSameThread()
              .until(
                  () -> {
                    table.readAndCheck(client);
                    JsonNode run = admin.json("-explainApp", application);
                    return run.get("hitBytes").asLong() > 0;
                  });
        } finally {
          CallerContext.setCurrent(null);
        }
        patiently().until(() -> table.cachedHosts(client).size() == 2);
        assertThat(lastServerOf(client)).endsWith(":" + observer.getNameNodeAddress().getPort());
        admin.succeed("-evict", table.name());
        patiently().until(() -> table.cachedHosts(client).isEmpty());
        cluster.failOver();
        cluster.awaitAgents(cluster.active());
      }
      assertThatWithNoActiveNameNodeRepliesAreStock();
    } finally {
      observer.getRpcServer().transitionToStandby(BY_HAND);
    }
  }

  @Test
  void nameServicesShareThePolicyAndDivideTheTiers() throws Exception {
    AdminShell westAdmin = new AdminShell(cluster.site());
    FileSystem.setDefaultUri(westAdmin.site(), cluster.uriOfWest());
    long shareBytes = FederatedCluster.WORKERS * NumberedFile.roomFor(POOL_BLOCKS_ON_A_WORKER);
    assertThat(admin.json("-status").get("capacityBytes").asLong()).isEqualTo(shareBytes);
    assertThat(westAdmin.json("-status").get("capacityBytes").asLong()).isEqualTo(shareBytes);

    westAdmin.succeed("-setAffinity", "from-the-west", "0.9");
    patiently().until(() -> admin.succeed("-getPolicy").contains("from-the-west"));

    List<String> hosts = cached.cachedHosts(files);
    try (FileSystem west = FileSystem.newInstance(cluster.uriOfWest(), cluster.site())) {
      // Block ids start from the same number in every pool.
      NumberedFile same = new NumberedFile(cached.name(), 2, BLOCKS).writeTo(west);
      admin.succeed("-warm", west.makeQualified(same.path()).toString());
      patiently().until(() -> same.cachedHosts(west).size() == BLOCKS);
      same.readAndCheck(west);
      cached.readAndCheck(files);

      NumberedFile flood = new NumberedFile("/flood", 1, 3 * POOL_BLOCKS_ON_A_WORKER).writeTo(west);
      flood.readAndCheck(west);
      RestClient rest = cluster.rest(Master.WEST);
      patiently()
          .until(
              () ->
                  rest.status().usedBytes() > 0.6 * shareBytes
                      && rest.status().fillsUnderWay() == 0);
      assertThat(rest.status().usedBytes()).isLessThanOrEqualTo(shareBytes);
      westAdmin.succeed("-evict", "/");
      patiently().until(() -> rest.status().usedBytes() == 0);
    }
    assertThat(cached.cachedHosts(files)).isEqualTo(hosts);
  }

  @Test
  void verbsFindTheNameServiceOfAPathThroughViewFsAndOthersNeedFs() throws Exception {
    AdminShell mounted = new AdminShell(cluster.site());
    FileSystem.setDefaultUri(mounted.site(), "viewfs://all/");
    ConfigUtil.addLink(mounted.site(), "all", "/east", URI.create("hdfs://east/cached"));
    ConfigUtil.addLink(mounted.site(), "all", "/west", cluster.uriOfWest().resolve("/mounted"));
    try (FileSystem west = FileSystem.newInstance(cluster.uriOfWest(), cluster.site())) {
      NumberedFile file = new NumberedFile("/mounted/file", 1, 2).writeTo(west);
      mounted.succeed("-warm", "/west/file");
      patiently().until(() -> file.cachedHosts(west).size() == 2);
      assertThat(mounted.json("-warm", "/east", "-dryRun").get("cachedBlocks").asInt())
          .isEqualTo(BLOCKS);

      assertThat(mounted.run("-status").err()).contains("name one with -fs");
      String uri = cluster.uriOfWest().toString();
      patiently().until(() -> mounted.json("-fs", uri, "-status").get("copies").asInt() == 2);

      FileSystem.setDefaultUri(mounted.site(), "viewfs://all/");
      mounted.succeed("-evict", "/west");
      patiently().until(() -> cluster.rest(Master.WEST).status().usedBytes() == 0);
    }
  }

  @Test
  void limitsAndQuotasApplyToEachNameServicesPart() throws Exception {
    int limitBlocks = 48;
    int partBlocks = FederatedCluster.WORKERS * limitBlocks;
    RestClient rest = cluster.rest(Master.WEST);
    String before = cluster.rest(cluster.active()).policy();
    rest.putPolicy(
        """
        maxCopies: 1
        limits: [{tier: dram, capacity: %d}]
        quotas: [{name: frugal, share: 0.25}]
        """
            .formatted(NumberedFile.roomFor(limitBlocks)));
    Configuration task = cluster.site();
    task.set(TASK_KEY, "attempt_" + announce(Master.WEST, "frugal") + "_m_000000_0");
    try (FileSystem west = FileSystem.newInstance(cluster.uriOfWest(), cluster.site());
        FileSystem frugal = FileSystem.newInstance(cluster.uriOfWest(), task)) {
      long partBytes = FederatedCluster.WORKERS * NumberedFile.roomFor(limitBlocks);
      patiently().until(() -> cluster.status().capacityBytes() == partBytes);
      patiently().until(() -> rest.status().capacityBytes() == partBytes);

      NumberedFile others = new NumberedFile("/others", 1, 3 * limitBlocks).writeTo(west);
      patiently()
          .until(
              () -> {
                others.readAndCheck(west);
                return others.cachedHosts(west).size() >= partBlocks - 2;
              });
      NumberedFile own = new NumberedFile("/frugal", 1, partBlocks * 2 / 3).writeTo(west);
      patiently()
          .until(
              () -> {
                own.readAndCheck(frugal);
                return own.cachedHosts(west).size() >= partBlocks / 5;
              });
      long readBytes = rest.status().readBytes();
      own.readAndCheck(frugal);
      patiently()
          .until(
              rest::status,
              now -> now.readBytes() >= readBytes + own.bytes() && now.fillsUnderWay() == 0);
      assertThat(own.cachedHosts(west)).hasSizeLessThan(partBlocks / 3);
    } finally {
      admin.succeed("-evict", cluster.uriOfWest() + "/");
      rest.putPolicy(before);
    }
    patiently().until(() -> rest.status().usedBytes() == 0);
    patiently().until(() -> cluster.status().capacityBytes() == rest.status().capacityBytes());
  }

  @Test
  void readsWritesAndHitsGoOnWhileTheCoordinatorAndZooKeeperAreFrozen() throws Exception {
    List<String> hosts = cached.cachedHosts(files);
    long hitBytes = cluster.status().hitBytes();
    cluster.zooKeeperRelay.swallow();
    try {
      try (var unused = new HostedCoordinator(cluster.nameNode(cluster.active())).freeze()) {
        cached.readAndCheck(files);
        new NumberedFile("/while-frozen", 1, 2).writeTo(files).readAndCheck(files);
        assertThat(cached.cachedHosts(files)).isEqualTo(hosts);
      }
      patiently().until(() -> cluster.status().hitBytes() >= hitBytes + cached.bytes());
      cluster.failOver();
      cache(files, new NumberedFile("/without-zookeeper", 1, 2).writeTo(files));
    } finally {
      cluster.zooKeeperRelay.mend();
    }
    patiently().until(() -> admin.run("-setAffinity", "thawed", "0.5").status() == 0);
    cluster.awaitAgents(cluster.active());
  }

  private static void assertThatWithNoActiveNameNodeRepliesAreStock() throws IOException {
    try (DistributedFileSystem client = cluster.observerClient()) {
      patiently().until(() -> cached.cachedHosts(client).size() == BLOCKS);
      cluster.nameNode(cluster.active()).getRpcServer().transitionToStandby(BY_HAND);
      try {
        patiently().until(() -> cached.cachedHosts(client).isEmpty());
        patiently()
            .until(
                () -> {
                  cached.readAndCheck(client);
                  return cluster
                      .rest(Master.THREE)
                      .send("GET", "metrics", "")
                      .body()
                      .matches("(?s).*\\nhowdah_lens_sightings_dropped_total [1-9].*");
                });
      } finally {
        cluster.promoteStandby();
        cluster.awaitAgents(cluster.active());
      }
    }
  }

  /** Reads the file until every block of it has a copy. */
  private static void cache(FileSystem client, NumberedFile file) {
    patiently()
        .until(
            () -> {
              file.readAndCheck(client);
              return file.cachedHosts(client).size() >= file.blocks();
            });
  }

  /** Runs an application until its affinity is learned, and stored. */
  private static void learn(String name) throws Exception {
    for (int day = 1; day <= 3; day++) {
      NumberedFile input = new NumberedFile("/" + name + day, 1, 2).writeTo(files);
      run(name, input, 100_000);
      patiently().until(() -> input.cachedHosts(files).size() >= input.blocks());
      run(name, input, 40_000);
    }
    assertThat(hasLearned(name)).isTrue();
    String znode =
        "/howdah/both/applications-"
            + cluster.nameNode(cluster.active()).getNamesystem().getBlockPoolId();
    try (ZooKeeper store = new ZooKeeper(cluster.zooKeeper.quorum(), 30_000, event -> {})) {
      patiently()
          .until(
              () ->
                  store.exists(znode, false) != null
                      && new String(store.getData(znode, false, null), UTF_8)
                          .contains("\"warm\":{\"runs\":3"));
    }
  }

  /**
   * The reads are real, and the time is made up, so that no load can keep it from being learned.
   */
  private static void run(String name, NumberedFile input, long containerMillis) throws Exception {
    String digits = announce(cluster.active(), name);
    Configuration site = cluster.site();
    site.set(TASK_KEY, "attempt_" + digits + "_m_000000_0");
    try (FileSystem task = FileSystem.newInstance(site)) {
      input.readAndCheck(task);
    }
    patiently()
        .until(
            () -> {
              JsonNode run = admin.json("-explainApp", "application_" + digits);
              return run.get("hitBytes").asLong() + run.get("missBytes").asLong() >= input.bytes();
            });
    Readers.tell(
        cluster.coordinatorAddress(cluster.active()),
        site,
        cluster.rest(cluster.active()),
        Application.newBuilder()
            .setId("application_" + digits)
            .setOutcome(Outcome.newBuilder().setContainerMillis(containerMillis))
            .build());
  }

  private static boolean hasLearned(String name) throws IOException {
    for (JsonNode application : admin.json("-listAffinities").get("applications")) {
      if (application.get("name").asText().equals(name)) {
        return application.get("source").asText().equals("learned");
      }
    }
    return false;
  }

  /** Tells a coordinator of a new application, and returns the digits of its id. */
  private static String announce(Master master, String name) throws IOException {
    String digits = "1700000000000_%04d".formatted(APPLICATIONS.incrementAndGet());
    Readers.tell(
        cluster.coordinatorAddress(master),
        cluster.site(),
        cluster.rest(master),
        Application.newBuilder()
            .setId("application_" + digits)
            .setName(name)
            .setUser("alice")
            .setQueue("root.default")
            .build());
    return digits;
  }

  private static long sum(ToLongFunction<CacheStatus.Tier> bytes) throws IOException {
    return cluster.status().nodes().stream()
        .flatMap(node -> node.tiers().stream())
        .mapToLong(bytes)
        .sum();
  }

  /** Such a client falls back on the active NameNode without a word. */
  private static String lastServerOf(DistributedFileSystem client)
      throws ReflectiveOperationException {
    var calls =
        (RetryInvocationHandler<?>) Proxy.getInvocationHandler(client.getClient().getNamenode());
    return ((ProxyInfo<?>) MethodUtils.invokeMethod(calls.getProxyProvider(), true, "getLastProxy"))
        .proxyInfo;
  }
}
