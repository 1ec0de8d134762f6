package dev.howdah.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.howdah.it.AdminShell.Outcome;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.tools.CacheAdmin;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every verb of {@code hdfs cacheadmin}, against one real cluster. */
class CacheAdminTest {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final String ODD = "<b>\"a&b=c%20+'\n\033[2J\u202e\u00e9";
  private static final String ODD_AS_SHOWN = "<b>\"a&b=c%20+'\\u000a\\u001b[2J\\u202e\u00e9";

  private static EmbeddedCluster cluster;
  private static AdminShell admin;

  @TempDir Path scratch;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster =
        EmbeddedCluster.start(
            folder,
            ClusterOptions.DEFAULT
                .withWorkers(2)
                .withYarn(false)
                .withDramBytes(NumberedFile.roomFor(4)));
    admin = new AdminShell(cluster.configuration());
  }

  @AfterAll
  static void stop() throws IOException {
    cluster.close();
  }

  @BeforeEach
  void startAfresh() throws IOException {
    cluster.rest().putPolicy("mode: active");
    admin.succeed("-evict", "/");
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
  void policyIsExportedEditedTriedAndApplied() throws IOException {
    admin.succeed("-setAffinity", ODD, "0.5");
    String exported = admin.succeed("-getPolicy");
    String version = exported.lines().findFirst().orElseThrow().replaceAll("\\D", "");
    assertThat(admin.succeed("-setPolicy", local(exported))).startsWith("Nothing differs");

    String edited = local(exported.replace("window: 30m", "window: 1 hour"));
    assertThat(admin.succeed("-setPolicy", edited, "-dryRun"))
        .startsWith("- window: 30m\n+ window: 1h\nThis was a dry run");
    assertThat(admin.succeed("-getPolicy")).isEqualTo(exported);

    JsonNode applied = admin.json("-setPolicy", edited, "-ifVersion", version);
    assertThat(applied.at("/changes/0/after").asText()).isEqualTo("1h");
    assertThat(admin.json("-getPolicy").at("/affinity/rules/0/name").asText()).isEqualTo(ODD);
    assertThat(admin.run("-setPolicy", local(exported), "-ifVersion", version).err())
        .contains("the policy is at version " + applied.get("version") + ", not " + version);
    assertThat(admin.json("-getPolicy").get("window").asText()).isEqualTo("1h");
  }

  @Test
  void badPolicyNamesEachLineAndChangesNothing() throws IOException {
    String before = cluster.rest().policy();
    String file = local("mode: observe\nwindw: 1h\naffinity:\n  default: 7\n");

    Outcome outcome = admin.run("-setPolicy", file);

    assertThat(outcome.status()).isOne();
    assertThat(outcome.err().lines())
        .hasSize(2)
        .allMatch(line -> line.startsWith("setPolicy: " + file + ": line "));
    assertThat(outcome.err()).contains("line 2: windw", "did you mean window?", "line 4");
    assertThat(cluster.rest().policy()).isEqualTo(before);
    assertThat(admin.run("-setPolicy", file + ".gone").err()).contains(file + ".gone");
  }

  @Test
  void setModeKeepsTheRestOfThePolicy() throws IOException {
    cluster.rest().putPolicy("window: 7m");

    assertThat(admin.succeed("-setMode", "Observe")).isEqualTo("The mode is now observe.\n");

    assertThat(admin.succeed("-getPolicy")).contains("mode: observe", "window: 7m");
    write("/observed", 1);
    assertThat(admin.run("-warm", "/observed").err()).contains("active");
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
  void measureAffinityRunsInTurnsAndLeavesNothingBehind() throws Exception {
    NumberedFile file = write("/measured", 2);
    Path notes = scratch.resolve("notes");
    Path preparation =
        Files.writeString(
            scratch.resolve("prepare"), "#!/bin/sh\necho prepared >>'" + notes + "'\n");
    assertThat(preparation.toFile().setExecutable(true)).isTrue();
    String status = cluster.httpUri() + "/howdah/v1/status";
    String job =
        "echo noise; echo $(curl -s "
            + status
            + " | grep -m 1 copies | tr -dc 0-9) \"$@\" >>'"
            + notes
            + "'";

    Process process =
        admin.start(
            scratch,
            "-measureAffinity",
            "/measured",
            "-runs",
            "2",
            "-json",
            "-beforeUncached",
            preparation.toString(),
            "--",
            "sh",
            "-c",
            job,
            "sh",
            "-D",
            "a=b",
            "--",
            "-fs",
            "out-{run}");

    assertThat(process.waitFor()).as(Files.readString(scratch.resolve("err"))).isZero();
    List<String> runs = Files.readAllLines(notes);
    assertThat(runs.stream().map(run -> run.split(" ", -1)[0]))
        .containsExactly("prepared", "0", "2", "2", "prepared", "0");
    assertThat(runs.stream().filter(run -> run.matches(". -D a=b -- -fs out-[-\\d]+")).distinct())
        .hasSize(4);
    JsonNode result = AdminShell.parse(Files.readString(scratch.resolve("out")));
    assertThat(result.get("cachedSeconds")).hasSize(2);
    assertThat(result.get("uncachedReadBytesPerSecond").asLong()).isPositive();
    awaitCachedByReading(file);
  }

  @Test
  void measureAffinityRefusesWhatItCannotMeasure() throws IOException {
    write("/huge", 10);
    write("/tight", 9);
    NumberedFile file = write("/small", 1);

    assertThat(admin.run("-measureAffinity", "/huge", "--", "true").err())
        .contains("does not fit in the cache: it has 2.5 MiB, and the cache holds 2.4 MiB");
    assertThat(admin.run("-measureAffinity", "/tight", "--", "true").err())
        .contains("does not fit", "only 8 of 9 blocks");
    assertThat(admin.run("-measureAffinity", "/small", "--", "/no/such/program").err())
        .contains("/no/such/program");
    Outcome failed = admin.run("-measureAffinity", "/small", "--", "sh", "-c", "echo oops; exit 3");

    assertThat(failed.status()).isOne();
    assertThat(failed.err()).contains("exited with status 3 in run 1", "| oops");
    Files.delete(Path.of(failed.err().replaceFirst("(?s).*output is in ", "").strip()));
    awaitCachedByReading(file);
  }

  @Test
  void measureAffinityShowsTheLearnedValueBesideItsOwn() throws IOException {
    new Readers(cluster).run("etl-17", write("/etl", 1));

    assertThat(admin.succeed("-measureAffinity", "/etl", "-runs", "2", "-name", "etl-18", "true"))
        .containsPattern("Measured: +\\d.\\d\\d = 1 - cached / uncached; from .* over 2 pairs")
        .containsPattern("Learned: +nothing yet for etl-# .* in use is 0.25 \\(default\\)");
  }

  @Test
  void interruptedMeasurementEndsItsCommandAndItsKeepOut() throws Exception {
    NumberedFile file = write("/interrupted", 1);
    Path started = scratch.resolve("started");
    Process process =
        admin.start(
            scratch,
            "-measureAffinity",
            "/interrupted",
            "--",
            "sh",
            "-c",
            "touch \"$0\"; exec sleep 600",
            started.toString());
    try {
      await().atMost(PATIENCE).until(() -> Files.exists(started));
      List<ProcessHandle> command = process.descendants().toList();

      process.destroy(); // The JVM treats this signal as it does Ctrl-C's.
      process.waitFor();

      await()
          .atMost(PATIENCE)
          .until(() -> command.stream().noneMatch(each -> each.info().command().isPresent()));
      awaitCachedByReading(file);
    } finally {
      process.destroy();
    }
  }

  @Test
  void activeNameNodeIsFoundBehindADeadOne() throws IOException {
    int deadPort;
    try (ServerSocket unused = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      deadPort = unused.getLocalPort();
    }
    Configuration site = cluster.configuration();
    site.set("fs.defaultFS", "hdfs://pair");
    site.set("dfs.nameservices", "pair");
    site.set("dfs.ha.namenodes.pair", "dead,live");
    site.set("dfs.namenode.rpc-address.pair.dead", "127.0.0.1:" + deadPort);
    site.set("dfs.namenode.http-address.pair.dead", "127.0.0.1:" + deadPort);
    site.set("dfs.namenode.rpc-address.pair.live", cluster.hdfsUri().getAuthority());
    site.set("dfs.namenode.http-address.pair.live", cluster.httpUri().getAuthority());

    assertThat(new AdminShell(site).succeed("-status")).contains("Agents:     2");

    site.set("dfs.ha.namenodes.pair", "dead");
    assertThat(new AdminShell(site).run("-status").err()).contains("cannot reach", ":" + deadPort);
  }

  @Test
  void stockVerbsKeepTheirOutputAndStatus() throws Exception {
    admin.succeed("-addPool", "stock");
    for (String line :
        List.of(
            "-listPools -stats",
            "-addPool stock",
            "-addPool",
            "-removeDirective x",
            "-help addPool")) {
      String[] words = line.split(" ", -1);
      assertThat(admin.runOnStandardStreams(words))
          .isEqualTo(
              AdminShell.onStandardStreams(() -> new CacheAdmin(cluster.configuration()), words));
    }
  }

  private static NumberedFile write(String name, int blocks) throws IOException {
    return new NumberedFile(name, 1, blocks).writeTo(cluster.fileSystem());
  }

  private String local(String text) throws IOException {
    return Files.writeString(Files.createTempFile(scratch, "policy", ".yaml"), text, UTF_8)
        .toString();
  }

  private static long cachedBlocks(NumberedFile file) throws IOException {
    return admin.json("-warm", file.name(), "-dryRun").get("cachedBlocks").asLong();
  }

  /** Shows that the file is neither held nor kept out. */
  private static void awaitCachedByReading(NumberedFile file) throws IOException {
    assertThat(cachedBlocks(file)).isZero();
    await()
        .atMost(PATIENCE)
        .until(
            () -> {
              file.readAndCheck(cluster.fileSystem());
              return cachedBlocks(file) == file.blocks();
            });
  }
}
