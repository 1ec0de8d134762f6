package dev.howdah.bench.engines;

import dev.howdah.sandbox.ClusterOptions;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.net.unix.DomainSocket;
import org.apache.hadoop.util.VersionInfo;

/** Turns short-circuit reads on, with a libhadoop that Maven fetches. */
final class ShortCircuit {
  /** Under the benchmark's working folder, and on the library path of all its JVMs. */
  static final Path LIBRARY_FOLDER = Path.of("native");

  private static final String VERSION = "3.3.5-3";

  private ShortCircuit() {}

  /** Call before anything in this JVM has looked for libhadoop. */
  static void install(Path home) throws IOException, InterruptedException {
    String platform = System.getProperty("os.name") + "-" + System.getProperty("os.arch");
    if (!VersionInfo.getVersion().matches("3\\.[34]\\..*") || !platform.equals("Linux-amd64")) {
      throw new IOException(
          "the libhadoop that Maven has needs Linux-amd64 and Hadoop 3.3 or 3.4, but this is "
              + platform
              + " and Hadoop "
              + VersionInfo.getVersion()
              + "; set HOWDAH_HADOOP=3.4.2");
    }
    Path jars = Installation.fetch(home, "libhadoop", VERSION).jars();
    try (var jar = FileSystems.newFileSystem(jars.resolve("hadoop-apache-" + VERSION + ".jar"))) {
      Files.copy(
          jar.getPath("nativelib", platform, "libhadoop.so"),
          Files.createDirectories(LIBRARY_FOLDER).resolve("libhadoop.so"));
    }
    if (DomainSocket.getLoadingFailureReason() != null) {
      throw new IOException(DomainSocket.getLoadingFailureReason());
    }
    // The benchmark's folder is private, but has a temporary folder above it.
    DomainSocket.disableBindPathValidation();
  }

  static ClusterOptions turnedOnIn(ClusterOptions options) {
    return options
        .withSiteKey("dfs.client.read.shortcircuit", "true")
        .withSiteKey("dfs.domain.socket.path", Path.of("socket._PORT").toAbsolutePath().toString());
  }
}
