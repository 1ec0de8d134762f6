package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.base.config.CoordinatorAddresses;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Relay;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Three workers, a cached file, and something that goes wrong. */
class OutageTest {
  private static final int WORKERS = 3;
  private static final int BLOCKS = 12;

  private static EmbeddedCluster cluster;
  private static FileSystem files;
  private static Readers readers;
  private static Relay relay;

  private NumberedFile file;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster = EmbeddedCluster.start(folder, Clusters.STEADY.withWorkers(WORKERS).withYarn(false));
    cluster.rest().putPolicy("maxCopies: 1"); // The tests count one copy for each block.
    files = cluster.fileSystem();
    readers = new Readers(cluster);
    relay =
        new Relay(
            InetAddress.getLoopbackAddress(),
            CoordinatorAddresses.all(cluster.configuration()).get(0).getPort());
    for (int worker = 0; worker < WORKERS; worker++) {
      cluster.restartDataNode(worker, Map.of("howdah.coordinator.port", "" + relay.port()));
    }
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
    relay.close();
  }

  @BeforeEach
  void cacheAFile(TestInfo test) throws IOException {
    cluster.awaitPlugins();
    String name = "/" + test.getTestMethod().orElseThrow().getName() + "/file";
    file = new NumberedFile(name, 1, BLOCKS).writeTo(files);
    awaitAllHits();
  }

  @Test
  void listingsAndOpensShowTheOneCachedHostFirst() throws IOException {
    BlockLocation[] listed =
        files.listLocatedStatus(file.path().getParent()).next().getBlockLocations();
    BlockLocation[] opened = files.getFileBlockLocations(file.path(), 0, file.bytes());
    for (BlockLocation[] blocks : List.of(listed, opened)) {
      assertThat(blocks).hasSize(BLOCKS);
      for (BlockLocation block : blocks) {
        assertThat(block.getHosts()).hasSize(WORKERS);
        assertThat(block.getCachedHosts()).containsExactly(block.getHosts()[0]);
      }
    }
  }

  @Test
  void lostReportsOfEvictionsCostOnlyMissesAndTheViewMends() throws IOException {
    relay.swallow();
    for (Path copy : copies()) {
      Files.delete(copy);
    }
    file.readAndCheck(files);
    assertThat(file.cachedHosts(files)).as("the coordinator's stale view").hasSize(BLOCKS);

    relay.mend();
    await().atMost(Readers.TIMEOUT).until(() -> file.cachedHosts(files).isEmpty());
    cluster.awaitPlugins();
    awaitAllHits();
    assertThat(cluster.nameNode().getNamesystem().getCorruptReplicaBlocks()).isZero();
  }

  @Test
  void overwrittenFileIsNeverServedAndItsRoomReturns() throws IOException {
    int copiesBefore = copies().size();
    file = new NumberedFile(file.name(), 2, BLOCKS).writeTo(files);
    awaitAllHits();
    files.delete(file.path(), false);
    await().atMost(Readers.TIMEOUT).until(() -> copies().size() == copiesBefore - BLOCKS);
  }

  @Test
  void readsGoOnWithNoCoordinatorAndANewOneFindsTheCopies() throws IOException {
    try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      cluster.restartNameNode(Map.of("howdah.coordinator.port", "" + taken.getLocalPort()));
      var reply = cluster.rest().send("GET", "v1/status", "");
      assertThat(reply.statusCode()).isEqualTo(503);
      assertThat(reply.body()).contains("cannot listen", "howdah.coordinator.port");
      file.readAndCheck(files);
      new NumberedFile("/meanwhile", 1, 2).writeTo(files).readAndCheck(files);
    } finally {
      cluster.restartNameNode();
    }
    cluster.awaitPlugins();
    assertThat(file.cachedHosts(files)).hasSize(BLOCKS);
    assertThat(readers.read(files, file)).isGreaterThanOrEqualTo(file.bytes());
  }

  @Test
  void cachingGoesOnWithoutZooKeeper() throws IOException {
    cluster.zooKeeper().stop();
    try {
      var refused = cluster.rest().send("PUT", "v1/policy", "mode: observe");
      assertThat(refused.statusCode()).isEqualTo(503);
      assertThat(refused.body()).contains("ZooKeeper");
      file = new NumberedFile("/without-zookeeper", 1, BLOCKS).writeTo(files);
      awaitAllHits();
    } finally {
      cluster.zooKeeper().start();
    }
  }

  private void awaitAllHits() {
    await().atMost(Readers.TIMEOUT).until(() -> readers.read(files, file) >= file.bytes());
    await().atMost(Readers.TIMEOUT).until(() -> file.cachedHosts(files).size() == BLOCKS);
  }

  private static List<Path> copies() throws IOException {
    try (Stream<Path> all = Files.walk(cluster.tierFolders().get(0).getParent().getParent())) {
      return all.filter(path -> path.toString().endsWith(".copy")).toList();
    }
  }
}
