package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.it.AdminShell.Outcome;
import dev.howdah.proto.Launches;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** The verbs that show and explain, and those that warm and evict. */
abstract class AdminSeeingCases extends AdminCases {
  AdminSeeingCases(EmbeddedCluster cluster) {
    super(cluster);
  }

  @Test
  void warmCachesAndEvictKeepsOutAPathWhoseNameStaysText() throws IOException {
    NumberedFile file = write("/odd/" + ODD, 3);

    assertThat(admin.succeed("-warm", file.name(), "-wait"))
        .isEqualTo("/odd/" + ODD_AS_SHOWN + ": 3 of 3 blocks cached (768.0 KiB of 768.0 KiB)\n");
    assertThat(file.cachedHosts(cluster.fileSystem())).hasSize(3);
    assertThat(admin.succeed("-evict", "/odd", "-dryRun")).contains("3 of 3 blocks");

    assertThat(admin.succeed("-evict", cluster.hdfsUri() + "/odd/", "-keepOut", "1 hour"))
        .contains("/odd: 0 of 3 blocks", "kept out for 1h");
    assertThat(new Readers(cluster).read(cluster.fileSystem(), file)).isZero();
    assertThat(cachedBlocks(file)).isZero();
    assertThat(admin.run("-warm", "/no/" + ODD))
        .isEqualTo(new Outcome(1, "", "warm: /no/" + ODD_AS_SHOWN + " does not exist\n"));
  }

  @Test
  void warmFailsWhenNotAllFits() throws IOException {
    write("too-large", 10);

    Outcome outcome = admin.run("-warm", "too-large", "-wait");

    assertThat(outcome.status()).isOne();
    assertThat(outcome.out()).startsWith("/user/").contains("8 of 10 blocks cached");
    assertThat(outcome.err()).contains("2 blocks will not be cached");
  }

  @Test
  void applicationsAndSizesFollowTheReads() throws IOException {
    NumberedFile file = write("/sized", 2);
    admin.succeed("-setAffinity", "nightly*", "0.7");
    Readers readers = new Readers(cluster);
    readers.run("nightly 2026-12-24", file);
    readers.run("nightly 2026-12-25", file);
    readers.run("x\033[H\ny", file);

    assertThat(admin.succeed("-listAffinities"))
        .containsPattern("\nnightly # +0.70 rule .* 2 +50.0%\n")
        .contains("\nx\\u001b[H\\u000ay ");
    assertThat(admin.succeed("-sizing")).containsPattern("\n +0.25x .*\n +0.5x .*\n +1x +2.4 MiB ");
    assertThat(admin.json("-sizing").at("/sizes/5/hitShare").asDouble()).isPositive();
  }

  @Test
  void explainGivesEachBlocksStateAndEachCauseOnce() throws IOException {
    cluster.rest().putPolicy("exclude: [{path: /why/secret}]");
    write("/why/secret", 2);
    write("/why/unread", 1);
    new Readers(cluster).run("why-1", write("/why/" + ODD, 1));

    assertThat(admin.succeed("-explain", "/why"))
        .startsWith("/why: 1 of 4 blocks cached (256.0 KiB of 1.0 MiB), in 3 files\n")
        .containsPattern(" 0 +256.0 KiB +cached +1 +[\\d.]+ +why-# +worker\\d:dram\n")
        .contains(
            "\n" + ODD_AS_SHOWN + " ",
            "excluded: 2 blocks, such as block 0 of secret",
            "not-read: 1 block")
        .containsOnlyOnce("The policy excludes /why/secret.")
        .contains("  Remedy: ");
    assertThat(admin.succeed("-explain", "/why", "-limit", "1", "-offset", "2"))
        .contains("There are 4 blocks in all; -offset 3 shows the next.");
  }

  @Test
  void explainNamesWhatOutranksABlock() throws IOException {
    cluster
        .rest()
        .putPolicy(
            "{ranking: window, affinity: {rules: [{name: high, affinity: 0.9}, {name: low, affinity: 0.1}]}}");
    Readers readers = new Readers(cluster);
    NumberedFile favourite = write("/favourite", 8);
    admin.succeed("-warm", "/favourite", "-wait", "-hold", "0");
    NumberedFile loser = write("/loser", 1);

    // Even the shortest hold lasts until the coordinator's next tick, and a held copy is no rival.
    await()
        .atMost(TIMEOUT)
        .untilAsserted(
            () -> {
              readers.run("high", favourite);
              readers.run("low", loser);
              assertThat(admin.succeed("-explain", "/loser"))
                  .contains("outranked: 1 block", "/favourite", "-setAffinity");
            });
  }

  @Test
  void finishedRunsAreExplainedComparedAndRanked() throws IOException {
    NumberedFile file = write("/reported/" + ODD, 2);
    Readers readers = new Readers(cluster);
    admin.succeed("-setMode", "observe");
    readers.run("report-1", file);
    String observed = readers.finishLatest(outcome(100));
    admin.succeed("-setMode", "active");
    admin.succeed("-warm", "/reported", "-wait");
    readers.run("report-2", file);
    String active =
        readers.finishLatest(
            outcome(60)
                .setLaunches(
                    Launches.newBuilder()
                        .setCacheLocal(3)
                        .setRemote(1)
                        .setSkips(5)
                        .setWaitedMillis(1500)));

    assertThat(admin.succeed("-explainApp", observed))
        .contains("succeeded after 100.0 s", "512.0 KiB missed", "  Remedy: ");
    assertThat(admin.succeed("-explainApp", active.replace("application", "job")))
        .contains("Hit share:  100.0%", "75.0% cache-local", "1500 ms, over 5 skips");
    assertThat(admin.run("-explainApp", "application_1_1").status()).isOne();
    assertThat(admin.succeed("-report"))
        .containsPattern("report-# +observe +1 +100.0 s +- +512.0 KiB +512.0 KiB\n")
        .containsPattern("report-# +active +1 +60.0 s +- +512.0 KiB +0 B +40.0% +100.0%\n");
    await()
        .atMost(TIMEOUT)
        .untilAsserted(
            () ->
                assertThat(admin.succeed("-top", "-limit", "100"))
                    .contains("/reported/" + ODD_AS_SHOWN + " ", "report-# "));
  }

  private static dev.howdah.proto.Outcome.Builder outcome(long seconds) {
    return dev.howdah.proto.Outcome.newBuilder()
        .setRuntimeMillis(1000 * seconds)
        .setContainerMillis(1000 * seconds);
  }
}
