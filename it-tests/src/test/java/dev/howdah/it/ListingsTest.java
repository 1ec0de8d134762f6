package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.base.config.CoordinatorAddresses;
import dev.howdah.link.Conversation;
import dev.howdah.link.Dialer;
import dev.howdah.proto.Load;
import dev.howdah.proto.SchedulerCommand;
import dev.howdah.proto.SchedulerMessage;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.server.blockmanagement.DatanodeManager;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.net.StandardSocketFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What each caller is shown of the cache, by a real NameNode with three replicas of each block. The
 * ResourceManager's report of load is scripted.
 */
class ListingsTest {
  private static final String USER = System.getProperty("user.name");
  private static final String SPARK = "SPARK_CLIENT_application_1700000000000_0001";

  @AutoClose private static EmbeddedCluster cluster;
  private static NumberedFile file;

  @AutoClose("shutdownNow")
  private final ScheduledExecutorService linkThread = Executors.newSingleThreadScheduledExecutor();

  private Dialer<?, ?> scheduler;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster =
        EmbeddedCluster.start(
            folder,
            Clusters.STEADY
                .withWorkers(3)
                .withYarn(false)
                .withSiteKey("dfs.namenode.ip-proxy-users", USER)
                .withSiteKey("hadoop.proxyuser." + USER + ".hosts", "*")
                .withSiteKey("hadoop.proxyuser." + USER + ".users", USER));
    file = new NumberedFile("/warehouse/sales/part-0", 1, 3).writeTo(cluster.fileSystem());
    await()
        .atMost(Readers.TIMEOUT)
        .untilAsserted(
            () -> {
              assertThat(listAs("")).containsExactly(3, 3, 3);
              cluster.rest().send("POST", "v1/warm?path=/warehouse", "");
              assertThat(file.cachedHosts(cluster.fileSystem())).hasSize(3);
            });
  }

  @AfterEach
  void reset() throws IOException {
    cluster.rest().putPolicy("{}");
    if (scheduler != null) {
      scheduler.close();
      await().atMost(Readers.TIMEOUT).until(() -> cluster.rest().status().schedulers() == 0);
    }
    CallerContext.setCurrent(null);
  }

  @Test
  void byDefaultOnlySparkAndTezAreNarrowedAndOnlyWhileTheLoadIsReported() throws IOException {
    assertThat(listAs(SPARK)).containsExactly(3, 3, 3);
    reportAnIdleCluster();
    assertThat(listAs(SPARK)).containsExactly(1, 1, 1);
    assertThat(listAs("tez_appmaster_appattempt_1700000000000_0002_000001"))
        .containsExactly(1, 1, 1);
    assertThat(listAs("mr_appmaster_appattempt_1700000000000_0003_000001")).containsOnly(3);
    assertThat(listAs("")).containsOnly(3);
  }

  @Test
  void narrowedCallerIsGivenTheCachedHostsAndStillOpensEveryReplica() throws IOException {
    reportAnIdleCluster();
    callAs(SPARK);
    List<String> hosts = new ArrayList<>();
    for (BlockLocation block : listing()) {
      hosts.addAll(List.of(block.getHosts()));
    }
    assertThat(hosts).isEqualTo(file.cachedHosts(cluster.fileSystem()));
    for (BlockLocation block :
        cluster.fileSystem().getFileBlockLocations(file.path(), 0, file.bytes())) {
      assertThat(block.getHosts()).hasSize(3);
    }
  }

  @Test
  void plannersCallsForSplitsAreNarrowedAndNoReadersCallIs() throws IOException {
    reportAnIdleCluster();
    long block = NumberedFile.BLOCK_BYTES;
    callAs(SPARK + "1");
    assertThat(hostsOfRange(block + 100, 1000)).as("as a pread may ask").containsExactly(3);
    assertThat(hostsOfRange(0, block)).as("as an open may ask").containsExactly(3);
    // As Iceberg asks for a Parquet file's row groups.
    await()
        .atMost(Readers.TIMEOUT)
        .untilAsserted(
            () -> {
              assertThat(hostsOfRange(4, block - 4)).containsExactly(1);
              assertThat(hostsOfRange(block + 100, 1000)).containsExactly(1);
            });
    assertThat(hostsOfRange(0, 100 * block)).containsExactly(3, 3, 3);
    assertThat(hostsOfRange(4, 100 * block + 1)).as("as with an expired token").containsOnly(3);
    assertThat(hostsOfRange(4, 2 * block)).as("the same with a small prefetch").containsOnly(3);
    callAs("SPARK_TASK_application_1700000000000_0001_JId_0");
    assertThat(hostsOfRange(4, block - 4)).containsExactly(3);
    callAs("");
    assertThat(hostsOfRange(4, block - 4)).containsExactly(3);
  }

  private static List<Integer> hostsOfRange(long offset, long bytes) throws IOException {
    return cluster
        .fileSystem()
        .getClient()
        .getLocatedBlocks(file.name(), offset, bytes)
        .getLocatedBlocks()
        .stream()
        .map(block -> block.getLocations().length)
        .toList();
  }

  @Test
  void policyChoosesByUserAndPath() throws IOException {
    cluster.rest().putPolicy("steering: {listings: [{user: '" + USER + "', path: /warehouse}]}");
    assertThat(listAs("")).containsOnly(1);
    assertThat(listAs("howdah_hook_job_1700000000000_0003")).containsOnly(3);
    cluster.rest().putPolicy("{}");
    reportAnIdleCluster();
    cluster.rest().putPolicy("steering: {listings: [{path: /logs}, {user: somebody-else}]}");
    assertThat(listAs(SPARK)).containsOnly(3);
    cluster.rest().putPolicy("exclude: [{user: '" + USER + "'}]");
    assertThat(listAs(SPARK)).containsOnly(3);
  }

  @Test
  void impalaSeesNoCachedHostAndStillFindsTheCopyFirst() throws Exception {
    List<String> cached = file.cachedHosts(cluster.fileSystem());
    try (FileSystem impala = clientOf("impala")) {
      assertThat(file.cachedHosts(impala)).isEmpty();
      assertThat(impala.listFiles(file.path().getParent(), true).next().getBlockLocations())
          .allSatisfy(block -> assertThat(block.getCachedHosts()).isEmpty());
      assertThat(List.of(impala.getFileBlockLocations(file.path(), 0, file.bytes())))
          .map(block -> block.getHosts()[0])
          .isEqualTo(cached);
    }
  }

  @Test
  void clientThatListsTheCachePoolsAsImpalasCatalogDoesSeesNoCachedHost() throws Exception {
    try (DistributedFileSystem catalog = (DistributedFileSystem) clientOf("sql")) {
      assertThat(file.cachedHosts(catalog)).hasSize(3);
      assertThat(catalog.listCachePools().hasNext()).isFalse();
      assertThat(file.cachedHosts(catalog)).isEmpty();
    }
    assertThat(file.cachedHosts(cluster.fileSystem())).hasSize(3);
  }

  @Test
  void slowDataNodeStaysLastAndIsNoTasksOnlyHost() throws IOException {
    reportAnIdleCluster();
    DatanodeInfo holder = firstBlock(cluster.fileSystem()).getCachedLocations()[0];
    DatanodeManager nodes =
        cluster.nameNode().getNamesystem().getBlockManager().getDatanodeManager();
    nodes.addSlowPeers(holder.getDatanodeUuid());
    try {
      assertThat(firstBlock(cluster.fileSystem()).getLocations()[0]).isEqualTo(holder);
      nodes.setAvoidSlowDataNodesForReadEnabled(true);
      assertThat(firstBlock(cluster.fileSystem()).getLocations()[2]).isEqualTo(holder);
      assertThat(firstBlock(cluster.fileSystem()).getCachedLocations()).isEmpty();
      assertThat(listAs(SPARK)).startsWith(3);
    } finally {
      nodes.setAvoidSlowDataNodesForReadEnabled(false);
      DatanodeManager.getSlowNodesUuidSet().clear();
    }
  }

  @Test
  void behindARouterTheReadersAreItsClientsAndACrowdOfThemGetsTheStockReply(@TempDir Path directory)
      throws Exception {
    List<DistributedFileSystem> clients = new ArrayList<>();
    try (var router = new EmbeddedRouter(cluster.configuration(), cluster.hdfsUri(), directory)) {
      Configuration site = router.clientSite();
      site.set("hadoop.rpc.socket.factory.class.default", NewHostEachTime.class.getName());
      while (clients.size() < 20) {
        clients.add((DistributedFileSystem) FileSystem.newInstance(router.uri(), site, USER));
      }
      for (int open = 0; open < file.blocks() * clients.size(); open++) {
        assertThat(firstBlock(clients.get(0)).getCachedLocations()).hasSize(1);
      }
      await()
          .atMost(Readers.TIMEOUT)
          .until(
              () -> {
                for (DistributedFileSystem client : clients) {
                  firstBlock(client);
                }
                return firstBlock(clients.get(0)).getCachedLocations().length == 0;
              });
    } finally {
      for (FileSystem client : clients) {
        client.close();
      }
      await()
          .atMost(Readers.TIMEOUT)
          .until(() -> file.cachedHosts(cluster.fileSystem()).size() == 3);
    }
  }

  /** Makes each connection from another loopback address. */
  public static final class NewHostEachTime extends StandardSocketFactory {
    private static final AtomicInteger HOSTS = new AtomicInteger();

    @Override
    public Socket createSocket() throws IOException {
      Socket socket = super.createSocket();
      socket.bind(new InetSocketAddress("127.0.1." + HOSTS.incrementAndGet(), 0));
      return socket;
    }
  }

  private static LocatedBlock firstBlock(DistributedFileSystem client) throws IOException {
    return client.getClient().getLocatedBlocks(file.name(), 0).get(0);
  }

  private static FileSystem clientOf(String user) throws IOException, InterruptedException {
    return FileSystem.newInstance(cluster.hdfsUri(), cluster.configuration(), user);
  }

  private void reportAnIdleCluster() {
    Load load = Load.newBuilder().addAllOpenHosts(cluster.hosts()).build();
    scheduler =
        Dialer.forScheduler(
            CoordinatorAddresses.all(cluster.configuration()).get(0),
            cluster.configuration(),
            linkThread,
            peer -> {
              peer.send(SchedulerMessage.newBuilder().setLoad(load).build());
              return new Conversation<>() {
                @Override
                public void onMessage(SchedulerCommand command) {}

                @Override
                public void onClosed() {}
              };
            });
    await().atMost(Readers.TIMEOUT).until(() -> listAs("SPARK_probe").contains(1));
  }

  /** How many hosts each block has. */
  private static List<Integer> listAs(String context) throws IOException {
    callAs(context);
    List<Integer> counts = new ArrayList<>();
    for (BlockLocation block : listing()) {
      counts.add(block.getHosts().length);
    }
    return counts;
  }

  private static void callAs(String context) {
    CallerContext.setCurrent(new CallerContext.Builder(context).build());
  }

  private static BlockLocation[] listing() throws IOException {
    return cluster
        .fileSystem()
        .listLocatedStatus(file.path().getParent())
        .next()
        .getBlockLocations();
  }
}
