package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.howdah.proto.Launches;
import dev.howdah.proto.Outcome;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.VersionInfo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The routes that explain, on one node with room for four blocks. */
class ExplainingTest {
  @AutoClose private static EmbeddedCluster cluster;
  private static FileSystem files;
  private static Readers readers;
  private static Caller admin;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster =
        EmbeddedCluster.start(
            folder,
            Clusters.STEADY
                .withWorkers(1)
                .withYarn(false)
                .withDramBytes(NumberedFile.roomFor(4))
                .withSiteKey("howdah.tier.dram.capacty", "1g"));
    files = cluster.fileSystem();
    readers = new Readers(cluster);
    admin = Caller.administrator(cluster);
  }

  @BeforeEach
  void empty() throws IOException {
    setMode("active");
    admin.send("POST", "v1/evict?path=/", "");
    await().atMost(Readers.TIMEOUT).until(() -> cluster.rest().status().usedBytes() == 0);
  }

  @Test
  void openApiNamesExactlyTheRoutesMethodsAndParameters() throws IOException {
    JsonObject paths = admin.openApi.paths();
    assertThat(wordsAfter("there are ", cluster.rest().send("GET", "v1/nothing", "").body()))
        .map(route -> "/" + route.replace("/ID", "/{id}"))
        .containsExactlyInAnyOrderElementsOf(paths.keySet());
    for (String path : paths.keySet()) {
      String route = path.substring(1).replace("{id}", "0");
      JsonObject operations = paths.getAsJsonObject(path);
      assertThat(wordsAfter("takes ", cluster.rest().send("DELETE", route, "").body()))
          .map(method -> method.toLowerCase(Locale.ROOT))
          .containsExactlyInAnyOrderElementsOf(operations.keySet());
      for (String method : operations.keySet()) {
        String refusal =
            cluster.rest().send(method.toUpperCase(Locale.ROOT), route + "?unknown", "").body();
        assertThat(wordsAfter("takes ", refusal))
            .as(path)
            .filteredOn(word -> !word.equals("none"))
            .containsExactlyInAnyOrderElementsOf(
                admin.openApi.queryParameters(operations.getAsJsonObject(method)));
      }
      if (operations.has("get")) {
        admin.send("GET", route, "");
      }
    }
  }

  @Test
  void explainFollowsAFileFromUnreadToCachedToKeptOut() throws IOException {
    NumberedFile file = new NumberedFile("/life/a <b> & \"c\"", 1, 3).writeTo(files);
    assertThat(admin.explain(file.name()).column("blocks", "reason"))
        .containsExactly("not-read", "not-read", "not-read");

    readers.run("grep 7", file);
    var cached = admin.explain("/life");
    assertThat(cached.number("cachedBytes")).isEqualTo((double) file.bytes());
    assertThat(cached.string("blocks.2.path")).isEqualTo(file.name());
    assertThat(cached.string("blocks.2.explanation"))
        .contains("in dram on worker1", "once", "by grep #");
    var second = admin.get("v1/explain?path=/life&offset=1&limit=1");
    assertThat(second.column("blocks", "index")).containsExactly("1");
    assertThat(second.number("nextOffset")).isEqualTo(2);

    admin.send("POST", "v1/evict?path=/life", "");
    assertThat(admin.explain("/life").string("blocks.0.reason")).isEqualTo("evicted");
    admin.send("POST", "v1/evict?path=/life&keepOut=1h", "");
    assertThat(admin.explain("/life").string("blocks.0.reason")).isEqualTo("kept-out");
  }

  @Test
  void explainNamesTheRuleThatExcludesAFile() throws IOException {
    var block = admin.explain(new NumberedFile("/hbase/table", 1, 1).writeTo(files).name());
    assertThat(block.string("blocks.0.excludedBy")).isEqualTo("/hbase");
    assertThat(block.string("blocks.0.remedy")).contains("exclude list");
  }

  @Test
  void noRouteShowsThePolicyToAnOrdinaryUser() throws IOException {
    NumberedFile file = new NumberedFile("/lobby/notice", 1, 1).writeTo(files);
    cluster
        .rest()
        .putPolicy(
            "{exclude: [{path: '**/lob?y'}, {user: merger}], quotas: [{queue: merger, share: 0.5}]}");
    String version = admin.get("v1/policy/history").string("versions.0.version");
    assertThat(admin.explain(file.name()).string("blocks.0.explanation")).contains("lob?y");

    Caller guest = new Caller(cluster, "guest");
    for (String path : admin.openApi.paths().keySet()) {
      if (admin.openApi.paths().getAsJsonObject(path).has("get")) {
        String route = path.substring(1).replace("{id}", version);
        var answer = guest.send("GET", route.replace("explain", "explain?path=/lobby"), "");
        assertThat(answer.text()).as(route).doesNotContain("lob?y", "merger");
        assertThat(answer.status() == 403).as(route).isEqualTo(route.startsWith("v1/policy"));
      }
    }
    assertThat(guest.explain(file.name()).string("blocks.0.reason")).isEqualTo("excluded");
  }

  @Test
  void whatOutranksABlockIsNamedOnlyToThoseWhoMayKnow() throws IOException {
    NumberedFile secret = new NumberedFile("/mixed/salaries", 1, 4).writeTo(files);
    NumberedFile open = new NumberedFile("/mixed/open", 1, 1).writeTo(files);
    new NumberedFile("/mixed/vault/inner", 1, 1).writeTo(files);
    files.setPermission(secret.path(), new FsPermission("600"));
    files.setPermission(new org.apache.hadoop.fs.Path("/mixed/vault"), new FsPermission("700"));
    readers.run("grep-payroll", secret);
    readers.run("grep-payroll", secret);
    readers.run("wordcount", open);
    String id = readers.finishLatest(Outcome.newBuilder().setRuntimeMillis(1000));

    var outranked = admin.explain(open.name());
    assertThat(outranked.string("blocks.0.reason")).isEqualTo("outranked");
    assertThat(outranked.number("blocks.0.goodness")).isCloseTo(0.1, within(1e-3));
    assertThat(outranked.number("blocks.0.outrankedBy.goodness")).isCloseTo(1.2, within(1e-3));
    assertThat(outranked.string("blocks.0.explanation")).contains(secret.name(), "wordcount");
    assertThat(admin.get("v1/applications/" + id).column("misses", "reason"))
        .containsExactly("outranked");
    var top = admin.get("v1/top");
    assertThat(
            top.column("paths", "hitBytes").get(top.column("paths", "path").indexOf(secret.name())))
        .isEqualTo("" + secret.bytes());
    assertThat(top.column("applications", "name"))
        .contains("grep-payroll")
        .doesNotContain("wordcount");

    Caller guest = new Caller(cluster, "guest");
    assertThat(guest.explain("/mixed").column("blocks", "path")).containsExactly(open.name());
    assertThat(guest.explain("/mixed").number("bytes")).isEqualTo((double) open.bytes());
    for (String route :
        List.of(
            "v1/explain?path=/mixed",
            "v1/top",
            "v1/applications",
            "v1/report",
            "v1/health",
            "v1/status",
            "metrics")) {
      assertThat(guest.get(route).text())
          .doesNotContain("salaries", "vault", "payroll", "wordcount", "alice");
    }
    for (String path : List.of(secret.name(), "/mixed/vault/inner", "/mixed/vault/absent")) {
      assertThat(guest.send("GET", "v1/explain?path=" + path, "").status()).isEqualTo(403);
    }
    assertThat(guest.send("GET", "v1/applications/" + id, "").status()).isEqualTo(404);
    Caller owner = new Caller(cluster, "alice");
    assertThat(owner.get("v1/applications/" + id).string("recurring.name")).isEqualTo("wordcount");
    assertThat(owner.get("v1/report").column("applications", "name")).contains("wordcount");
  }

  @Test
  void reportComparesModesAndEachRunIsExplainedAfterItEnds() throws IOException {
    NumberedFile file = new NumberedFile("/daily", 1, 2).writeTo(files);
    setMode("observe");
    String observed = run(file, Outcome.newBuilder().setRuntimeMillis(100_000));
    assertThat(admin.get("v1/applications/" + observed).string("remedy"))
        .contains("-setMode active");
    assertThat(admin.explain(file.name()).string("blocks.0.reason")).isEqualTo("not-active");
    setMode("active");
    run(file, Outcome.newBuilder().setRuntimeMillis(90_000));
    String warm =
        run(
            file,
            Outcome.newBuilder()
                .setRuntimeMillis(60_000)
                .setLaunches(
                    Launches.newBuilder().setCacheLocal(3).setRemote(1).setWaitedMillis(1500)));

    var run = admin.get("v1/applications/" + warm);
    assertThat(run.string("explanation"))
        .contains("100% came from the cache", "75% of its", "1.5 s");
    assertThat(run.at("remedy")).isNull();
    var report = admin.get("v1/report?limit=1");
    assertThat(report.string("applications.0.name")).isEqualTo("daily");
    assertThat(report.number("applications.0.active.runs")).isEqualTo(2);
    assertThat(report.number("applications.0.runtimeSavedShare")).isEqualTo(0.25);
    assertThat(report.number("applications.0.diskBytesSavedShare")).isEqualTo(0.5);
    assertThat(admin.get("v1/timeline").number("taskSecondsSaved")).isPositive();
  }

  @Test
  void healthFindsAMisspeltKeyAndADataNodeWithoutAnAgent() throws IOException {
    var health = admin.get("v1/health");
    assertThat(health.string("healthy")).isEqualTo("true");
    assertThat(health.string("lensInstalled")).isEqualTo("true");
    assertThat(health.string("agents.0.hadoopVersion")).isEqualTo(VersionInfo.getVersion());
    assertThat(health.string("agents.0.howdahVersion")).matches("\\d+\\.\\d+.*");
    assertThat(health.string("findings.0.message"))
        .contains("capacty", "did you mean howdah.tier.dram.capacity");
    assertThat(health.at("findings.0.hosts").toString()).contains("worker1");

    cluster.restartDataNode(0, Map.of("howdah.tier.dram.capacity", "lots"));
    try {
      await()
          .atMost(Readers.TIMEOUT)
          .untilAsserted(
              () ->
                  assertThat(admin.get("v1/health").at("dataNodesWithoutAgent").toString())
                      .contains("worker1"));
      assertThat(admin.get("v1/health").string("healthy")).isEqualTo("false");
    } finally {
      cluster.restartDataNode(0);
      cluster.awaitPlugins();
    }
  }

  private static String run(NumberedFile file, Outcome.Builder outcome) throws IOException {
    readers.run("daily", file);
    return readers.finishLatest(outcome);
  }

  private static void setMode(String mode) throws IOException {
    cluster
        .rest()
        .putPolicy(
            "{mode: "
                + mode
                + ", ranking: window, affinity: {rules: [{name: 'grep*', affinity: 0.6}, {name: wordcount, affinity: 0.1}]}}");
    cluster.awaitPlugins();
  }

  private static List<String> wordsAfter(String lead, String problem) {
    String detail = JsonParser.parseString(problem).getAsJsonObject().get("detail").getAsString();
    return List.of(detail.substring(detail.lastIndexOf(lead) + lead.length()).split(", ", -1));
  }
}
