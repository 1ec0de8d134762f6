package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.howdah.proto.Outcome;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sizing, learning, quotas and exclusions, on two real workers with room for 24 blocks in all. */
class SelfTuningTest {
  @AutoClose private static EmbeddedCluster cluster;
  private static FileSystem files;
  private static Readers readers;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster =
        EmbeddedCluster.start(
            folder,
            Clusters.STEADY.withWorkers(2).withYarn(false).withDramBytes(NumberedFile.roomFor(12)));
    files = cluster.fileSystem();
    readers = new Readers(cluster);
  }

  @Test
  void observingPredictsTheHitShareThatActiveThenGets() throws IOException {
    List<NumberedFile> inputs = new ArrayList<>();
    for (int number = 0; number < 10; number++) {
      inputs.add(new NumberedFile("/work/" + number, 1, 6).writeTo(files));
    }
    startAfresh("{mode: observe, ranking: window}");
    assertThat(hitShareOfSkewedWork(inputs)).isZero();
    JsonNode prediction = get("v1/sizing").get("sizes").get(2);
    assertThat(prediction.get("factor").asDouble()).isOne();

    startAfresh("{mode: active, ranking: window}");
    assertThat(hitShareOfSkewedWork(inputs))
        .isBetween(0.3, 0.9)
        .isCloseTo(prediction.get("hitShare").asDouble(), within(0.05));
  }

  @Test
  void scanLeavesAnotherTenantsBlocksWithinQuotaInPlace() throws IOException {
    NumberedFile table = new NumberedFile("/quota/table", 1, 8).writeTo(files);
    NumberedFile archive = new NumberedFile("/quota/archive", 1, 48).writeTo(files);
    startAfresh(
        """
        mode: active
        affinity: { rules: [{ name: scan, affinity: 1 }, { name: etl, affinity: 0.01 }] }
        quotas: [{ queue: root.etl, share: 0.5 }]
        """);
    readers.run("etl", "root.etl", table);
    readers.run("scan", "root.adhoc", archive);
    readers.run("scan", "root.adhoc", archive);

    assertThat(table.cachedHosts(files)).hasSize(8);
    assertThat(archive.cachedHosts(files)).as("it may use the rest of the room").hasSize(16);
  }

  @Test
  void exclusionGoesByTheRealPathAndEvictsWhatIsCached() throws IOException {
    NumberedFile region = new NumberedFile("/hbase/data/region", 1, 2).writeTo(files);
    NumberedFile table = new NumberedFile("/private/table", 1, 2).writeTo(files);
    startAfresh("mode: active");
    long inode = cluster.fileSystem().getClient().getFileInfo(region.name()).getFileId();
    try (var in = files.open(new org.apache.hadoop.fs.Path("/.reserved/.inodes/" + inode))) {
      assertThat(in.readAllBytes()).hasSize((int) region.bytes());
    }
    readers.read(files, region);
    readers.read(files, table);
    assertThat(region.cachedHosts(files)).isEmpty();
    await().atMost(Readers.TIMEOUT).until(() -> table.cachedHosts(files).size() == 2);

    cluster.rest().putPolicy("exclude: [{path: '/private/**'}]");
    await().atMost(Readers.TIMEOUT).until(() -> cluster.rest().status().usedBytes() == 0);
  }

  @Test
  void learnedAffinitySurvivesARestartOfTheNameNode() throws IOException {
    startAfresh("mode: active");
    for (int day = 1; day <= 3; day++) {
      NumberedFile input = new NumberedFile("/learning/" + day, 1, 4).writeTo(files);
      for (long containerMillis : new long[] {100_000, 40_000}) {
        readers.run("nightly-2026-12-0" + day, input);
        readers.finishLatest(Outcome.newBuilder().setContainerMillis(containerMillis));
      }
    }
    JsonNode before = nightly();
    assertThat(before.get("source").asText()).isEqualTo("learned");
    assertThat(before.get("affinity").asDouble()).isCloseTo(0.6, within(0.02));

    cluster.restartNameNode();
    cluster.awaitPlugins();
    JsonNode after = await().atMost(Readers.TIMEOUT).until(this::nightly, each -> each != null);
    for (String field : List.of("source", "affinity", "learnedLow", "learnedHigh", "timedRuns")) {
      assertThat(after.get(field)).as(field).isNotNull().isEqualTo(before.get(field));
    }
  }

  private JsonNode nightly() throws IOException {
    for (JsonNode application : get("v1/applications").get("applications")) {
      if (application.get("name").asText().equals("nightly-#")) {
        return application;
      }
    }
    return null;
  }

  private static double hitShareOfSkewedWork(List<NumberedFile> inputs) throws IOException {
    Random random = new Random(5);
    double hitBytes = 0;
    double readBytes = 0;
    for (int job = 0; job < 60; job++) {
      NumberedFile input = inputs.get((int) (inputs.size() * Math.pow(random.nextDouble(), 3)));
      hitBytes += readers.read(files, input);
      readBytes += (double) input.bytes();
    }
    return hitBytes / readBytes;
  }

  /** Empties the cache and its history, and returns once both agents report reads again. */
  private static void startAfresh(String policy) throws IOException {
    cluster.rest().putPolicy("mode: disabled");
    cluster.awaitPlugins();
    await().atMost(Readers.TIMEOUT).until(() -> cluster.rest().status().usedBytes() == 0);
    cluster.rest().putPolicy(policy);
    readers.awaitReports();
  }

  private static JsonNode get(String route) throws IOException {
    return new ObjectMapper().readTree(cluster.rest().send("GET", route, "").body());
  }
}
