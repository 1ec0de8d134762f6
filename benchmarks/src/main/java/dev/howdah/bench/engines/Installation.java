package dev.howdah.bench.engines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.howdah.sandbox.SiteFiles;
import dev.howdah.sandbox.WorkerSocketFactory;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.util.ClassUtil;

/** A folder with an engine's jars and settings, in which its programs run. */
final class Installation {
  private static final int TIMEOUT_MINUTES = 15;
  private static final int QUOTED_LINES = 40;
  private static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

  private final Path home;

  private Installation(Path home) {
    this.home = home;
  }

  /** Has Maven resolve one profile of {@code libraries.xml}, and links its jars into the folder. */
  static Installation fetch(Path home, String profile, String version, String... mavenOptions)
      throws IOException, InterruptedException {
    Installation installation = new Installation(home);
    installation.write("libraries.xml", Map.of());
    List<String> command = new ArrayList<>(List.of("mvn", "-B", "-q", "-f", "libraries.xml"));
    command.addAll(List.of("-P" + profile, "-Dengine.version=" + version));
    command.addAll(List.of(mavenOptions));
    command.add("org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath");
    command.addAll(List.of("-DincludeScope=runtime", "-Dmdep.outputFile=classpath"));
    installation.run(
        "Maven",
        command,
        Map.of(
            "MAVEN_OPTS",
            System.getenv().getOrDefault("MAVEN_OPTS", String.join(" ", QUICK_START))));

    Files.createDirectory(installation.jars());
    for (String entry : Files.readString(home.resolve("classpath")).split(File.pathSeparator, -1)) {
      installation.add(Path.of(entry));
    }
    // For the workers' own addresses.
    installation.add(Path.of(ClassUtil.findContainingJar(WorkerSocketFactory.class)));
    return installation;
  }

  /** Those of the cluster's own tasks, which every JVM needs in order to resolve the workers. */
  static String jvmOptions(Path clusterFolder) {
    return SiteFiles.load(clusterFolder).get("sandbox.jvm.options")
        + " -Djava.library.path="
        + ShortCircuit.LIBRARY_FOLDER.toAbsolutePath();
  }

  Path home() {
    return home;
  }

  Path jars() {
    return home.resolve("jars");
  }

  /** Of two jars with one name, the first stays. */
  void add(Path jar) throws IOException {
    Path link = jars().resolve(String.valueOf(jar.getFileName()));
    if (!Files.exists(link)) {
      Files.createSymbolicLink(link, jar);
    }
  }

  /** Puts a library before the others, of which one has an older copy of it inside. */
  void putFirst(String jarGlob) throws IOException {
    Path first = Files.createDirectories(home.resolve("first"));
    try (var found = Files.newDirectoryStream(jars(), jarGlob)) {
      for (Path link : found) {
        Files.move(link, first.resolve(link.getFileName()));
      }
    }
  }

  /** Copies a resource of this package here, with each {@code ${name}} of the values filled in. */
  Path write(String resource, Map<String, Object> values) throws IOException {
    try (InputStream in = Installation.class.getResourceAsStream(resource)) {
      String text = new String(Objects.requireNonNull(in, resource).readAllBytes(), UTF_8);
      for (var value : values.entrySet()) {
        text = text.replace("${" + value.getKey() + "}", value.getValue().toString());
      }
      return Files.writeString(home.resolve(resource), text);
    }
  }

  /** Compiles classes, whose sources are resources of this package, into this folder. */
  void compile(String... classes) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("com.sun.tools.javac.Main", "-proc:none"));
    for (String name : classes) {
      arguments.add(write(name + ".java", Map.of()).toString());
    }
    java("javac", List.of(), arguments, Map.of());
  }

  /** Runs a JVM with the engine's jars, behind the given folders on its class path. */
  void java(
      String title, List<Path> folders, List<String> arguments, Map<String, String> environment)
      throws IOException, InterruptedException {
    StringBuilder classPath = new StringBuilder();
    folders.forEach(folder -> classPath.append(folder).append(File.pathSeparator));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(QUICK_START);
    command.addAll(
        List.of(
            "-Xmx1g",
            "-Djava.io.tmpdir=" + home,
            "-cp",
            classPath + "first/*" + File.pathSeparator + "jars/*"));
    command.addAll(arguments);
    run(title, command, environment);
  }

  private void run(String title, List<String> command, Map<String, String> environment)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile(home, "output-", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // An engine that is installed on this machine must not show through.
    builder.environment().keySet().removeIf(name -> name.matches("CLASSPATH|(SPARK|TEZ)_.*"));
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      boolean ended = process.waitFor(TIMEOUT_MINUTES, TimeUnit.MINUTES);
      if (!ended || process.exitValue() != 0) {
        List<String> lines = Files.readAllLines(log, ISO_8859_1);
        throw new IOException(
            title
                + (ended ? " failed" : " did not end in " + TIMEOUT_MINUTES + " minutes")
                + ". Its last words:\n"
                + String.join(
                    "\n", lines.subList(Math.max(0, lines.size() - QUOTED_LINES), lines.size())));
      }
    } finally {
      process.destroyForcibly();
    }
  }
}
