package dev.howdah.it.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.it.Launcher;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A stock Hadoop of some version: its libraries from Maven, under <em>emulated</em> scripts. */
final class Distribution {
  private Distribution() {}

  /** Leaves out picocli, which the sandbox adds and which must not stand in for our own copy. */
  static List<Path> libraries(String version, Path scratch)
      throws IOException, InterruptedException {
    Launcher.Result result =
        new Launcher(scratch, scratch).run(Map.of("HOWDAH_HADOOP", version), "libraries");
    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.out()).contains("hadoop-hdfs-" + version + ".jar");
    return Stream.of(result.out().strip().split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(jar -> !jar.getFileName().toString().startsWith("picocli"))
        .toList();
  }

  static void layOut(List<Path> libraries, Path home) throws IOException {
    Path lib = Files.createDirectories(home.resolve("lib"));
    for (Path jar : libraries) {
      Files.copy(jar, lib.resolve(jar.getFileName()));
    }
    // The daemons insist on these folders, whose pages are not in the jars.
    for (String pages : List.of("hdfs", "datanode", "journal")) {
      Files.createDirectories(home.resolve("share/webapps").resolve(pages));
    }
    copyResource("log4j.properties", home.resolve("share/log4j.properties"));
    Path bin = Files.createDirectories(home.resolve("bin"));
    for (String script : List.of("hadoop", "hdfs", "yarn")) {
      copyResource("hadoop-script.sh", bin.resolve(script));
      Files.setPosixFilePermissions(
          bin.resolve(script), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
  }

  private static void copyResource(String name, Path to) throws IOException {
    try (InputStream in = Distribution.class.getResourceAsStream(name)) {
      Files.copy(in, to);
    }
  }
}
