package dev.howdah.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.cacheadmin.HowdahCacheAdmin;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.RestClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** REST and {@code cacheadmin}, as an operator uses them. */
class OperatorTest {
  @AutoClose private static EmbeddedCluster cluster;
  private static RestClient rest;

  private record Outcome(int status, String out, String err) {}

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster = EmbeddedCluster.start(folder, Clusters.STEADY.withWorkers(1).withYarn(false));
    rest = cluster.rest();
  }

  @BeforeEach
  void reset() throws IOException {
    rest.putPolicy("{mode: active, window: 45m}");
  }

  @Test
  void badPolicyGets400NamingTheFieldAndTheOldOneStays() throws IOException {
    String before = rest.policy();
    var reply = rest.send("PUT", "v1/policy", "mode: disabled\naffinity:\n  default: 7\n");
    assertThat(reply.statusCode()).isEqualTo(400);
    assertThat(reply.headers().firstValue("Content-Type").orElseThrow())
        .startsWith("application/problem+json");
    assertThat(reply.body()).contains("\"field\": \"affinity.default\"", "\"line\": 3", "0 to 1");
    assertThat(rest.policy()).isEqualTo(before);
    assertThat(rest.status().mode()).isEqualTo("active");
  }

  @Test
  void bodyThatCurlLabelsAsAFormIsStillThePolicy() throws IOException {
    String form = "application/x-www-form-urlencoded";
    var reply = rest.send("PUT", "v1/policy", "window: 5 min", "Content-Type", form);
    assertThat(reply.body()).contains("\"window\": \"5m\"", "\"mode\": \"active\"");
  }

  @Test
  void staleETagAndDryRunsChangeNothing() throws IOException {
    String tag = rest.send("GET", "v1/policy", "").headers().firstValue("ETag").orElseThrow();
    assertThat(rest.send("PUT", "v1/policy", "window: 1h", "If-Match", tag).statusCode())
        .isEqualTo(200);

    assertThat(rest.send("PUT", "v1/policy", "window: 2h", "If-Match", tag).statusCode())
        .isEqualTo(412);
    assertThat(rest.send("PUT", "v1/policy?dryRun=true", "window: 3h").body()).contains("3h");
    assertThat(rest.send("PUT", "v1/policy?dryrun=true", "window: 4h").statusCode()).isEqualTo(400);
    assertThat(rest.policy()).contains("\"window\": \"1h\"");
  }

  @Test
  void onlyAnAdministratorChangesThePolicy() throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(cluster.httpUri().resolve("/howdah/v1/policy?user.name=guest"))
            .PUT(HttpRequest.BodyPublishers.ofString("mode: disabled"))
            .build();
    var reply = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).isEqualTo(403);
    assertThat(rest.status().mode()).isEqualTo("active");
  }

  @Test
  void wrongRouteOrMethodSaysWhatThereIs() throws IOException {
    assertThat(rest.send("GET", "v1/polcy", "").body()).contains("404", "v1/policy");
    assertThat(rest.send("DELETE", "v1/policy", "").headers().firstValue("Allow"))
        .contains("GET, PUT");
  }

  @Test
  void policySurvivesARestartOfTheNameNode() throws IOException {
    String before = rest.policy();
    cluster.restartNameNode();
    cluster.awaitPlugins();
    assertThat(rest.policy()).isEqualTo(before).contains("45m");
  }

  @Test
  void statusAndMetricsShowHits() throws IOException {
    cluster.awaitPlugins();
    NumberedFile file = new NumberedFile("/file", 1, 4).writeTo(cluster.fileSystem());
    Readers readers = new Readers(cluster);
    await().atMost(Readers.TIMEOUT).until(() -> readers.read(cluster.fileSystem(), file) > 0);

    Outcome status = cacheAdmin("-status");
    assertThat(status.out())
        .contains("Mode:       active")
        .containsPattern("worker1 +dram +256.0 MiB");
    assertThat(cacheAdmin("-status", "-json").out()).contains("\"copies\": 4");
    assertThat(rest.send("GET", "metrics", "").body())
        .contains("howdah_coordinator_offers_total{verdict=\"admitted\"} 4.0");
  }

  @Test
  void concurrentSetAffinitiesAreAllKeptAndTheLatestForANameWins() throws IOException {
    List<Outcome> outcomes =
        IntStream.range(0, 6)
            .parallel()
            .mapToObj(number -> cacheAdmin("-setAffinity", "job \"" + number + "\"*", "0.5"))
            .toList();
    assertThat(outcomes).allMatch(outcome -> outcome.status() == 0);
    assertThat(cacheAdmin("-setAffinity", "job \"3\"*", ".75").status()).isZero();

    String policy = rest.policy().replaceAll("\\s", "");
    assertThat(policy.split("job", -1)).hasSize(7);
    assertThat(policy).contains("\"rules\":[{\"name\":\"job\\\"3\\\"*\",\"affinity\":0.75}", "45m");
  }

  @Test
  void wrongUsageIsExplained() {
    assertThat(cacheAdmin("-setAffinity", "grep", "1.5"))
        .isEqualTo(
            new Outcome(
                2,
                "",
                "setAffinity: VALUE must be a number from 0 to 1, such as 0.25, but is \"1.5\"\n"));
    assertThat(cacheAdmin("-setAffinity", "grep").err())
        .contains("-setAffinity [-json] NAME VALUE");
    assertThat(cacheAdmin("-stats").err()).contains("Did you mean -status?");
  }

  @Test
  void stockVerbsStillWork() throws IOException {
    assertThat(cacheAdmin("-addPool", "stock").status()).isZero();
    assertThat(cluster.fileSystem().listCachePools().next().getInfo().getPoolName())
        .isEqualTo("stock");
  }

  private static Outcome cacheAdmin(String... arguments) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var admin =
        new HowdahCacheAdmin(
            cluster.configuration(),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8));
    try {
      return new Outcome(
          ToolRunner.run(admin, arguments), out.toString(UTF_8), err.toString(UTF_8));
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
