package dev.howdah.sandbox;

import dev.howdah.sandbox.hadoop.LoopbackAgent;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The jars of a job's containers: links to those of this JVM, less what only daemons need. */
final class TaskLibraries {
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "(howdah-(?!jobs|.*-jobs)|hadoop-hdfs-\\d|hadoop-yarn-server-(resourcemanager|application)"
              + "|hadoop-mapreduce-client-hs|netty-.*(native|dns)|zookeeper|curator-|mssql|HikariCP|ehcache"
              + "|jsch|jline|picocli|junit-|assertj|archunit|awaitility|byte-buddy|testcontainers|docker-java).*");

  private TaskLibraries() {}

  static void linkInto(Path home) throws IOException {
    Path folder = home.resolve("tasks");
    Folders.delete(folder);
    Path libraries = Files.createDirectories(folder.resolve("lib"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path jar = Path.of(entry).toAbsolutePath();
      String name = String.valueOf(jar.getFileName());
      Path link = libraries.resolve(name);
      if (name.endsWith(".jar") && !LEFT_OUT.matcher(name).matches() && !Files.exists(link)) {
        Files.createSymbolicLink(link, jar);
      }
    }
    Files.createSymbolicLink(folder.resolve("loopback-agent.jar"), agentJar());
  }

  private static Path agentJar() throws IOException {
    try {
      return Path.of(
          LoopbackAgent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException("cannot find the sandbox's own jar", e);
    }
  }
}
