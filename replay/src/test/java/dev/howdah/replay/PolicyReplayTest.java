package dev.howdah.replay;

import static dev.howdah.replay.Samples.audit;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.howdah.replay.simulation.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What the policy does to a prediction. */
final class PolicyReplayTest {
  private static final String HBASE_THRICE =
      audit(0, "hbase", "open", "/hbase/t/h1", "")
          + audit(1, "hbase", "open", "/hbase/t/h1", "")
          + audit(2, "hbase", "open", "/.reserved/raw/hbase/t/h1", "");

  @TempDir Path folder;

  static List<String> rankings() {
    return Simulator.RANKINGS;
  }

  @ParameterizedTest
  @MethodSource("rankings")
  void defaultPolicyGivesNoHitForStagingFilesOrHbase(String ranking) throws IOException {
    StringBuilder log = new StringBuilder(HBASE_THRICE);
    for (int node = 0; node < 4; node++) {
      log.append(audit(3, "ann", "open", "/user/ann/.staging/job_17_0001/job.jar", ""));
    }
    log.append(audit(9, "ann", "open", "/logs/day1", ""));
    String listing =
        """
        -rw-r--r--   3 ann   staff 1000 2026-01-01 08:00 /logs/day1
        -rw-r--r--   3 hbase hbase 3000 2026-01-01 08:00 /hbase/t/h1
        """;
    Replay replay =
        Replay.ofTexts(folder, "--capacity 4g --ranking " + ranking, log.toString(), listing);

    assertThat(replay.figure("hitShare")).isZero();
    assertThat(replay.pageCacheHitShare()).isZero();
    assertThat(replay.count("readBytes")).isEqualTo(10_000);
    assertThat(replay.count("excludedBytes")).isEqualTo(9_000);
    assertThat(replay.out()).contains("90.0% of the bytes", "4 of 8 opens are of excluded files");
  }

  @Test
  void givenListReplacesTheDefaultOne() throws IOException {
    assertThat(run("exclude: [{path: /tmp}]", "", HBASE_THRICE).figure("hitShare"))
        .isEqualTo(2 / 3.0);
    assertThat(run("exclude: [{path: '/hb*'}]", "", HBASE_THRICE).figure("hitShare")).isZero();
  }

  @ParameterizedTest
  @MethodSource("rankings")
  void excludedReaderBringsNothingInButHitsWhatOthersCached(String ranking) throws IOException {
    String log =
        audit(0, "backup", "open", "/a", "")
            + audit(1, "backup", "open", "/a", "")
            + audit(2, "ann", "open", "/a", "")
            + audit(3, "backup", "open", "/a", "");
    Replay replay = run("exclude: [{user: backup}]", " --ranking " + ranking, log);

    assertThat(replay.figure("hitShare")).isEqualTo(0.25);
    assertThat(replay.pageCacheHitShare()).isEqualTo(0.75);
  }

  @Test
  void rulesAndTheDefaultGiveAffinities() throws IOException {
    String log = audit(0, "bob", "open", "/a", "") + audit(1, "ann", "open", "/a", "");
    String policy = "affinity: {default: 0.125, rules: [{user: ann, affinity: 0.875}]}";

    assertThat(run(policy, "", log).figure("weightedHitShare")).isEqualTo(0.875);
  }

  @Test
  void quotaKeepsATenantsBlocksFromAHotterReader() throws IOException {
    StringBuilder rows = new StringBuilder("second,file,block,bytes,application,affinity\n");
    rows.append("0,/mine,0,536870912,ann,0.01\n");
    for (int read = 0; read < 8; read++) {
      rows.append("%d,/hot,%d,536870912,bob,1\n".formatted(1 + read, read % 2));
    }
    String without = rows.toString();
    String withRead = without + "20,/mine,0,536870912,ann,0.01\n";
    String quota = "{ranking: window, quotas: [{user: ann, share: 0.5}]}";

    assertThat(hits(quota, withRead) - hits(quota, without)).isEqualTo(1);
    assertThat(hits("ranking: window", withRead) - hits("ranking: window", without)).isZero();
  }

  @Test
  void rankingAndWindowComeFromTheFileUnlessOptionsGiveThem() throws IOException {
    String trace = Samples.of("csv");
    String policy = "{ranking: window, window: 1m}";
    JsonObject fromFile = run(policy, "", trace).json();

    assertThat(fromFile).isEqualTo(run("{}", " --ranking window --window 1m", trace).json());
    assertThat(fromFile).isNotEqualTo(run(policy, " --window 30m", trace).json());
  }

  @Test
  void badPolicyIsRefusedWithItsLine() throws IOException {
    assertThat(run("window: 1m\nexlude: []", "", HBASE_THRICE).failure())
        .contains("policy.yaml is not a valid policy", "line 2", "exlude");
    assertThat(Replay.ofTexts(folder, "--capacity 1g --policy absent", HBASE_THRICE).failure())
        .contains("cannot read the policy: absent");
  }

  private long hits(String policy, String trace) throws IOException {
    Replay replay = run(policy, "", trace);
    return Math.round(replay.figure("hitShare") * replay.count("reads"));
  }

  private Replay run(String policy, String options, String trace) throws IOException {
    Path file = Files.writeString(folder.resolve("policy.yaml"), policy);
    return Replay.ofTexts(folder, "--capacity 1g --policy " + file + options, trace);
  }
}
