package dev.howdah.it;

import static dev.howdah.it.FederatedCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.howdah.api.CacheStatus;
import dev.howdah.namenode.store.zookeeper.ZooKeeperStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Rules by path, holds and sizing, on highly available NameNodes and through their failovers. */
class RulesTest {
  private static final int POOL_BLOCKS_ON_A_WORKER = 20;

  private static FederatedCluster cluster;
  private static DistributedFileSystem files;
  private static AdminShell admin;

  @BeforeAll
  static void start(@TempDir java.nio.file.Path folder) throws IOException {
    cluster = new FederatedCluster(folder, 2 * NumberedFile.roomFor(POOL_BLOCKS_ON_A_WORKER));
    cluster.start();
    files = (DistributedFileSystem) FileSystem.newInstance(cluster.site());
    admin = new AdminShell(cluster.site());
  }

  @AfterAll
  static void stop() throws IOException {
    files.close();
    cluster.close();
  }

  @BeforeEach
  void empty() throws IOException {
    cluster.rest(cluster.active()).putPolicy("mode: disabled");
    files.delete(new Path("/w"), true);
    patiently().until(() -> cluster.status().usedBytes() == 0);
    admin.succeed("-setMode", "active");
  }

  @Test
  void treeIsKeptThroughNewFilesACompactionAnEvictionAndAFailover() throws IOException {
    write(
        "/w/dim_a/x/y/part-0",
        "/w/dim_b/part-0",
        "/w/fact/part-0",
        "/w/dim_a/.hive-staging_1/part-1");
    admin.succeed("-addRule", "/w/dim_*");
    awaitKept("/w/dim_a/x/y/part-0", "/w/dim_b/part-0");
    assertThat(admin.succeed("-evict", "/w", "-keepOut", "1h"))
        .contains("2 of 4 blocks cached", "kept by a rule");

    write("/w/dim_c/part-0");
    files.delete(new Path("/w/dim_a/x"), true);
    files.rename(new Path("/w/dim_a/.hive-staging_1/part-1"), new Path("/w/dim_a/compacted"));
    awaitKept("/w/dim_a/compacted", "/w/dim_b/part-0", "/w/dim_c/part-0");

    failOver();
    write("/w/dim_d/part-0");
    awaitKept("/w/dim_a/compacted", "/w/dim_b/part-0", "/w/dim_c/part-0", "/w/dim_d/part-0");
    assertThat(admin.succeed("-listRules"))
        .containsPattern("/w/dim_\\* +all +4 +4 of 4 blocks cached");

    admin.succeed("-removeRule", "/w/dim_*");
    awaitKept();
    assertThat(admin.run("-removeRule", "/w/dim_*").err())
        .contains("no rule has the pattern /w/dim_*");
  }

  @Test
  void newestPartitionsMoveOnInEachTable() throws IOException {
    write(
        "/w/hive/day=8/f",
        "/w/hive/day=9/c=de/f",
        "/w/hive/day=9/c=fr/f",
        "/w/hive/day=10/f",
        "/w/hive/day=__HIVE_DEFAULT_PARTITION__/f",
        "/w/ice/metadata/v1.metadata.json",
        "/w/ice/data/y=2025/m=11/f",
        "/w/ice/data/y=2025/m=12/f",
        "/w/ice/data/y=2026/m=1/f",
        "/w/flat/f");
    files.mkdirs(new Path("/w/hive/day=12"));
    admin.succeed("-addRule", "/w/*", "-newest", "2");
    awaitKept(
        "/w/hive/day=9/c=de/f",
        "/w/hive/day=9/c=fr/f",
        "/w/hive/day=10/f",
        "/w/ice/data/y=2025/m=12/f",
        "/w/ice/data/y=2026/m=1/f");

    write("/w/hive/day=11/f");
    awaitKept(
        "/w/hive/day=10/f",
        "/w/hive/day=11/f",
        "/w/ice/data/y=2025/m=12/f",
        "/w/ice/data/y=2026/m=1/f");

    admin.succeed("-addRule", "/w/flat", "-newest", "1");
    patiently()
        .untilAsserted(
            () ->
                assertThat(admin.succeed("-listRules"))
                    .contains("/w/flat: It matches no partition"));
  }

  @Test
  void fileIsCachedAsItIsWrittenAndItsFirstReadHits() throws IOException {
    write("/w/landing/old");
    files.setTimes(new Path("/w/landing/old"), 1, -1);
    admin.succeed("-addRule", "/w/landing", "-written", "1h");
    try (var out =
        files.create(
            new Path("/w/landing/open"), true, 4096, (short) 2, NumberedFile.BLOCK_BYTES)) {
      out.write(new byte[NumberedFile.BLOCK_BYTES + 1]);
      out.hflush();
      awaitKept("/w/landing/open");
    }
    NumberedFile fresh = new NumberedFile("/w/landing/day=1/fresh", 1, 2).writeTo(files);
    awaitKept("/w/landing/open", "/w/landing/open", fresh.name(), fresh.name());

    CacheStatus before = cluster.status();
    fresh.readAndCheck(files);
    patiently().until(() -> cluster.status().readBytes() == before.readBytes() + fresh.bytes());
    assertThat(cluster.status().hitBytes() - before.hitBytes()).isEqualTo(fresh.bytes());

    files.setTimes(fresh.path(), 1, -1); // As if its hour were over.
    files.delete(new Path("/w/landing/open"), false);
    awaitKept();
  }

