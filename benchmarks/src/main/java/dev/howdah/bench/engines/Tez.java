package dev.howdah.bench.engines;

import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.SiteFiles;
import dev.howdah.sandbox.jobs.SampleLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;

/** Tez on YARN, with its own WordCount example. */
final class Tez implements Engine {
  static final String VERSION = "0.10.5";

  private final Input text = new Input(title() + " WordCount", figure(), "/tez/logs");
  private final Scale scale;
  private final Installation installation;

  Tez(Scale scale, Path home) throws IOException, InterruptedException {
    this.scale = scale;
    installation = Installation.fetch(home, "tez", VERSION);
  }

  @Override
  public String figure() {
    return "tez";
  }

  @Override
  public String title() {
    return "Tez " + VERSION;
  }

  @Override
  public List<Input> inputs() {
    return List.of(text);
  }

  @Override
  public void writeInputs(EmbeddedCluster cluster) throws IOException {
    FileSystem files = cluster.fileSystem();
    for (int file = 0; file < scale.files(); file++) {
      SampleLog.write(files, new org.apache.hadoop.fs.Path(text.folder(), "part-" + file), 1, file);
    }
  }

  @Override
  public void run(Path clusterFolder, String output) throws IOException, InterruptedException {
    runClient(
        installation,
        scale,
        clusterFolder,
        List.of("org.apache.tez.examples.WordCount", text.folder(), output));
  }

  /** Runs a main class that submits to Tez, with its arguments. */
  static void runClient(
      Installation installation, Scale scale, Path clusterFolder, List<String> program)
      throws IOException, InterruptedException {
    Path site = SiteFiles.folderIn(clusterFolder);
    Path tasks = clusterFolder.resolve("tasks");
    // The agent that keeps the master on loopback needs this library.
    try (var found = Files.newDirectoryStream(tasks.resolve("lib"), "javassist-*.jar")) {
      installation.add(found.iterator().next().toRealPath());
    }
    // Hive reaches into these.
    String jvmOptions =
        Installation.jvmOptions(clusterFolder)
            + " --add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED"
            + " --add-opens=java.base/java.util.concurrent=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED"
            + " --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED";
    installation.write(
        "tez-site.xml",
        Map.of(
            "site",
            site,
            "home",
            installation.home(),
            "blockBytes",
            scale.blockBytes(),
            "jvmOptions",
            jvmOptions,
            "agent",
            tasks.resolve("loopback-agent.jar")));
    List<String> arguments = new ArrayList<>(List.of(jvmOptions.split(" ", -1)));
    arguments.addAll(program);
    installation.java(program.get(0), List.of(site, installation.home()), arguments, Map.of());
  }
}
