package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.api.CacheStatus;
import dev.howdah.base.host.LinuxHost;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.WorkerSocketFactory;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three workers with addresses of their own and the default DRAM tier, each with a replica of every
 * block. Their volumes are only said to seek.
 */
@EnabledOnOs(OS.LINUX)
class RemoteHitTest {
  private static final int WORKERS = 3;

  @AutoClose private static EmbeddedCluster cluster;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster =
        EmbeddedCluster.start(
            folder,
            WorkerSocketFactory.applyTo(ClusterOptions.DEFAULT)
                .withWorkers(WORKERS)
                .withYarn(false)
                .withSiteKey("howdah.tier.dram.capacity", "auto")
                .withSiteKey("howdah.volumes.seek", "always"));
    await()
        .atMost(Readers.TIMEOUT)
        .until(() -> status().nodes().stream().allMatch(node -> node.seekingVolumes() == 1));
  }

  @Test
  void everyWorkerHitsTheOneCopyAndEarnsNoOther() throws IOException {
    NumberedFile file = cached(new NumberedFile("/table/part-0", 1, 8));
    CacheStatus before = status();
    for (int worker = 0; worker < WORKERS; worker++) {
      try (FileSystem task =
          FileSystem.newInstance(
              cluster.hdfsUri(), WorkerSocketFactory.onWorker(cluster.configuration(), worker))) {
        for (int pass = 0; pass < 5; pass++) {
          file.readAndCheck(task);
        }
      }
    }
    long bytes = 5 * WORKERS * file.bytes();
    await().atMost(Readers.TIMEOUT).until(() -> status().readBytes() >= before.readBytes() + bytes);
    assertThat(status().missBytes()).isEqualTo(before.missBytes());
    assertThat(file.cachedHosts(cluster.fileSystem())).hasSize(file.blocks());
  }

  @Test
  void webHdfsRedirectsToTheCopyOfTheBlockAtItsOffsetUnlessThatHostIsExcluded() throws IOException {
    NumberedFile file = cached(new NumberedFile("/web/a b+c/part-0", 1, 12));
    List<String> holders = file.cachedHosts(cluster.fileSystem());
    String open = "/webhdfs/v1/web/a%20b%2Bc/part-0?user.name=any&op=open&offset=";
    List<String> targets = new ArrayList<>();
    for (long offset = 7; offset < file.bytes(); offset += NumberedFile.BLOCK_BYTES) {
      targets.add(redirectOf(open + offset).getHost());
    }
    assertThat(targets).isEqualTo(holders);
    assertThat(redirectOf(open + "0&excludedatanodes=" + addressOf(holders.get(0))).getHost())
        .isNotEqualTo(holders.get(0));

    URI web = URI.create("webhdfs://" + cluster.httpUri().getAuthority());
    try (FileSystem client = FileSystem.newInstance(web, cluster.configuration())) {
      file.readAndCheck(client);
      new NumberedFile("/web/empty", 1, 0).writeTo(client).readAndCheck(client);
    }
    assertThat(cluster.rest().send("GET", "metrics", "").body())
        .doesNotContainPattern("howdah_faults_total\\{.*} [1-9]");
  }

  @Test
  void capacityIsMostOfTheAvailableMemory() throws IOException {
    long availableBytes = LinuxHost.local().availableBytes();
    assertThat(status().nodes())
        .allSatisfy(
            node ->
                assertThat(node.tiers().get(0).capacityBytes())
                    .isBetween(availableBytes / 2, availableBytes));
  }

  private static String addressOf(String host) {
    return cluster
        .dataNode(cluster.hosts().indexOf(host))
        .getXferAddress()
        .getAddress()
        .getHostAddress();
  }

  private static URI redirectOf(String request) throws IOException {
    HttpURLConnection call =
        (HttpURLConnection) cluster.httpUri().resolve(request).toURL().openConnection();
    call.setInstanceFollowRedirects(false);
    assertThat(call.getResponseCode()).isEqualTo(307);
    return URI.create(call.getHeaderField("Location"));
  }

  private static NumberedFile cached(NumberedFile file) throws IOException {
    file.writeTo(cluster.fileSystem());
    await()
        .atMost(Readers.TIMEOUT)
        .untilAsserted(
            () -> {
              cluster.rest().send("POST", "v1/warm?path=/" + file.name().split("/", -1)[1], "");
              assertThat(file.cachedHosts(cluster.fileSystem())).hasSize(file.blocks());
            });
    return file;
  }

  private static CacheStatus status() throws IOException {
    return cluster.rest().status();
  }
}
