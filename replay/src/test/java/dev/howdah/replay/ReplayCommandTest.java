package dev.howdah.replay;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class ReplayCommandTest {
  @TempDir Path folder;
  private Path trace;

  @BeforeEach
  void writeTrace() throws IOException {
    trace = Files.writeString(folder.resolve("trace.csv"), Samples.of("csv"));
  }

  @Test
  void jsonHasAResultForEachRankingAndSize() {
    JsonObject json =
        Replay.run("--format csv --capacity 512m,1g --ranking belady,lru --json", trace).json();

    assertThat(json.getAsJsonArray("results").asList())
        .map(result -> result.getAsJsonObject())
        .allMatch(result -> result.has("hitShare") && result.has("weightedHitShare"))
        .map(result -> result.get("ranking").getAsString() + " " + result.get("capacityBytes"))
        .containsExactly(
            "belady 536870912", "belady 1073741824", "lru 536870912", "lru 1073741824");
    assertThat(json.getAsJsonArray("pageCache").get(1).getAsJsonObject().get("hitShare"))
        .isEqualTo(json.getAsJsonArray("results").get(3).getAsJsonObject().get("hitShare"));
  }

  @Test
  void tableGoesToStandardOutputAndProgressDoesNot() {
    Replay replay = Replay.run("--format csv --capacity 1g", trace);

    assertThat(replay.out())
        .contains("120 block reads", "simulated")
        .containsPattern("1.0 GiB +adaptive +\\d+\\.\\d +\\d+\\.\\d +[+-]\\d")
        .containsPattern("1.0 GiB +page cache +\\d")
        .doesNotContain("Replaying");
    assertThat(replay.err()).contains("Replaying window at 1.0 GiB");
  }

  @Test
  void noAnnounceIsTheSameAsNamingNoJobs() throws IOException {
    // Every fourth file is read again, by a job that started before its first reader.
    StringBuilder rows = new StringBuilder(Samples.CSV_HEADER);
    for (int file = 0; file < 400; file++) {
      rows.append("%d,/f%d,0,1,app,0.5,job%d\n".formatted(10 * file + 1, file, file));
      if (file % 4 == 0) {
        rows.append("%d,/g%d,0,1,app,0.5,job-%d\n".formatted(10 * file, file, file));
        rows.append("%d,/f%d,0,1,app,0.5,job-%d\n".formatted(10 * file + 70, file, file));
      }
    }
    Files.writeString(trace, rows);
    Path jobless =
        Files.writeString(folder.resolve("jobless"), rows.toString().replaceAll(",job.*", ""));
    String options = "--format csv --capacity 2 --ranking adaptive --json";

    assertThat(Replay.run(options + " --no-announce", trace).json())
        .isEqualTo(Replay.run(options, jobless).json());
    assertThat(Replay.run(options, trace).figure("hitShare"))
        .isGreaterThan(Replay.run(options, jobless).figure("hitShare"));
  }

  @Test
  void htmlHasACurveLoadsNothingAndKeepsUsersTextAsText() throws IOException {
    Path odd =
        Files.writeString(
            folder.resolve("<b>{{chart}}$1&.csv"), Samples.of("csv") + "<script>alert(1)</script>");
    Path page = folder.resolve("report.html");

    assertThat(Replay.run("--format csv --capacity 1g --html " + page, odd).status()).isZero();
    assertThat(Files.readString(page))
        .contains("&lt;b&gt;{{chart}}$1&amp;.csv", "&lt;script&gt;", "256 MiB", "8 GiB")
        .containsPattern("<polyline points='(\\S+ ){5}\\S+'")
        .doesNotContain("<script", "<b>", "http:", "https:", "NaN");
  }

  @Test
  void htmlOverwritesNoTrace() throws IOException {
    Path other = Files.copy(trace, folder.resolve("other.csv"));

    assertThat(Replay.run("--format csv --capacity 1g --html", other, trace).status()).isEqualTo(2);
    assertThat(other).hasSameTextualContentAs(trace);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --format csv                                | --capacity
          --format tsv --capacity 1g                  | tsv
          --format csv --capacity 1q                  | is not a size
          --format csv --capacity 0                   | is not from 1 byte
          --format csv --capacity 1g --ranking adaptve | Did you mean adaptive?
          --format csv --capacity 1g --from -1        | --from
          --format csv --capacity 1g --window 30      | with a unit
          --capacity 1g --disks -1                    | --disks must be from 0
          --capacity 1g --lead 2h                     | is not from
          --capacity 1g --date-order ydm              | ydm
          --capacity 1g --block-size 1                | --default-size must be at most
          """)
  void wrongUsageNamesItsCause(String options, String cause) {
    Replay replay = Replay.run(options, trace);

    assertThat(replay.status()).isEqualTo(2);
    assertThat(replay.err()).contains(cause);
    assertThat(replay.out()).isEmpty();
  }

  @Test
  void missingFileIsAFailure() {
    Replay replay = Replay.run("--format csv --capacity 1g", folder.resolve("absent"));

    assertThat(replay.status()).isEqualTo(1);
    assertThat(replay.err()).contains("cannot read", "absent");
  }

  @Test
  void helpNeedsNoOtherOption() {
    assertThat(Replay.run("--help").status()).isZero();
    assertThat(Replay.run("--help").out()).contains("--no-announce");
  }
}
