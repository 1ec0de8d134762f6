package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs ./howdah as a user does, on a sandbox of its own. */
public final class Launcher {
  public record Result(int status, String out, String err) {}

  private final Path scratch;
  private final Path sandbox;

  public Launcher(Path scratch, Path sandbox) {
    this.scratch = scratch;
    this.sandbox = sandbox;
  }

  /** Returns the standard output of a command that must succeed. */
  public String succeed(String... arguments) throws IOException, InterruptedException {
    Result result = run(arguments);
    assertThat(result.status()).as("%s gave %s", List.of(arguments), result).isZero();
    return result.out();
  }

  public Result run(String... arguments) throws IOException, InterruptedException {
    return run(Map.of(), arguments);
  }

  public Result run(Map<String, String> environment, String... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(Project.ROOT.resolve("howdah").toString()));
    command.addAll(List.of(arguments));
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(scratch.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().put("HOWDAH_SANDBOX", sandbox.toString());
    builder.environment().putAll(environment);
    int status = builder.start().waitFor();
    return new Result(status, Files.readString(out), Files.readString(err));
  }
}
