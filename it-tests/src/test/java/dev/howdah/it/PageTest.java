package dev.howdah.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpServer;
import dev.howdah.base.config.CoordinatorAddresses;
import dev.howdah.proto.Application;
import dev.howdah.proto.Launches;
import dev.howdah.proto.Outcome;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * The page, in real Chromium. The sandbox takes a browser that names no user for its own. The
 * ResourceManager is emulated, as {@link Readers} says.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PageTest {
  private static final String MARKUP = "<img src=x onerror=\"document.title='run'\">";
  private static final String POLICY =
      "{mode: active, affinity: {rules: [{name: 'report*', affinity: 0.6}]}}";

  private static EmbeddedCluster cluster;
  private static Readers readers;
  private static Browser browser;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    Program.require("chromedriver", "chromium and chromium-driver");
    cluster = EmbeddedCluster.start(folder, Clusters.STEADY.withWorkers(1).withYarn(false));
    cluster.rest().putPolicy(POLICY);
    readers = new Readers(cluster);
    browser = new Browser(folder);
  }

  @AfterAll
  static void stop() {
    IOUtils.closeStreams(cluster, browser == null ? null : browser::close);
  }

  /** Chromium complains of every request that fails, which some must. */
  @AfterEach
  void noScriptHasFailed() {
    browser.forgetCookies();
    browser.open(URI.create("about:blank"));
    browser.resize(Browser.DESKTOP_PIXELS);
    assertThat(browser.complaints())
        .allSatisfy(
            each ->
                assertThat(each.getAsJsonObject().get("source").getAsString())
                    .as("%s", each)
                    .isEqualTo("network"));
  }

  @Test
  @Order(1)
  void emptyClusterSaysWhatWillAppearAndIgnoresUnknownParameters() throws IOException {
    browser.open(cluster.httpUri().resolve("/howdah?foo=1&view=nothing&span=never"));
    browser.awaitText(
        "main",
        "Nothing has been read",
        "No YARN application",
        "of 256 MiB",
        "No ResourceManager",
        "since the NameNode started");
    PageLayout.check(browser, "empty");
    openTab("tables");
    browser.awaitText("main", "No read by table", "no rule by path", "No path is held");
    openTab("capacity");
    browser.awaitText("main", "worker1", "0 B of 256 MiB", "Too little data yet");
    assertThat(browser.complaints()).isEmpty();
    assertThat(
            cluster
                .rest()
                .send("GET", "", "")
                .headers()
                .firstValue("Content-Security-Policy")
                .orElseThrow())
        .contains("default-src 'none'", "require-trusted-types-for")
        .doesNotContain("unsafe");
  }

  @Test
  @Order(2)
  void sizingKeepsAPredictionFromFewReadsOutOfSight() throws IOException {
    NumberedFile file = write("/first/part-0", 1);
    readers.run("first", file);
    readers.run("first", file);

    open("");
    browser.awaitText("#figures", "50%", "in 1 copy");
    openTab("capacity");
    browser.awaitText(
        "#sizing",
        "Too little data yet",
        "From 512 KiB read in",
        "256 MiB of dram",
        "Measured: 50% hits");
    assertThat(browser.text("#sizing")).doesNotContain("Predicted hit share");
    browser.click("#sizing summary");
    browser.focus("#curve .chart");
    browser.awaitText("#curve .readout", "With 256 MiB");
    browser.press(Browser.HOME);
    browser.awaitText("#curve .readout", "With 64 MiB");
    readers.run("first", file);
    browser.refreshUntil("#sizing", "From 768 KiB", "With 64 MiB");
    browser.press(Browser.RIGHT);
    assertThat(browser.run("return document.activeElement.ariaValueText").getAsString())
        .startsWith("With 128 MiB");
  }

  @Test
  void eachRunOpensWithItsMissesPlacementAndRemedy() throws IOException {
    NumberedFile cached = write("/words/part-0", 2);
    readers.run("loader", cached);
    readers.run("wordcount", cached);
    String warm =
        readers.finishLatest(
            Outcome.newBuilder()
                .setRuntimeMillis(20_000)
                .setLaunches(Launches.newBuilder().setCacheLocal(3).setRemote(1)));
    readers.run("wordcount", write("/hbase/words", 2));
    String cold = readers.finishLatest(Outcome.newBuilder().setRuntimeMillis(30_000));

    open("?view=runs");
    browser.type("[name=filter]", "WordCount");
    await().atMost(Readers.TIMEOUT).until(() -> browser.count("#runs tbody tr") == 2);
    browser.type("[name=application]", "wordc");
    await().atMost(Readers.TIMEOUT).until(() -> browser.count("#applications tbody tr") == 1);
    assertThat(browser.text("#applications"))
        .contains("0.25, the default", "Not learned", "Samples:");
    browser.click("#runs tbody tr:first-child a");
    browser.awaitText(
        "#run",
        cold,
        "0% came from the cache",
        "Excluded",
        "512 KiB",
        "Remedy:",
        "exclude list",
        "0.25, the default",
        "Samples:");
    assertThat(browser.location().getQuery()).isEqualTo("run=" + cold);
    browser.back();
    browser.awaitText("#runs", warm, cold);
    browser.click("#runs tbody tr:last-child a");
    browser.awaitText(
        "#run", warm, "100% came from the cache", "No read missed", "Cache-local tasks\n75%");

    explain(" " + cold.replace("application_", "job_") + " ");
    browser.awaitText("#run", cold, "Excluded");
    open("?path=" + warm);
    browser.awaitText("#run", warm, "No read missed");
    explain("application_1_9999");
    browser.awaitText("#run", "No ResourceManager has told");
    open("?run=../policy");
    browser.awaitText("#run", "not the id of an application");
  }

  @Test
  void secondUserOfANameSeesTheirOwnRunAndWhoTheyAreTakenFor() throws IOException {
    readers.run("shared-name", write("/shared/part-0", 1));
    String alices = readers.finishLatest(Outcome.newBuilder().setRuntimeMillis(1000));
    String bobs = "application_1600000000000_0001";
    Readers.tell(
        CoordinatorAddresses.all(cluster.configuration()).get(0),
        cluster.configuration(),
        cluster.rest(),
        Application.newBuilder()
            .setId(bobs)
            .setName("shared-name")
            .setUser("bob")
            .setQueue("root.default")
            .setType("SPARK")
            .build());

    open("?user.name=bob");
    browser.awaitText("#caller", "bob, not an operator");
    openTab("runs");
    browser.awaitText("#runs", bobs, "You are taken for bob");
    assertThat(browser.text("body")).doesNotContain(alices, "No YARN application", "Policy");
    browser.click("#runs tbody a");
    browser.awaitText("#run", bobs, "by bob", "Others have run this name too");
    assertThat(browser.location().getQuery()).contains("user.name=bob");
  }

  @Test
  void pathIsFoundHoweverItIsWritten() throws IOException {
    write("/forms/f", 2);
    write("/forms/spaced ", 3);
    write("/forms/twin", 4);
    write("/forms/twin ", 5);

    open("");
    for (String text :
        List.of(
            cluster.hdfsUri() + "/forms/f",
            "hdfs:///forms/f",
            "/forms//f",
            " /forms/f",
            "/forms/f ",
            "/forms/./x/../f/")) {
      explain(text);
      browser.awaitText("#explanation", "0 of 2 blocks");
      assertThat(browser.text("#explanation h2")).as(text).isEqualTo("/forms/f");
    }
    explain("/forms/spaced ");
    browser.awaitText("#explanation", "0 of 3 blocks");
    browser.open(browser.location());
    browser.awaitText("#explanation", "0 of 3 blocks");
    explain("/forms");
    browser.awaitText("#explanation", "0 of 14 blocks");
    browser.click("#explanation tbody tr:nth-child(10) a");
    browser.awaitText("#explanation", "0 of 5 blocks");
    explain("s3a://bucket/forms/f");
    browser.awaitText("#explanation", "Give an HDFS path from the root");
  }

  @Test
  void explanationCountsByReasonAndFollowsTheModeAndADeletion() throws IOException {
    NumberedFile file = write("/following/part-0", 3);
    write("/following/part-1", 1);
    readers.run("follower", file);
    open("?path=/following");
    browser.awaitText("#explanation", "3 of 4 blocks are cached", "Asked ");
    assertThat(browser.text("#reasons"))
        .containsPattern("Cached\\s+3\\s+75%\\s+Not read lately\\s+1\\s+25%");

    try {
      cluster.rest().putPolicy("mode: observe");
      browser.awaitText(
          "#explanation", "3 of 4 blocks are kept, but not served", "Kept, but not served");
      openTab("overview");
      browser.awaitText("main", "The mode is observe", "No ResourceManager");
      assertThat(browser.text("#figures"))
          .contains("Kept, but not served")
          .doesNotContain("Cached");
      assertThat(browser.text("main")).doesNotContainIgnoringCase("nothing is cached");

      explain(file.name());
      browser.awaitText("#explanation", "3 of 3 blocks are kept");
      cluster.rest().putPolicy("mode: disabled");
      browser.refreshUntil("#explanation", "0 of 3 blocks are cached", "The mode is disabled");
      cluster.fileSystem().delete(file.path(), false);
      browser.refreshUntil("#explanation", "does not exist");
      assertThat(browser.text("#explanation")).doesNotContain("blocks");
    } finally {
      cluster.rest().putPolicy(POLICY);
      readers.awaitReports();
    }
  }

  @Test
  void lateReplyIsNeverShownUnderAnotherName() throws IOException {
    write("/late/slow", 7);
    write("/late/quick", 2);
    try (PageProxy proxy = new PageProxy(cluster.httpUri())) {
      PageProxy.Delay delay = proxy.delay("path=/late/slow");
      browser.open(proxy.page("?path=/late/quick"));
      browser.awaitText("#explanation", "0 of 2 blocks");
      explain("/late/slow");
      await().atMost(Readers.TIMEOUT).until(delay.ready()::isDone);
      assertThat(browser.text("#explanation"))
          .contains("/late/slow", "Loading")
          .doesNotContain("2 blocks");

      browser.watch("#explanation");
      explain("/late/quick");
      browser.awaitText("#explanation", "0 of 2 blocks");
      delay.released().complete(null);
      await().atMost(Readers.TIMEOUT).until(delay.sent()::isDone);
      write("/late/quick", 3);
      browser.refreshUntil("#explanation", "/late/quick", "0 of 3 blocks");
      assertThat(browser.watchedTexts()).contains("2 blocks").doesNotContain("7 blocks");
    }
  }

  @Test
  void readsRollUpByTableQueueAndUserBesideRulesAndHolds() throws IOException {
    NumberedFile sales = write("/warehouse/sales/day=1/part-0", 4);
    for (int i = 0; i < 4; i++) {
      readers.run("report 7", "root.finance", sales);
    }
    readers.run("report 8", "root.other", write("/warehouse/clicks/part-0", 8));
    write("/warehouse/dim_a/part-0", 2);
    try {
      cluster
          .rest()
          .putPolicy(
              "cache: [{path: '/warehouse/dim_*', keep: all}, {path: /warehouse/clicks, keep: newest, partitions: 2}]");
      cluster.rest().send("POST", "v1/warm?path=/warehouse/sales&hold=2h", "");

      open("?view=tables&name=hdfs:///warehouse");
      browser.awaitText("#usage", "In the last", "Disk avoided", "Time saved");
      assertThat(browser.text("#usage tbody tr"))
          .containsPattern("/warehouse/sales\\s+4 MiB\\s+75%\\s+1 MiB\\s+3 MiB\\s+[<\\d.]+ s");
      browser.click("[name=order] [value=missed]");
      browser.awaitText("#usage tbody tr", "/warehouse/clicks");
      browser.refreshUntil(
          "#rules",
          "/warehouse/dim_*",
          "2 of 2 blocks",
          "The newest 2 partitions",
          "It matches no partition");
      browser.awaitText("#holds", "/warehouse/sales", "Held");

      open("?view=tables&by=queue&period=1h&name=root.finance");
      browser.awaitText("#usage tbody", "root.finance", "75%", "3 MiB");
      browser.click("#usage tbody a");
      browser.awaitText("#runs", "report 7");
      assertThat(browser.count("#runs tbody tr")).isEqualTo(4);
      open("?view=tables&by=user");
      browser.awaitText("#usage", "alice", "all readers together");
      explain("/warehouse/sales");
      browser.awaitText("#explanation", "4 of 4 blocks", "Reads of its tables", "75%");
    } finally {
      cluster.rest().putPolicy(POLICY);
    }
  }

  @Test
  void focusStaysThroughPagingAndRefreshes() throws IOException {
    NumberedFile file = write("/paged/part-0", 21);
    open("?path=/paged");
    browser.awaitText("#explanation", "1–10 of 21");
    browser.focus("#explanation .pager button");
    browser.press(Browser.TAB);
    for (String range : List.of("11–20 of 21", "21–21 of 21", "21–21 of 21")) {
      browser.press(Browser.ENTER);
      browser.awaitText("#explanation", range);
      assertThat(browser.focusedText()).isEqualTo("Next");
    }
    readers.run("pager one", file);
    browser.refreshUntil("#explanation", "21 of 21 blocks", "21–21 of 21");
    assertThat(browser.focusedText()).isEqualTo("Next");

    open("?view=runs&filter=pager");
    browser.awaitText("#runs", "pager one");
    browser.focus("#runs tbody a");
    readers.run("pager two", file);
    browser.refreshUntil("#runs tbody tr", "pager two");
    assertThat(browser.focusedText()).isEqualTo("pager one");

    openTab("overview");
    browser.awaitText("#saved", "saved, in the");
    browser.focus("#saved .chart");
    browser.press(Browser.HOME);
    assertThat(browser.run("return document.activeElement.ariaValueNow").getAsInt()).isZero();
  }

  @Test
  void everyViewFitsADesktopAndAPhone() throws IOException {
    String longName = "a_name_without_any_place_to_break".repeat(3);
    NumberedFile file = write("/wide/" + longName + "/part-0", 12);
    readers.run(longName, "root." + longName, file);
    String run =
        readers.finishLatest(
            Outcome.newBuilder()
                .setRuntimeMillis(61_000)
                .setLaunches(Launches.newBuilder().setReplicaLocal(12)));
    readers.run(longName, "root." + longName, file);
    cluster.rest().putPolicy("cache: [{path: /wide/" + longName + ", keep: all}]");
    cluster.rest().send("POST", "v1/warm?path=" + file.name() + "&hold=1h", "");
    Map<String, String> queries =
        Map.of(
            "overview", "",
            "tables", "?view=tables",
            "runs", "?view=runs",
            "capacity", "?view=capacity",
            "run", "?run=" + run,
            "path", "?path=/wide");
    try {
      for (Map.Entry<String, String> view : queries.entrySet()) {
        open(view.getValue());
        browser.awaitText("#" + view.getKey() + "-view", "MiB");
        await().atMost(Readers.TIMEOUT).until(() -> !browser.text("body").contains("Loading"));
        browser.run("document.querySelectorAll('details').forEach((each) => each.open = true)");
        for (int width : List.of(Browser.PHONE_PIXELS, 880, Browser.DESKTOP_PIXELS)) {
          browser.resize(width);
          PageLayout.check(browser, view.getKey() + "-" + width);
        }
      }
    } finally {
      cluster.rest().putPolicy(POLICY);
    }
  }

  @Test
  void hostileNamesStayTextAndAreHiddenFromOthers() throws IOException {
    NumberedFile file = write("/data/" + MARKUP + "&user.name=guest#\n\u001b[31m", 2);
    cluster.fileSystem().setPermission(file.path(), new FsPermission("600"));
    readers.run("</td>" + MARKUP + "\u202e", "javascript:" + MARKUP, file);
    readers.run("</td>" + MARKUP + "\u202e", "javascript:" + MARKUP, file);

    open("?view=runs&filter=onerror&application=onerror");
    browser.awaitText("#applications", "</td>" + MARKUP + "\\u202e");
    browser.awaitText("#runs", "</td>" + MARKUP + "\\u202e");
    browser.click("#runs tbody a");
    browser.awaitText("#run", "</td>" + MARKUP + "\\u202e", "in javascript:" + MARKUP);
    open("?view=tables&by=queue");
    browser.awaitText("#usage", "javascript:" + MARKUP);
    assertThat(browser.count("img, main a:not([href^='?'])")).isZero();
    explain("/data");
    browser.awaitText(
        "#explanation", MARKUP + "&user.name=guest#\\u000a\\u001b[31m", "in dram on worker1");
    browser.click("#explanation tbody a");
    browser.awaitText("#explanation h2", MARKUP);
    browser.awaitText("#explanation", "2 of 2 blocks");
    assertThat(browser.count("img")).isZero();
    assertThat(browser.complaints()).isEmpty();
    assertThat(cluster.rest().send("GET", "metrics", "").body()).doesNotContain("img");

    open("?user.name=guest&path=/data");
    browser.awaitText("#explanation", "no file that you can read");
    openTab("runs");
    browser.awaitText("#runs", "You are taken for guest");
    assertThat(browser.text("body")).doesNotContain("img");
  }

  /** Both are emulated: the proxy multiplies the real node in the status, and adds the opens. */
  @Test
  void thousandNodesArePagedWithTroubleFirstAndShortCircuitOpensShowAsUnseen() throws IOException {
    try (PageProxy proxy = new PageProxy(cluster.httpUri())) {
      proxy.edit(
          "v1/status",
          status -> {
            status.addProperty("shortCircuitHits", 100);
            status.addProperty("shortCircuitMisses", 200);
            JsonArray nodes = status.getAsJsonArray("nodes");
            JsonObject real = nodes.remove(0).getAsJsonObject();
            for (int i = 0; i < 1000; i++) {
              JsonObject node = real.deepCopy();
              node.addProperty("host", "host" + i);
              if (i == 987) {
                node.getAsJsonArray("tiers")
                    .get(0)
                    .getAsJsonObject()
                    .addProperty("problem", MARKUP);
              }
              nodes.add(node);
            }
          });
      browser.open(proxy.page(""));
      browser.awaitText(
          "#figures dl > div", "Hit share", "Unseen", "300 short-circuit opens, of which 100 hit");
      openTab("capacity");
      browser.awaitText("#nodes", "1–10 of 1,000");
      assertThat(browser.text("#nodes tbody tr")).contains("host987", MARKUP);
      assertThat(browser.text("#tiers")).contains("of 250 GiB", "1,000");
      browser.click("#nodes .pager button:last-child");
      browser.awaitText("#nodes", "11–20 of 1,000");
      browser.type("[name=host]", "HOST555");
      browser.awaitText("#nodes tbody", "host555");
      assertThat(browser.count("#nodes tbody tr")).isEqualTo(1);
    }
  }

  @Test
  void formOnAnotherSiteChangesNothing() throws IOException {
    String form =
        "<form method=post action='"
            + cluster.httpUri()
            + "/howdah/v1/mode?mode=disabled'><button>Go</button></form>";
    HttpServer site =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().add("Content-Type", "text/html");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(form.getBytes(UTF_8));
          }
        });
    site.start();
    try {
      browser.open(URI.create("http://127.0.0.1:" + site.getAddress().getPort() + "/"));
      browser.click("button");
      browser.awaitText("body", "a page of another site");
      assertThat(cluster.rest().status().mode()).isEqualTo("active");
      assertThat(browser.complaints().toString()).contains("403");
    } finally {
      site.stop(0);
    }
  }

  @Test
  void nameNodeThatHasNotLoadedHowdahYetIsRetried() throws IOException {
    try (PageProxy proxy = new PageProxy(cluster.httpUri())) {
      browser.open(proxy.page("?view=capacity"));
      browser.awaitText("#nodes", "worker1");
      proxy.setMounted(false);
      browser.refreshUntil("#problem", "may be starting", "Retrying");
      assertThat(browser.text("#problem")).doesNotContain("404");
      proxy.setMounted(true);
      browser.awaitText("#mode", "active");
      assertThat(browser.text("#problem")).isEmpty();
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void stoppedWorkerKeepsItsNameAndARestartBlamesNoSetting() throws IOException {
    NumberedFile file = write("/stopping/part-0", 1);
    String uuid = cluster.dataNode(0).getDatanodeUuid();
    open("?view=capacity");
    browser.awaitText("#tiers", "dram");
    browser.watch("body");

    cluster.stopDataNode(0);
    browser.refreshUntil("#nodes", "worker1", "Not reporting");
    assertThat(browser.text("#tiers")).isEqualTo("No agent has reported yet.");
    explain(file.name());
    browser.awaitText("#explanation", "None of its DataNodes admits blocks", "worker1");
    openTab("capacity");
    cluster.restartDataNode(0);
    browser.run("setInterval(() => document.getElementById('refresh').click(), 200)");
    cluster.restartNameNode();
    cluster.awaitPlugins();
    browser.awaitText("main", "of 256 MiB", "Too little data yet");
    browser.awaitText("#mode", "active");
    assertThat(browser.watchedTexts())
        .contains("Retrying")
        .doesNotContain(uuid, "answered 404", "howdah.tier.dram.capacity");
  }

  private static NumberedFile write(String name, int blocks) throws IOException {
    return new NumberedFile(name, 1, blocks).writeTo(cluster.fileSystem());
  }

  private static void open(String query) {
    browser.open(cluster.httpUri().resolve("/howdah/" + query));
  }

  private static void openTab(String view) {
    browser.click("#tabs a[href*='view=" + view + "']");
  }

  private static void explain(String text) {
    browser.type("#subject", text + Browser.ENTER);
  }
}
