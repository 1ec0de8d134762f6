package dev.howdah.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** One run of the command. */
record Replay(int status, String out, String err) {
  /** The options are split at spaces. */
  static Replay run(String options, Path... files) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] args =
        Stream.concat(Arrays.stream(options.split(" ")), Arrays.stream(files).map(Path::toString))
            .toArray(String[]::new);
    int status =
        ReplayCommand.run(
            args, new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
    return new Replay(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Saves each text as a file in the folder, and asks for JSON. */
  static Replay ofTexts(Path folder, String options, String... texts) throws IOException {
    byte[][] contents =
        Arrays.stream(texts).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    return run(options + " --json", save(folder, contents));
  }

  /** As input0, input1 and so on. */
  static Path[] save(Path folder, byte[]... contents) throws IOException {
    Path[] files = new Path[contents.length];
    for (int index = 0; index < files.length; index++) {
      files[index] = Files.write(folder.resolve("input" + index), contents[index]);
    }
    return files;
  }

  /** What it said as it failed. */
  String failure() {
    assertThat(status).as(out).isEqualTo(1);
    assertThat(out).isEmpty();
    return err;
  }

  JsonObject json() {
    assertThat(status).as(err).isZero();
    return JsonParser.parseString(out).getAsJsonObject();
  }

  /** A figure of the first result. */
  double figure(String name) {
    return json().getAsJsonArray("results").get(0).getAsJsonObject().get(name).getAsDouble();
  }

  double pageCacheHitShare() {
    return json()
        .getAsJsonArray("pageCache")
        .get(0)
        .getAsJsonObject()
        .get("hitShare")
        .getAsDouble();
  }

  long count(String name) {
    return json().get(name).getAsLong();
  }
}
