package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Types the commands of docs/operations.md, and expects the lines that it shows. */
class OperationsPageTest {
  private static final String PROMPT = "$ ";
  private static final Pattern ONLY_LOOKS =
      Pattern.compile("cacheadmin -(explain|listRules|report|status|top)");

  private record Step(String command, List<String> shown) {}

  @TempDir Path scratch;

  @AfterEach
  void leaveNothingRunning() throws Exception {
    if (Files.exists(sandbox().resolve("cluster"))) {
      new Launcher(scratch, sandbox()).succeed("down");
    }
  }

  @Test
  void newcomerGetsWhatThePageShows() throws Exception {
    List<Step> steps = steps();
    assertThat(steps).hasSizeGreaterThan(10);

    for (Step step : steps) {
      if (ONLY_LOOKS.matcher(step.command()).find()) {
        // A read is reported a moment after it ends.
        await().atMost(Duration.ofMinutes(2)).untilAsserted(() -> type(step));
      } else {
        type(step);
      }
    }
  }

  private void type(Step step) throws IOException, InterruptedException {
    Path output = scratch.resolve("output");
    ProcessBuilder shell =
        new ProcessBuilder("bash", "-c", step.command().replace("/tmp/", "\"$SCRATCH\"/"))
            .directory(Project.ROOT.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    shell.environment().put("HOWDAH_SANDBOX", sandbox().toString());
    shell.environment().put("SCRATCH", scratch.toString());
    int status = shell.start().waitFor();

    String printed = Files.readString(output);
    assertThat(status).as("%s printed %s", step.command(), printed).isZero();
    for (String line : step.shown()) {
      assertThat(printed).as(step.command()).containsPattern(pattern(line));
    }
  }

  /** A whole line, in which three dots stand for anything, and columns may have any width. */
  private static String pattern(String line) {
    return Arrays.stream(line.strip().split(" +", -1))
        .map(word -> word.equals("...") ? ".*" : Pattern.quote(word))
        .collect(Collectors.joining(" +", "(?m)^ *", "$"));
  }

  private static List<Step> steps() throws IOException {
    List<Step> steps = new ArrayList<>();
    boolean inConsole = false;
    for (String line : Files.readAllLines(Project.ROOT.resolve("docs/operations.md"))) {
      if (line.startsWith("```")) {
        inConsole = line.equals("```console");
      } else if (inConsole && line.startsWith(PROMPT)) {
        steps.add(new Step(line.substring(PROMPT.length()), new ArrayList<>()));
      } else if (inConsole) {
        steps.get(steps.size() - 1).shown().add(line);
      }
    }
    return steps;
  }

  private Path sandbox() {
    return scratch.resolve("sandbox");
  }
}
