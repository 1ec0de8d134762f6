package dev.howdah.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.howdah.cacheadmin.HowdahCacheAdmin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** Runs {@code hdfs cacheadmin} with the given site files. */
record AdminShell(Configuration site) {
  record Outcome(int status, String out, String err) {}

  Outcome run(String... words) {
    return capture((out, err) -> new HowdahCacheAdmin(site, out, err), words);
  }

  /** Returns the standard output of a verb that must succeed. */
  String succeed(String... words) {
    Outcome outcome = run(words);
    assertThat(outcome.status()).as("%s gave %s", List.of(words), outcome).isZero();
    return outcome.out();
  }

  JsonNode json(String... words) throws IOException {
    return parse(
        succeed(Stream.concat(Stream.of(words), Stream.of("-json")).toArray(String[]::new)));
  }

  static JsonNode parse(String json) throws IOException {
    assertThat(json).matches("[\\n -~]*");
    return new ObjectMapper().readTree(json);
  }

  /** In a JVM of its own, whose streams go to the files {@code out} and {@code err}. */
  Process start(Path folder, String... words) throws IOException {
    Path siteFile = folder.resolve("site.xml");
    try (OutputStream out = Files.newOutputStream(siteFile)) {
      site.writeXml(out);
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dlog4j.configuration=dev/howdah/sandbox/client-log4j.properties",
                HowdahCacheAdmin.class.getName(),
                "-conf",
                siteFile.toString()));
    command.addAll(List.of(words));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return builder.start();
  }

  Outcome runOnStandardStreams(String... words) {
    return onStandardStreams(() -> new HowdahCacheAdmin(site, System.out, System.err), words);
  }

  /** For the stock verbs, which know no other streams. */
  static Outcome onStandardStreams(Supplier<Tool> tool, String... words) {
    PrintStream standardOut = System.out;
    PrintStream standardErr = System.err;
    try {
      return capture(
          (out, err) -> {
            System.setOut(out);
            System.setErr(err);
            return tool.get();
          },
          words);
    } finally {
      System.setOut(standardOut);
      System.setErr(standardErr);
    }
  }

  private static Outcome capture(BiFunction<PrintStream, PrintStream, Tool> tool, String... words) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    try {
      int status =
          ToolRunner.run(
              tool.apply(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8)),
              words);
      return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