  @Test
  void rulesThatWantTooMuchKeepTheNewestFilesAndSaySo() throws IOException {
    int blocks = (int) (cluster.status().capacityBytes() / NumberedFile.BLOCK_BYTES);
    new NumberedFile("/w/big/old", 1, blocks - 1).writeTo(files);
    files.setTimes(new Path("/w/big/old"), 1, -1);
    write("/w/big/a", "/w/big/b");
    // More than one hold of the lock lists.
    for (int i = 0; i < 1100; i++) {
      files.mkdirs(new Path("/w/big/a" + i));
    }
    admin.succeed("-addRule", "/w/big");

    awaitKept("/w/big/a", "/w/big/b");
    assertThat(admin.succeed("-listRules"))
        .contains("2 of " + (blocks + 1) + " blocks", "only its newest files");
    assertThat(admin.run("-doctor").out()).contains("rules by path want more than fits");
  }

  @Test
  void holdsAndKeepOutsOutliveAFailoverButNotASwitchOff() throws IOException {
    write("/w/t/day=1/f", "/w/t/day=2/f", "/w/t/day=3/f");
    admin.succeed("-warm", "/w/t", "-hold", "2h", "-wait");
    admin.succeed("-evict", "/w/t/day=2");
    admin.succeed("-evict", "/w/t/day=3", "-keepOut", "1h");
    write("/w/t/day=4/f");

    failOver();
    patiently()
        .untilAsserted(() -> assertThat(pathsWhere("warmed")).containsExactly("/w/t/day=1/f"));
    patiently()
        .untilAsserted(
            () ->
                assertThat(admin.json("-explain", "/w/t").findValuesAsText("reason"))
                    .containsExactly("cached", "not-read", "kept-out", "not-read"));
    assertThat(admin.succeed("-listRules")).containsPattern("/w/t +hold .* 1\\d\\d\\.\\d min");

    admin.succeed("-setMode", "disabled");
    admin.succeed("-setMode", "active");
    assertThat(admin.succeed("-listRules")).contains("No path is held");
    patiently()
        .untilAsserted(
            () ->
                assertThat(admin.json("-explain", "/w/t/day=3").findValuesAsText("reason"))
                    .containsExactly("not-read"));
  }

  @Test
  void keepOutThatEndedOnTheOtherNameNodeStaysEndedAfterAFailback() throws IOException {
    write("/w/t/f");
    admin.succeed("-evict", "/w/t", "-keepOut", "1h");
    failOver();
    // A standby may be a second behind with the policy.
    patiently().untilAsserted(() -> admin.succeed("-warm", "/w/t", "-hold", "1h", "-wait"));

    failOver();

    patiently().untilAsserted(() -> assertThat(pathsWhere("warmed")).containsExactly("/w/t/f"));
  }

  @Test
  void ruleMayLieUnderANameThatOnlyBeginsLikeASnapshots() throws IOException {
    write("/w/.snapshots/f");

    admin.succeed("-addRule", "/w/.snapshots");

    awaitKept("/w/.snapshots/f");
  }

  @Test
  void sizingOutlivesAFailover() throws IOException {
    NumberedFile file = new NumberedFile("/w/scanned", 1, 4).writeTo(files);
    admin.succeed("-warm", file.name(), "-wait");
    long before = admin.json("-sizing").get("readBytes").asLong();
    file.readAndCheck(files);
    String name = "sizing-" + cluster.nameNode(cluster.active()).getNamesystem().getBlockPoolId();
    String sum = "\"readBytes\":" + (double) (before + file.bytes());
    try (var store = new ZooKeeperStore(cluster.zooKeeper.quorum(), "both", cluster.site())) {
      patiently()
          .until(() -> store.read(name).filter(stored -> stored.text().contains(sum)).isPresent());
    }

    failOver();
    patiently()
        .untilAsserted(
            () ->
                assertThat(admin.json("-sizing").get("readBytes").asLong())
                    .isEqualTo(before + file.bytes()));
    assertThat(admin.succeed("-sizing")).contains("Measured:   100.0% hits", "too little data");
  }

  private static void failOver() throws IOException {
    cluster.failOver();
    cluster.awaitAgents(cluster.active());
  }

  private static void write(String... names) throws IOException {
    for (String name : names) {
      new NumberedFile(name, 1, 1).writeTo(files);
    }
  }

  /** A file is named once for each of its blocks. */
  private static void awaitKept(String... names) {
    patiently()
        .untilAsserted(() -> assertThat(pathsWhere("keptByRule")).containsExactlyInAnyOrder(names));
  }

  private static List<String> pathsWhere(String flagOfCopy) throws IOException {
    List<String> paths = new ArrayList<>();
    for (JsonNode block : admin.json("-explain", "/w", "-limit", "1000").get("blocks")) {
      if (block.get("cached").asBoolean() && block.findValuesAsText(flagOfCopy).contains("true")) {
        paths.add(block.get("path").asText());
      }
    }
    return paths;
  }
}
