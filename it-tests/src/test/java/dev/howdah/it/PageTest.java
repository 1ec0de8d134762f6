package dev.howdah.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpServer;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The page, in real Chromium. The sandbox takes a browser that names no user for its own. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PageTest {
  private static final String MARKUP = "<img src=x onerror=\"document.title='run'\">";

  private static EmbeddedCluster cluster;
  private static Browser browser;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    Program.require("chromedriver", "chromium and chromium-driver");
    cluster = EmbeddedCluster.start(folder, Clusters.STEADY.withWorkers(1).withYarn(false));
    browser = new Browser(folder);
  }

  @AfterAll
  static void stop() {
    IOUtils.closeStreams(cluster, browser == null ? null : browser::close);
  }

  @Test
  @Order(1)
  void emptyClusterSaysWhatWillAppear() throws IOException {
    browser.open(cluster.httpUri().resolve("/howdah"));
    browser.awaitText(
        "main",
        "Nothing has been read",
        "No YARN application",
        "worker1",
        "0 B of 256 MiB",
        "No ResourceManager");
    assertThat(browser.text("body")).doesNotContain("NaN", "undefined");
    assertThat(browser.complaints()).isEmpty();
    assertThat(
            cluster
                .rest()
                .send("GET", "", "")
                .headers()
                .firstValue("Content-Security-Policy")
                .orElseThrow())
        .contains("default-src 'none'")
        .doesNotContain("unsafe");
  }

  @Test
  void hostileNamesStayTextAndAreHiddenFromOthers() throws IOException {
    NumberedFile file =
        new NumberedFile("/data/" + MARKUP + "\n\u001b[31m", 1, 12).writeTo(cluster.fileSystem());
    cluster.fileSystem().setPermission(file.path(), new FsPermission("600"));
    Readers readers = new Readers(cluster);
    readers.run("</td>" + MARKUP + "\u202e", file);
    readers.run("</td>" + MARKUP + "\u202e", file);
    readers.run("scan", new NumberedFile("/hbase/table", 1, 1).writeTo(cluster.fileSystem()));
    readers.run("scan", new NumberedFile("/hbase/table", 1, 1));

    browser.open(cluster.httpUri().resolve("/howdah/"));
    browser.awaitText("#applications", "</td>" + MARKUP + "\\u202e", "0.25 default", "50%");
    browser.awaitText("#refusals", "Excluded");
    await()
        .atMost(Readers.TIMEOUT)
        .until(() -> browser.count("#hits circle") > 0 && browser.count("#saved circle") > 0);
    assertThat(browser.count("#sizing circle")).isEqualTo(6);
    browser.type("#path", "/data");
    browser.click("#explain button");
    browser.awaitText(
        "#explanation", "12 of 12 blocks", MARKUP + "\\u000a\\u001b[31m", "in dram on worker1");
    browser.click("#explanation .pager button:last-child");
    browser.awaitText("#explanation", "11–12 of 12");
    assertThat(browser.count("img")).isZero();
    assertThat(browser.complaints()).isEmpty();
    assertThat(cluster.rest().send("GET", "metrics", "").body()).doesNotContain("img");

    browser.open(cluster.httpUri().resolve("/howdah/?user.name=guest&path=/data"));
    browser.awaitText("main", "Only your own", "0 of 0 blocks");
    assertThat(browser.text("body")).doesNotContain("img");
    browser.forgetCookies();
  }

  /** The nodes are emulated: a relay multiplies the real one in the status. */
  @Test
  void thousandNodesArePagedAndFilteredWithTroubleFirst() throws IOException {
    JsonObject status = Caller.administrator(cluster).get("v1/status").json();
    JsonArray nodes = status.getAsJsonArray("nodes");
    JsonObject real = nodes.remove(0).getAsJsonObject();
    for (int i = 0; i < 1000; i++) {
      JsonObject node = real.deepCopy();
      node.addProperty("host", "host" + i);
      nodes.add(node);
    }
    nodes
        .get(987)
        .getAsJsonObject()
        .getAsJsonArray("tiers")
        .get(0)
        .getAsJsonObject()
        .addProperty("problem", MARKUP);
    HttpServer relay =
        serve(
            path -> {
              if (path.equals("/howdah/v1/status")) {
                return Map.entry("application/json", status.toString());
              }
              var reply = cluster.rest().send("GET", path.substring("/howdah/".length()), "");
              return Map.entry(
                  reply.headers().firstValue("Content-Type").orElseThrow(), reply.body());
            });
    try {
      browser.open(addressOf(relay));
      browser.awaitText("#nodes", "1–10 of 1,000");
      assertThat(browser.text("#nodes tbody tr")).contains("host987", MARKUP);
      assertThat(browser.text("#tiers")).contains("of 250 GiB", "1,000");
      browser.type("#filter", "HOST555");
      assertThat(browser.text("#nodes tbody")).contains("host555").doesNotContain("host987");
      browser.open(URI.create("about:blank"));
    } finally {
      relay.stop(0);
    }
  }

  @Test
  void formOnAnotherSiteChangesNothing() throws IOException {
    String form =
        "<form method=post action='"
            + cluster.httpUri()
            + "/howdah/v1/mode?mode=disabled'><button>Go</button></form>";
    HttpServer site = serve(path -> Map.entry("text/html", form));
    try {
      browser.open(addressOf(site));
      browser.click("button");
      browser.awaitText("body", "a page of another site");
      assertThat(cluster.rest().status().mode()).isEqualTo("active");
      assertThat(browser.complaints().toString()).contains("403");
    } finally {
      site.stop(0);
    }
  }

  private interface Content {
    /** The type and the body. */
    Map.Entry<String, String> at(String path) throws IOException;
  }

  private static HttpServer serve(Content content) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/howdah/",
        exchange -> {
          try (exchange) {
            var reply = content.at(exchange.getRequestURI().getPath());
            exchange.getResponseHeaders().add("Content-Type", reply.getKey());
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(reply.getValue().getBytes(UTF_8));
          }
        });
    server.start();
    return server;
  }

  private static URI addressOf(HttpServer server) {
    return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/howdah/");
  }
}
