package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.it.AdminShell.Outcome;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.tools.CacheAdmin;
import org.junit.jupiter.api.Test;

/** {@code -doctor}, finding the NameNode, and the stock verbs. */
abstract class AdminInstallCases extends AdminCases {
  AdminInstallCases(EmbeddedCluster cluster) {
    super(cluster);
  }

  @Test
  void activeNameNodeIsFoundBehindADeadOne() throws IOException {
    int deadPort = Ports.unused();
    Configuration site = cluster.configuration();
    site.set("fs.defaultFS", "hdfs://pair");
    site.set("dfs.nameservices", "pair");
    site.set("dfs.ha.namenodes.pair", "dead,live");
    site.set("dfs.namenode.rpc-address.pair.dead", "127.0.0.1:" + deadPort);
    site.set("dfs.namenode.http-address.pair.dead", "127.0.0.1:" + deadPort);
    site.set("dfs.namenode.rpc-address.pair.live", cluster.hdfsUri().getAuthority());
    site.set("dfs.namenode.http-address.pair.live", cluster.httpUri().getAuthority());

    assertThat(new AdminShell(site).succeed("-status")).contains("Agents:     2");

    assertThat(new AdminShell(site).succeed("-doctor"))
        .contains("WARNING: namenodes", ":" + deadPort);

    site.set("dfs.ha.namenodes.pair", "dead");
    Outcome doctor = new AdminShell(site).run("-doctor");
    assertThat(doctor.status()).isOne();
    assertThat(doctor.out()).contains("ERROR: namenodes", "dfs.namenode.plugins");
    assertThat(new AdminShell(site).run("-status").err()).contains("cannot reach", ":" + deadPort);
  }

  @Test
  void stockVerbsKeepTheirOutputAndStatus() throws Exception {
    admin.succeed("-addPool", "stock");
    for (String line :
        List.of(
            "-listPools -stats",
            "-addPool stock",
            "-addPool",
            "-removeDirective x",
            "-help addPool")) {
      String[] words = line.split(" ", -1);
      assertThat(admin.runOnStandardStreams(words))
          .isEqualTo(
              AdminShell.onStandardStreams(() -> new CacheAdmin(cluster.configuration()), words));
    }
  }

  @Test
  void doctorFindsABadKeyFolderAndCapacityAndThenNothing() throws IOException {
    Path notAFolder = Files.createFile(scratch.resolve("file"));
    cluster.restartDataNode(
        1,
        Map.of(
            "howdah.tier.dram.capacity",
            "200t",
            "howdah.tier.dram.capcity",
            "1g",
            "howdah.tier.dram.dirs",
            notAFolder.toString()));
    try {
      await()
          .atMost(TIMEOUT)
          .untilAsserted(
              () ->
                  assertThat(admin.run("-doctor").out())
                      .contains(
                          "ERROR: tiers",
                          "more than the memory that was free",
                          notAFolder.toString(),
                          "did you mean howdah.tier.dram.capacity?",
                          "  Hosts: worker2\n  Remedy: "));
      Outcome json = admin.run("-doctor", "-json");
      assertThat(json.status()).isOne();
      assertThat(AdminShell.parse(json.out()).at("/findings/0/severity").asText())
          .isEqualTo("error");
    } finally {
      cluster.restartDataNode(1);
    }
    await()
        .atMost(TIMEOUT)
        .untilAsserted(
            () ->
                assertThat(admin.succeed("-doctor"))
                    .contains("2, for 2 live DataNodes", "in ZooKeeper", "Found 0 errors"));
  }

  @Test
  void howdahCanBeSwitchedOffWhileZooKeeperIsDown() throws IOException {
    write("/freed", 1);
    admin.succeed("-warm", "/freed", "-wait");
    cluster.zooKeeper().stop();
    try {
      assertThat(admin.succeed("-setMode", "disabled"))
          .contains("now disabled", "only this NameNode knows");
      await().atMost(TIMEOUT).until(() -> cluster.rest().status().usedBytes() == 0);
      assertThat(admin.run("-doctor").out()).contains("ERROR: store");
    } finally {
      cluster.zooKeeper().start();
    }
    await().atMost(TIMEOUT).until(() -> !admin.run("-doctor").out().contains(": store"));
  }
}
