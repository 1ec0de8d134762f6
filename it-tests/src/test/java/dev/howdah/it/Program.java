package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** An outside program that a test runs, with its output in a file. */
final class Program implements AutoCloseable {
  private final Process process;
  private final Path log;

  Program(Path folder, String... command) throws IOException {
    log = Files.createTempFile(folder, command[0], ".log");
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
  }

  /** Skips the test if the program is not on the path; with {@code CI=true}, fails it. */
  static void require(String name, String debianPackage) {
    boolean found =
        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, name)));
    String message = name + " is not installed; on Debian, install " + debianPackage;
    if ("true".equals(System.getenv("CI"))) {
      assertThat(found).as(message).isTrue();
    }
    assumeTrue(found, message);
  }

  void awaitSuccess() throws IOException, InterruptedException {
    int status = process.waitFor();
    assertThat(status).as(Files.readString(log)).isZero();
  }

  /** Takes a name such as {@code STOP}. */
  void signal(String name) throws IOException, InterruptedException {
    String command = "kill -" + name + " " + process.pid();
    assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).as(command).isZero();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
