package dev.howdah.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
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

  JsonObject json() {
    assertThat(status).as(err).isZero();
    return JsonParser.parseString(out).getAsJsonObject();
  }

  /** A figure of the first result. */
  double figure(String name) {
    return json().getAsJsonArray("results").get(0).getAsJsonObject().get(name).getAsDouble();
  }

  long count(String name) {
    return json().get(name).getAsLong();
  }
}
