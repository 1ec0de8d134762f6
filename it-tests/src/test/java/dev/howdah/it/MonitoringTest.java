package dev.howdah.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Ports;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.hadoop.util.VersionInfo;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped alerts and dashboard, against a real Prometheus that scrapes a real NameNode. */
class MonitoringTest {
  private static final Path MONITORING = Project.ROOT.resolve("deploy/monitoring");
  private static final Pattern METRIC = Pattern.compile("howdah_\\w+");

  @TempDir Path folder;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private String prometheus;

  @BeforeAll
  static void requirePrograms() {
    Program.require("prometheus", "prometheus");
    Program.require("promtool", "prometheus");
  }

  @Test
  void eachAlertFiresWhenItShouldAndHasARunbook() throws Exception {
    try (Program promtool =
        new Program(
            folder,
            "promtool",
            "test",
            "rules",
            MONITORING.resolve("alerts-test.yaml").toString())) {
      promtool.awaitSuccess();
    }
    List<String> alerts = matches(Pattern.compile("(?<=- alert: )\\w+"), read("alerts.yaml"));
    assertThat(alerts)
        .isNotEmpty()
        .allSatisfy(
            alert -> {
              assertThat(read("alerts-test.yaml")).contains("alertname=\"" + alert + "\"");
              assertThat(manual()).contains("### " + alert);
            });
  }

  @Test
  void everyQueryReturnsData() throws Exception {
    try (EmbeddedCluster cluster =
            EmbeddedCluster.start(
                folder.resolve("cluster"),
                Clusters.STEADY
                    .withWorkers(1)
                    .withSiteKey("hadoop.prometheus.endpoint.enabled", "true"));
        Program unused = startPrometheus(cluster)) {
      NumberedFile file = new NumberedFile("/file", 1, 2).writeTo(cluster.fileSystem());
      await().atMost(Readers.TIMEOUT).ignoreExceptions().until(() -> query("up == 1").size() == 2);
      Readers readers = new Readers(cluster);
      await().atMost(Readers.TIMEOUT).until(() -> readers.read(cluster.fileSystem(), file) > 0);

      List<String> queries = new ArrayList<>(matches(METRIC, read("alerts.yaml")));
      for (JsonElement panel :
          JsonParser.parseString(read("dashboard.json"))
              .getAsJsonObject()
              .getAsJsonArray("panels")) {
        for (JsonElement target : panel.getAsJsonObject().getAsJsonArray("targets")) {
          queries.add(
              target
                  .getAsJsonObject()
                  .get("expr")
                  .getAsString()
                  .replace("$job", "howdah")
                  .replace("$nodes", "datanodes")
                  .replace("$__rate_interval", "5m"));
        }
      }
      for (String query : queries) {
        await()
            .atMost(Readers.TIMEOUT)
            .pollDelay(Duration.ZERO)
            .untilAsserted(
                () -> {
                  readers.read(cluster.fileSystem(), file); // A share needs reads between scrapes.
                  assertThat(query(query).toString())
                      .as(query)
                      .contains("value")
                      .doesNotContain("NaN");
                });
      }
      await().atMost(Readers.TIMEOUT).untilAsserted(() -> assertThat(query("ALERTS")).isEmpty());

      assertThat(
              Caller.administrator(cluster).get("v1/health").string("schedulers.0.hadoopVersion"))
          .isEqualTo(VersionInfo.getVersion());
    }
  }

  /** The daemons share one JVM, and so the NameNode's /prom also has the DataNode's meters. */
  private Program startPrometheus(EmbeddedCluster cluster) throws IOException {
    Files.copy(MONITORING.resolve("alerts.yaml"), folder.resolve("alerts.yaml"));
    Files.writeString(
        folder.resolve("prometheus.yaml"),
        read("prometheus.yaml")
            .replace("30s", "1s")
            .replaceAll("targets: .*", "targets: ['" + cluster.httpUri().getAuthority() + "']"));
    prometheus = "127.0.0.1:" + Ports.unused();
    return new Program(
        folder,
        "prometheus",
        "--config.file=prometheus.yaml",
        "--storage.tsdb.path=series",
        "--web.listen-address=" + prometheus);
  }

  private List<JsonElement> query(String expression) {
    URI uri =
        URI.create(
            "http://" + prometheus + "/api/v1/query?query=" + URLEncoder.encode(expression, UTF_8));
    HttpResponse<String> reply =
        http.sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
            .join();
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return JsonParser.parseString(reply.body())
        .getAsJsonObject()
        .getAsJsonObject("data")
        .getAsJsonArray("result")
        .asList();
  }

  private static List<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(result -> result.group()).distinct().toList();
  }

  private static String read(String name) throws IOException {
    return Files.readString(MONITORING.resolve(name));
  }

  private static String manual() throws IOException {
    return Files.readString(Project.ROOT.resolve("docs/monitoring.md"));
  }
}
