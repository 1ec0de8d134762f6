package dev.howdah.hadooptests;

import dev.howdah.sandbox.Folders;
import dev.howdah.sandbox.Json;
import dev.howdah.sandbox.Ports;
import dev.howdah.sandbox.WorkerNames;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javassist.CannotCompileException;
import javassist.NotFoundException;
import org.apache.hadoop.conf.Configuration;

/** Starts a JVM for each of Hadoop's test classes, since they leave state in static fields. */
final class Forks {
  /** A daemons' jar to test in place of this build's, such as an earlier release's. */
  private static final String JAR_PROPERTY = "hadoop.tests.jar";

  private static final Path LOGS = Path.of("target", "logs").toAbsolutePath();
  private static final int MINUTES_FOR_A_CLASS = 10;

  private final Path scratch;
  private final Path hookedClasses;

  Forks(Path scratch) throws IOException, NotFoundException, CannotCompileException {
    this.scratch = scratch;
    hookedClasses = scratch.resolve("hooked");
    Hooks.writeHookedClasses(hookedClasses);
    WorkerNames.writeTo(scratch.resolve("hosts"));
    Files.createDirectories(LOGS);
  }

  /** Runs tests of one class with Howdah installed and their files cached. */
  ForkResult withHowdah(List<SelectionEntry> tests) throws IOException, InterruptedException {
    Map<String, String> keys =
        Map.of(
            "dfs.namenode.plugins", "dev.howdah.namenode.HowdahNameNodePlugin",
            "dfs.datanode.fsdataset.factory", "dev.howdah.agent.HowdahDatasetFactory",
            "howdah.coordinator.port", String.valueOf(Ports.unused()),
            // The kind whose bytes do not come from the replica, which is how hits are told.
            "howdah.tier.dram.kind", "copied",
            "howdah.tier.dram.capacity", "256m",
            "howdah.tier.dram.dirs", "${java.io.tmpdir}/tier");
    return run(tests, keys, List.of(hookedClasses.toString()), logOf(tests, ""));
  }

  /** Runs them with neither Howdah's keys nor the hooks. */
  ForkResult onStock(List<SelectionEntry> tests) throws IOException, InterruptedException {
    return run(tests, Map.of(), List.of(), logOf(tests, "-stock"));
  }

  static Path logOf(List<SelectionEntry> tests, String suffix) {
    return LOGS.resolve(tests.get(0).simpleClassName() + suffix + ".log");
  }

  private ForkResult run(
      List<SelectionEntry> tests, Map<String, String> keys, List<String> hooks, Path log)
      throws IOException, InterruptedException {
    Path home = Files.createTempDirectory(scratch, "fork");
    Path result = home.resolve("result.json");
    List<String> command = new ArrayList<>(javaCommand(home));
    command.add(ForkMain.class.getName());
    command.add(result.toString());
    command.add("org.apache.hadoop.hdfs." + tests.get(0).className());
    tests.forEach(test -> command.add(test.method()));

    List<String> classPath = new ArrayList<>(hooks);
    classPath.add(writeSiteFile(home, keys).toString());
    classPath.addAll(ownClassPath());
    String builtJar = ownJar("howdah-daemons.jar");
    Collections.replaceAll(classPath, builtJar, System.getProperty(JAR_PROPERTY, builtJar));

    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("CLASSPATH", String.join(File.pathSeparator, classPath));
    Process fork = builder.start();
    try {
      if (!fork.waitFor(MINUTES_FOR_A_CLASS, TimeUnit.MINUTES) || !Files.exists(result)) {
        throw new IOException("the JVM gave no result: see " + log);
      }
      return Json.read(Files.readString(result), ForkResult.class);
    } finally {
      fork.destroyForcibly().waitFor();
      Folders.delete(home);
    }
  }

  private List<String> javaCommand(Path home) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xms256m",
        "-Xmx2g",
        "-ea",
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "--add-opens=java.base/java.io=ALL-UNNAMED",
        "--add-opens=java.base/java.lang=ALL-UNNAMED",
        "--add-opens=java.base/java.util=ALL-UNNAMED",
        // No server listens beyond loopback, and no name is looked up beyond this machine.
        "-javaagent:" + ownJar("howdah-sandbox.jar"),
        "-D" + WorkerNames.HOSTS_PROPERTY + "=" + scratch.resolve("hosts"),
        "-Djava.net.preferIPv4Stack=true",
        "-Djava.io.tmpdir=" + home,
        "-Dtest.build.data=" + home.resolve("data"),
        "-Dhadoop.log.dir=" + home,
        "-Dlog4j.configuration=dev/howdah/hadooptests/log4j.properties");
  }

  /** Returns its directory. Hadoop's test jars come without the site file that they assume. */
  private static Path writeSiteFile(Path home, Map<String, String> keys) throws IOException {
    Configuration site = new Configuration(false);
    site.set("dfs.namenode.fs-limits.min-block-size", "0");
    site.set("hadoop.tmp.dir", home.resolve("tmp").toString());
    // A client that finds no replica gives up in milliseconds, and not after a quarter of a minute.
    site.set("dfs.client.retry.window.base", "10");
    keys.forEach(site::set);
    Path directory = Files.createDirectory(home.resolve("conf"));
    try (OutputStream out = Files.newOutputStream(directory.resolve("hdfs-site.xml"))) {
      site.writeXml(out);
    }
    return directory;
  }

  private static List<String> ownClassPath() {
    return List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
  }

  private static String ownJar(String name) {
    return ownClassPath().stream()
        .filter(entry -> entry.endsWith(name))
        .findAny()
        .orElseThrow(() -> new IllegalStateException(name + " is not on the class path"));
  }
}
