package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.it.FederatedCluster.Master;
import dev.howdah.sandbox.Relay;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.IOUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page in real Chromium, while highly available NameNodes hang and fail over. */
class PageFailoverTest {
  private static final NumberedFile FILE = new NumberedFile("/warehouse/dim/part-0", 1, 2);

  private static FederatedCluster cluster;
  private static Browser browser;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    Program.require("chromedriver", "chromium and chromium-driver");
    cluster = new FederatedCluster(folder, 2 * NumberedFile.roomFor(8));
    cluster.start();
    try (FileSystem files = FileSystem.newInstance(cluster.site())) {
      FILE.writeTo(files);
    }
    cluster
        .rest(cluster.active())
        .putPolicy("{maxCopies: 1, cache: [{path: /warehouse/dim, keep: all}]}");
    FederatedCluster.patiently().until(() -> cluster.status().usedBytes() >= FILE.bytes());
    browser = new Browser(folder);
  }

  @AfterAll
  static void stop() {
    IOUtils.closeStreams(
        browser == null ? null : browser::close, cluster == null ? null : cluster::close);
  }

  @Test
  void hangShowsWithTheAgeOfTheFiguresAndEndsByItself() throws IOException {
    try (Relay relay =
        new Relay(InetAddress.getLoopbackAddress(), pageOf(cluster.active()).getPort())) {
      browser.resize(Browser.DESKTOP_PIXELS);
      browser.open(URI.create("http://127.0.0.1:" + relay.port() + "/howdah/"));
      browser.awaitText("#figures", "in 2 copies");

      relay.swallow();
      browser.awaitText(
          "#problem",
          "No answer from the NameNode within 8 s",
          "Retrying",
          "The figures below are from");
      assertThat(browser.text("#mode")).isEqualTo("no answer");
      assertThat(browser.text("#age")).matches("Updated [1-9]\\d.* ago|Updated .* min ago");
      assertThat(browser.text("main.stale #figures")).contains("in 2 copies");
      browser.resize(Browser.PHONE_PIXELS);
      PageLayout.check(browser, "hang-390");
      browser.type("#subject", FILE.name() + Browser.ENTER);
      browser.awaitText("#explanation", FILE.name(), "Waiting for an answer");

      relay.mend();
      browser.awaitText("#explanation", "2 of 2 blocks are cached");
      browser.awaitText("#mode", "active");
      assertThat(browser.text("body")).doesNotContain("No answer", "Retrying");
      assertThat(browser.count("main.stale")).isZero();
      browser.open(URI.create("about:blank"));
    }
  }

  @Test
  void standbyLinksToTheSameViewOnTheActiveNameNode() throws IOException {
    String query = "?path=" + FILE.name() + "&user.name=alice";
    Master first = cluster.active();
    browser.resize(Browser.PHONE_PIXELS);
    browser.open(pageOf(first).resolve("/howdah/" + query));
    browser.awaitText("#explanation", "2 of 2 blocks are cached");

    cluster.nameNode(first).getRpcServer().transitionToStandby(FederatedCluster.BY_HAND);
    browser.refreshUntil("#problem", "This NameNode is a standby", "It knows of no active one");
    cluster.promoteStandby();
    browser.awaitText("#problem", "Open this view on the active one", "The figures below are from");
    assertThat(browser.text("#mode")).isEqualTo("standby");
    PageLayout.check(browser, "standby-390");

    browser.click("#problem a");
    browser.awaitText("#caller", "alice");
    assertThat(browser.location()).isEqualTo(pageOf(cluster.active()).resolve("/howdah/" + query));
    browser.refreshUntil("#explanation", "2 of 2 blocks are cached", "kept by a rule");
    assertThat(browser.text("#problem")).isEmpty();
    browser.forgetCookies();

    browser.resize(Browser.DESKTOP_PIXELS);
    browser.open(pageOf(first).resolve("/howdah/?view=tables"));
    browser.awaitText("#problem", "Open this view on the active one");
    assertThat(browser.text("body")).doesNotContain("The figures below", "Loading");
    cluster.failOver();
    browser.awaitText("#rules", "/warehouse/dim", "2 of 2 blocks");
    assertThat(browser.text("#mode")).isEqualTo("active");
    cluster.awaitAgents(cluster.active());
  }

  private static URI pageOf(Master master) {
    return URI.create(
        "http://" + cluster.site().get("dfs.namenode.http-address." + master.suffix) + "/howdah/");
  }
}
