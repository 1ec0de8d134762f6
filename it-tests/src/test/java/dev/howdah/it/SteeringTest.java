package dev.howdah.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonParser;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.log4j.SimpleLayout;
import org.apache.log4j.WriterAppender;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The routes that change things: the policy's history, and the switches. */
class SteeringTest {
  private static final StringWriter AUDIT = new StringWriter();

  @AutoClose private static EmbeddedCluster cluster;
  private static Caller admin;
  private static NumberedFile file;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    org.apache.log4j.Logger.getLogger("dev.howdah.audit")
        .addAppender(new WriterAppender(new SimpleLayout(), AUDIT));
    cluster = EmbeddedCluster.start(folder, Clusters.STEADY.withWorkers(2).withYarn(false));
    admin = Caller.administrator(cluster);
    file = new NumberedFile("/file\n\u001b[2J\u009b", 1, 4).writeTo(cluster.fileSystem());
  }

  @BeforeEach
  void reset() throws IOException {
    await()
        .atMost(Readers.TIMEOUT)
        .until(
            () ->
                admin.send("PUT", "v1/policy", "{mode: active, disabledNodes: []}").status()
                    == 200);
    cluster.awaitPlugins();
    AUDIT.getBuffer().setLength(0);
  }

  @Test
  void changeIsPreviewedAppliedListedAndReverted() {
    String before = admin.get("v1/policy").text();
    String edit = "{scheduling: {maxWait: 5s}, quotas: [{user: bob, share: 0.5}]}";
    var preview = admin.send("PUT", "v1/policy?dryRun=true&diff=true", edit);
    assertThat(preview.at("changes"))
        .isEqualTo(
            JsonParser.parseString(
                "[{field: quotas, to: {user: bob, share: 0.5}}, {field: 'scheduling.maxWait', from: '3s', to: '5s'}]"));
    assertThat(admin.get("v1/policy").text()).isEqualTo(before);
    assertThat(AUDIT.toString()).isEmpty();

    admin.send("PUT", "v1/policy", edit);
    var history = admin.get("v1/policy/history?limit=2");
    assertThat(history.string("versions.1.version")).isEqualTo(preview.string("baseVersion"));
    assertThat(history.at("versions.0.changedFields").toString())
        .isEqualTo("[\"quotas\",\"scheduling.maxWait\"]");
    assertThat(AUDIT.toString())
        .contains(
            "cmd=setPolicy version=" + history.string("versions.0.version"),
            "user=\"" + history.string("versions.0.changedBy"));

    admin.send(
        "PUT", "v1/policy", admin.get("v1/policy/history/" + preview.string("baseVersion")).text());
    assertThat(admin.get("v1/policy").text()).isEqualTo(before);
    assertThat(admin.send("GET", "v1/policy/history/99999", "").status()).isEqualTo(404);
  }

  @Test
  void nobodyElseChangesAnythingAndEachAttemptIsAudited() throws IOException {
    Caller guest = new Caller(cluster, "guest");
    for (String route : List.of("v1/mode?mode=disabled", "v1/warm?path=/", "v1/evict?path=/")) {
      assertThat(guest.send("POST", route, "").status()).isEqualTo(403);
    }
    assertThat(AUDIT.toString().lines())
        .hasSize(3)
        .allMatch(line -> line.contains("cmd=refused") && line.contains("guest"));
    assertThat(cluster.rest().status().mode()).isEqualTo("active");
  }

  @Test
  void pathStaysOneLineOfTextInTheAuditLog() {
    warm();
    assertThat(AUDIT.toString().lines())
        .singleElement()
        .asString()
        .contains("cmd=warm path=\"/file\\n\\u001b[2J\\u009b\"");
  }

  @Test
  void evictRightAfterAChangeOfRankingFindsTheCopies() {
    warm();
    admin.send("PUT", "v1/policy", "ranking: window");
    admin.send("POST", "v1/evict?path=/", "");
    awaitEmpty(0);
    awaitEmpty(1);
  }

  @Test
  void oneNodeIsSwitchedOffAndOn() throws IOException {
    warm();
    assertThat(admin.send("POST", "v1/mode?mode=disabled&node=wroker1", "").string("detail"))
        .contains("did you mean worker1?");
    assertThat(admin.send("POST", "v1/mode?mode=disabled&node=WORKER1", "").string("stored"))
        .isEqualTo("true");
    awaitEmpty(0);
    assertThat(admin.get("v1/policy").string("disabledNodes.0")).isEqualTo("worker1");
    assertThat(admin.get("v1/status?offset=1").number("nodes.0.tiers.0.copies")).isPositive();
    warm();
    assertThat(file.cachedHosts(cluster.fileSystem())).containsOnly("worker2");

    admin.send("POST", "v1/mode?mode=active&node=worker1", "");
    admin.send("POST", "v1/evict?path=/", "");
    warm();
    assertThat(file.cachedHosts(cluster.fileSystem())).contains("worker1");
  }

  @Test
  void switchOffWithoutZooKeeperFreesTheMemoryOutlivesARestartAndIsStoredLater()
      throws IOException {
    warm();
    cluster.zooKeeper().stop();
    try {
      assertThat(admin.send("POST", "v1/mode?mode=disabled&node=worker2", "").string("stored"))
          .isEqualTo("false");
      awaitEmpty(1);
      assertThat(admin.send("POST", "v1/mode?mode=disabled", "").string("mode"))
          .isEqualTo("disabled");
      awaitEmpty(0);
      assertThat(admin.send("POST", "v1/mode?mode=active", "").status()).isEqualTo(503);

      cluster.restartNameNode();
      cluster.awaitPlugins();
      assertThat(cluster.rest().status().mode()).isEqualTo("disabled");
      var health = admin.get("v1/health");
      assertThat(health.string("store.problem")).contains("ZooKeeper");
      assertThat(health.column("store.unstoredSwitchOffs", "by")).hasSize(2);
      file.readAndCheck(cluster.fileSystem());
    } finally {
      cluster.zooKeeper().start();
    }

    await()
        .atMost(Readers.TIMEOUT)
        .until(() -> admin.get("v1/health").column("store.unstoredSwitchOffs", "by").isEmpty());
    var history = admin.get("v1/policy/history");
    assertThat(history.string("versions.1.changedFields.0")).isEqualTo("disabledNodes");
    assertThat(
            admin.get("v1/policy/history/" + history.string("versions.0.version")).string("mode"))
        .isEqualTo("disabled");
    assertThat(AUDIT.toString()).contains("stored=false", "cmd=storeSwitchOff");
  }

  private static void warm() {
    String route = "v1/warm?path=" + URLEncoder.encode(file.name(), UTF_8);
    admin.send("POST", route, "");
    await()
        .atMost(Readers.TIMEOUT)
        .until(
            () ->
                admin.send("POST", route + "&dryRun", "").number("cachedBlocks") == file.blocks());
  }

  private static void awaitEmpty(int worker) {
    await()
        .atMost(Readers.TIMEOUT)
        .ignoreExceptions()
        .untilAsserted(
            () -> {
              try (Stream<Path> all = Files.walk(cluster.tierFolders().get(worker))) {
                assertThat(all.filter(path -> path.toString().endsWith(".copy"))).isEmpty();
              }
            });
  }
}
