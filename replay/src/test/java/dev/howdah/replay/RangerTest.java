package dev.howdah.replay;

import static dev.howdah.replay.Samples.ranger;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class RangerTest {
  private static final String OPTIONS = "--capacity 1g --ranking adaptive,lru";
  private static final String OPEN = ranger(0, "ann", "open", "/t/a", "");

  @TempDir Path folder;

  @Test
  void givesTheResultOfTheAuditLogOfTheSameCalls() throws IOException {
    JsonObject ranger = run(Samples.of("ranger")).json();

    assertThat(ranger.get("format").getAsString()).isEqualTo("ranger");
    assertThat(ranger.get("results")).isEqualTo(run(Samples.of("audit")).json().get("results"));
  }

  @Test
  void onlyAllowedReadsOfHdfsCount() throws IOException {
    String log =
        OPEN
            + OPEN.replace("\"result\":1", "\"result\":0")
            + OPEN.replace("\"repoType\":1", "\"repoType\":3")
            + ranger(1, "ann", "READ_EXECUTE", "/t", "")
            + ranger(1, "ann", "getfileinfo", "/t/a", "");

    assertThat(run(log).count("reads")).isEqualTo(1);
  }

  @Test
  void summaryCountsEachOfItsEventsUnlessTheyAreOfOneJob() throws IOException {
    String five = ",\"event_count\":5";
    String job = ",\"reqData\":\"open/mr_attempt_17_0001_m_000000_0\"";

    assertThat(run(ranger(0, "ann", "open", "/a", five)).count("reads")).isEqualTo(5);
    assertThat(run(ranger(0, "ann", "open", "/a", five + job)).count("reads")).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"WRITE, /t/a, 0", "delete, /t, 0", "EXECUTE, /t, 0.5"})
  void writtenPathHoldsNewData(String access, String path, double hitShare) throws IOException {
    String log = OPEN + ranger(1, "ann", access, path, "") + ranger(2, "ann", "open", "/t/a", "");

    assertThat(run(log).figure("hitShare")).isEqualTo(hitShare);
  }

  @Test
  void brokenEventsAreNamed() throws IOException {
    assertThat(run(OPEN + OPEN.replace("open", "open.")).err()).contains("its access is not");
    assertThat(run(OPEN + OPEN.replace("Type\":1", "Type\":NaN")).err()).contains("repoType \"NaN");
    assertThat(run(OPEN + OPEN.substring(0, 70)).err()).contains("line 2: expected one whole JSON");
    assertThat(run(OPEN + OPEN.replace("resource", "r")).err()).contains("it lacks resource");
    assertThat(run(OPEN + ranger(0, "ann", "open", "/a", ",\"event_count\":9999999999")).err())
        .contains("event_count \"9999999999\" is not from 0");
  }

  private Replay run(String log) throws IOException {
    return Replay.ofTexts(folder, OPTIONS, log);
  }
}
