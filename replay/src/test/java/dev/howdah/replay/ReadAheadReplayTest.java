package dev.howdah.replay;

import static dev.howdah.replay.Samples.audit;
import static dev.howdah.replay.Samples.sent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Data that is read once, which no cache helps. */
final class ReadAheadReplayTest {
  private static final String ONE_BLOCK =
      "second,file,block,bytes,application,job\n9,/a,0,104857600,grep,j\n";

  @TempDir Path folder;

  /** The load takes 8 ms and a second, over the policy's diskTime of 0.9. */
  @ParameterizedTest
  @CsvSource({"0s, 0", "560ms, 0.5", "1120ms, 1", "30s, 1", "2m, 0"})
  void blockIsInMemoryAsFarAsItsDiskHasComeAndUntilItIsGivenUp(String lead, double share)
      throws IOException {
    Replay replay = run(" --disk-rate 100m --lead " + lead, ONE_BLOCK);

    assertThat(replay.figure("hitShare")).isZero();
    assertThat(replay.figure("readAheadShare")).isCloseTo(share, within(0.01));
  }

  @Test
  void oneDiskLoadsNoMoreThanItsRateAllows() throws IOException {
    String job = "j\t0\t0\t" + 20 * (128L << 20) + "\t0\t0\t/a\n";
    String options = " --spare-memory 1t --disk-rate 128m --lead 4s --disks ";

    assertThat(20 * run(options + 1, job).figure("readAheadShare")).isBetween(3.0, 4.0);
    assertThat(run(options + 100, job).figure("readAheadShare")).isEqualTo(1);
  }

  @Test
  void blockThatDoesNotFitInTheSpareMemoryIsNotLoaded() throws IOException {
    assertThat(run(" --disks 1 --spare-memory 199m", ONE_BLOCK).figure("readAheadShare")).isZero();
    assertThat(run(" --disks 1 --spare-memory 200m", ONE_BLOCK).figure("readAheadShare")).isOne();
  }

  @Test
  void hitIsNotAlsoCountedAsReadAhead() throws IOException {
    Replay replay = run("", ONE_BLOCK + "99,/a,0,104857600,grep,k\n");

    assertThat(replay.figure("hitShare")).isEqualTo(0.5);
    assertThat(replay.figure("readAheadShare")).isEqualTo(0.5);
  }

  @ParameterizedTest
  @CsvSource({
    "ann, listStatus, /t, '', 5, 1",
    "ann, open, /t/a, callerContext=SPARK_DRIVER_app-1, 5, 1",
    "bob, listStatus, /t, '', 5, 0",
    "ann, listStatus, /other, '', 5, 0",
    "ann, listStatus, /t, '', 61, 0"
  })
  void auditLogShowsTheListingsThatLeadToOpens(
      String user, String command, String path, String context, int opened, double share)
      throws IOException {
    String log = audit(0, user, command, path, context) + audit(opened, "ann", "open", "/t/a", "");

    assertThat(run("", log).figure("readAheadShare")).isEqualTo(share);
  }

  @Test
  void plannerStopsLoadingForAReaderOfColumns() throws IOException {
    StringBuilder whole = new StringBuilder();
    StringBuilder columns = new StringBuilder();
    for (int job = 0; job < 10; job++) {
      String task = "attempt_17_000" + job + "_m_000000_0_5";
      whole.append(sent(100 * job, task, job, 0, 128 << 20));
      columns.append(sent(100 * job, task, job, 112 << 20, 16 << 20));
    }

    assertThat(run("", whole.toString()).figure("readAheadShare")).isOne();
    assertThat(run("", columns.toString()).figure("readAheadShare")).isCloseTo(0.1, within(1e-9));
  }

  @Test
  void reportSaysWhatItAssumedOrWhyNothingIsLoaded() throws IOException {
    Path policy = Files.writeString(folder.resolve("policy"), "firstReads: {readAhead: false}");

    assertThat(run("", ONE_BLOCK).out())
        .contains("12 hard disks", "guessed", "150.0 MiB a second", "48.0 GiB", "5s before");
    Map.of(
            " --disks 0",
            "no hard disks",
            " --no-announce",
            "no job is seen",
            " --policy " + policy,
            "the policy turns off")
        .forEach(
            (option, why) -> {
              Replay replay = Replay.run("--capacity 1g --json" + option, folder.resolve("input0"));
              assertThat(replay.figure("readAheadShare")).isZero();
              assertThat(replay.out()).contains(why);
            });
  }

  @Test
  void excludedPathIsNotLoaded() throws IOException {
    assertThat(run("", ONE_BLOCK.replace("/a", "/hbase/a")).figure("readAheadShare")).isZero();
  }

  private Replay run(String options, String trace) throws IOException {
    return Replay.ofTexts(folder, "--capacity 1g" + options, trace);
  }
}
