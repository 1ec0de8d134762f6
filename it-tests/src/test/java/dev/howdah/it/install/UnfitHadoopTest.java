package dev.howdah.it.install;

import static dev.howdah.it.install.ContainerCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import dev.howdah.sandbox.Ports;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive and its keys on a Hadoop that is too old for it. Hadoop's scripts are emulated. */
class UnfitHadoopTest {
  private static final Pairing UNFIT = Pairing.parse("3.1.1/8");
  private static final Map<String, String> READY_LINES =
      Map.of(
          "hdfs namenode", "RPC up at",
          "hdfs datanode", "successfully registered with NN",
          "yarn resourcemanager", "Transitioned to active state");

  @TempDir Path home;
  private final List<Process> processes = new ArrayList<>();

  @AfterEach
  void stop() {
    processes.forEach(process -> process.destroyForcibly().onExit().join());
  }

  @Test
  void daemonsStartAsStockAndTheStockVerbsWork() throws Exception {
    Path java = UNFIT.javaHome();
    Distribution.layOut(UNFIT.libraries(home), home.resolve("hadoop"));
    configure(Archive.unpackInto(home));
    run(java, "hdfs namenode -format");

    for (String daemon : READY_LINES.keySet()) {
      start(java, daemon);
    }
    READY_LINES.forEach(
        (daemon, line) ->
            eventually(daemon, () -> assertThat(contentOf(log(daemon).toFile())).contains(line)));

    assertThat(contentOf(log("hdfs namenode").toFile())).contains("runs as stock", "lacks");
    assertThat(contentOf(log("hdfs datanode").toFile())).contains("runs as stock", "lacks");
    assertThat(contentOf(log("yarn resourcemanager").toFile())).contains("runs as stock", "lacks");
    Files.writeString(home.resolve("file"), "some words");
    run(java, "hdfs dfs -put file /file");
    assertThat(run(java, "hdfs dfs -cat /file")).contains("some words");
    assertThat(run(java, "hdfs cacheadmin -addPool mine")).contains("Successfully added");
  }

  private void configure(Path archive) throws IOException {
    Path site = home.resolve("conf");
    Files.createSymbolicLink(
        Files.createDirectories(site.resolve("shellprofile.d")).resolve("howdah.sh"),
        archive.resolve("shellprofile.d/howdah.sh"));
    Configuration keys = new Configuration(false);
    ContainersTest.sampleKeys(archive).values().forEach(file -> file.forEach(keys::set));
    keys.set("howdah.tier.dram.dirs", home.resolve("dram").toString());
    keys.set("howdah.coordinator.port", String.valueOf(Ports.unused()));
    keys.set("hadoop.tmp.dir", home.resolve("data").toString());
    keys.set("fs.defaultFS", "hdfs://127.0.0.1:" + Ports.unused());
    keys.set("dfs.replication", "1");
    keys.set("yarn.scheduler.capacity.root.queues", "default");
    keys.set("yarn.scheduler.capacity.root.default.capacity", "100");
    for (String server :
        List.of(
            "dfs.namenode.http-",
            "dfs.datanode.",
            "dfs.datanode.ipc.",
            "dfs.datanode.http.",
            "yarn.resourcemanager.",
            "yarn.resourcemanager.admin.",
            "yarn.resourcemanager.scheduler.",
            "yarn.resourcemanager.resource-tracker.",
            "yarn.resourcemanager.webapp.")) {
      keys.set(server + "address", "127.0.0.1:0");
    }
    for (String name : ContainerCluster.SITE_FILES) {
      try (OutputStream out = Files.newOutputStream(site.resolve(name + ".xml"))) {
        keys.writeXml(out);
      }
    }
  }

  private String run(Path java, String command) throws Exception {
    int status = start(java, command).waitFor();
    String output = Files.readString(log(command));
    assertThat(status).as(output).isZero();
    return output;
  }

  private Process start(Path java, String command) throws IOException {
    String[] words = command.split(" ", -1);
    words[0] = home.resolve("hadoop/bin").resolve(words[0]).toString();
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log(command).toFile());
    builder.environment().put("JAVA_HOME", java.toString());
    builder.environment().put("HADOOP_CONF_DIR", home.resolve("conf").toString());
    builder.environment().put("HADOOP_OPTS", "-Xmx400m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  private Path log(String command) {
    return home.resolve(command.replaceAll("\\W", "") + ".log");
  }
}
