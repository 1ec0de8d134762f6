package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.api.CacheStatus;
import dev.howdah.sandbox.Json;
import dev.howdah.sandbox.RestClient;
import dev.howdah.sandbox.process.ClusterFile;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LauncherTest {
  private static final String[] UP = {
    "up", "--workers", "2", "--dram", "16m", "--no-yarn", "-D", "dfs.blocksize=1m"
  };

  @TempDir Path temporary;
  private Path sandbox;
  private Launcher howdah;

  @BeforeEach
  void chooseFolder() {
    sandbox = temporary.resolve("my sandbox");
    howdah = new Launcher(temporary, sandbox);
  }

  @AfterEach
  void leaveNothingRunning() throws Exception {
    if (Files.exists(sandbox)) {
      howdah.succeed("down");
    }
  }

  @Test
  void clusterServesCommandsSurvivesRestartAndLeavesOnlyTheUsersFiles() throws Exception {
    Path notes = Files.writeString(Files.createDirectories(sandbox).resolve("notes"), "mine\n");
    howdah.succeed(UP);
    ClusterFile cluster = clusterFile();
    RestClient rest = new RestClient(cluster.http());
    assertThat(cluster.tierFolders()).hasSize(2).allMatch(folder -> new File(folder).isDirectory());
    assertThat(howdah.succeed(UP)).contains("already up");
    assertFails(1, "other options", "up");
    assertFails(1, "--no-yarn", "yarn", "node", "-list");

    howdah.succeed("hdfs", "dfs", "-put", notes.toUri().toString(), "/notes");
    assertThat(howdah.succeed("hadoop", "fs", "-cat", "/notes")).isEqualTo("mine\n");
    assertThat(howdah.succeed("hdfs", "getconf", "-confKey", "dfs.blocksize")).isEqualTo("1m\n");
    assertThat(howdah.succeed("hdfs", "cacheadmin", "-status")).contains("active", "worker2");
    assertThat(Path.of(howdah.succeed("classpath").split(":", -1)[0], "hdfs-site.xml")).exists();
    await().atMost(Duration.ofMinutes(1)).until(() -> rest.status().copies() == 1);

    rest.putPolicy("mode: observe");
    howdah.succeed("restart");
    assertThat(clusterFile().hdfs()).isEqualTo(cluster.hdfs());
    assertThat(clusterFile().pid()).isNotEqualTo(cluster.pid());
    assertThat(rest.status().mode()).isEqualTo("observe");
    assertThat(rest.status().copies()).isOne();
    assertThat(howdah.succeed("hdfs", "dfs", "-cat", "/notes")).isEqualTo("mine\n");

    howdah.succeed("down");
    assertThat(sandbox.toFile().list()).containsExactly("notes");
    assertThat(cluster.tierFolders()).noneMatch(folder -> new File(folder).exists());
    assertPortIsFree(cluster.hdfs().getPort());
  }

  @Test
  void firstReadAfterARestartHitsWhatEveryTierHeld() throws Exception {
    byte[] content = new byte[16 << 20];
    new Random(1).nextBytes(content);
    Path original = Files.write(temporary.resolve("original"), content);
    howdah.succeed(
        "up --workers 2 --dram 4m --pmem 4m --ssd 4m --no-yarn -D dfs.blocksize=1m -D howdah.tier.dram.kind=copied"
            .split(" ", -1));
    RestClient rest = new RestClient(clusterFile().http());
    howdah.succeed("hdfs", "dfs", "-put", original.toUri().toString(), "/data");
    await()
        .atMost(Duration.ofMinutes(3))
        .until(
            () -> {
              howdah.succeed("hdfs", "dfs", "-get", "-f", "/data", "before");
              CacheStatus status = rest.status();
              return status.copies() == 16 && status.fillsUnderWay() == 0;
            });

    howdah.succeed("restart");
    howdah.succeed("hdfs", "dfs", "-get", "/data", "after");

    assertThat(Files.mismatch(temporary.resolve("after"), original)).isEqualTo(-1);
    CacheStatus status =
        await()
            .atMost(Duration.ofMinutes(1))
            .until(rest::status, now -> now.readBytes() >= content.length);
    assertThat(status.missBytes()).isZero();
    assertThat(status.nodes().stream().flatMap(node -> node.tiers().stream()))
        .filteredOn(tier -> tier.copies() > 0)
        .extracting(CacheStatus.Tier::tier)
        .contains("dram", "pmem", "ssd");
  }

  @Test
  void stalePidIsNeverSignalled() throws Exception {
    howdah.succeed(UP);
    ProcessHandle.of(clusterFile().pid()).orElseThrow().destroyForcibly();
    await().atMost(Duration.ofMinutes(1)).until(() -> howdah.run("classpath").status() == 1);
    Process bystander = new ProcessBuilder("cat").start();
    try {
      Files.writeString(sandbox.resolve("cluster/process.pid"), bystander.pid() + "\n");

      howdah.succeed("down");

      assertThat(bystander.isAlive()).isTrue();
      assertThat(sandbox).doesNotExist();
    } finally {
      bystander.destroy();
    }
  }

  @Test
  void someoneElsesClusterFolderIsNeitherUsedNorRemoved() throws Exception {
    Path theirs = Files.createDirectories(sandbox.resolve("cluster")).resolve("data");
    Files.writeString(theirs, "precious");

    assertFails(1, "not the sandbox's own", "up");
    assertThat(howdah.succeed("down")).contains("nothing was removed");
    assertThat(theirs).hasContent("precious");
  }

  @Test
  void failedStartNamesItsCauseAndLeavesNothing() throws Exception {
    Map<String, String> logHere = Map.of("JAVA_TOOL_OPTIONS", "-Djava.io.tmpdir=" + temporary);

    Launcher.Result result =
        howdah.run(logHere, "up", "--no-yarn", "-Ddfs.heartbeat.interval=often");

    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("did not start", "often");
    assertThat(sandbox).doesNotExist();
  }

  @Test
  void missingJdkIsNamedFirst() throws Exception {
    Launcher.Result result = howdah.run(Map.of("JAVA_HOME", temporary.toString()), "up");

    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("needs JDK 17");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2 | upp                                | upp",
        "2 | up --wrokers 2                     | --wrokers",
        "2 | up --workers 0                     | from 1 to 16",
        "2 | up --workers many                  | many",
        "2 | up --dram lots                     | not a size",
        "2 | up -D novalue                      | KEY=VALUE",
        "2 | up -D howdah.coordinator.port=huge | howdah.coordinator.port",
        "2 | hdfs format                        | dfsadmin",
        "1 | hdfs dfs -ls /                     | no sandbox is up",
        "1 | restart                            | no sandbox is up",
      })
  void mistakeIsNamedAndChangesNothing(int status, String line, String message) throws Exception {
    assertFails(status, message, line.split(" ", -1));
    assertThat(sandbox).doesNotExist();
  }

  private void assertFails(int status, String message, String... arguments) throws Exception {
    Launcher.Result result = howdah.run(arguments);
    assertThat(result.err()).contains(message).doesNotContain("\tat ");
    assertThat(result.out()).isEmpty();
    assertThat(result.status()).isEqualTo(status);
  }

  private static void assertPortIsFree(int port) throws IOException {
    try (ServerSocket again = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      assertThat(again.isBound()).isTrue();
    }
  }

  private ClusterFile clusterFile() throws IOException {
    return Json.read(Files.readString(sandbox.resolve("cluster.json")), ClusterFile.class);
  }
}
