package dev.howdah.replay;

import static dev.howdah.replay.Samples.audit;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each format's lines mean. */
final class FormatsTest {
  private static final long MIB = 1 << 20;

  @TempDir Path folder;

  @Test
  void csvSharesAreOfBytesAndWeighedByAffinity() throws IOException {
    Replay replay =
        run(
            "csv",
            """
            second,file,block,bytes,application,affinity
            9,/a,0,300,grep,0.5
            1,/a,0,300,sort,0.1
            2,/a,1,400,sort,
            """);

    assertThat(replay.figure("hitShare")).isEqualTo(0.3);
    assertThat(replay.figure("weightedHitShare")).isEqualTo(150 / (150 + 30 + 100.0));
    assertThat(replay.figure("writesPerRead")).isEqualTo(0.7);
    assertThat(replay.json().get("announcements").getAsBoolean()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -1,/a,0,1,grep,0.5      | second "-1" is not from 0
          "1,234",/a,0,1,grep,0.5 | could be a fraction or thousands
          '#DIV/0!,/a,0,1,grep,1' | is not a number
          1,,0,1,grep,0.5         | names no file
          1,/a,0.5,1,grep,0.5     | block "0.5" is not a whole number
          1,/a,0,big,grep,0.5     | bytes "big" is not a size
          1,/a,0,1,grep,NaN       | affinity "NaN" is not a number
          1,/a,0,1,grep,63.8      | affinity "63.8" is not from 0 to 1
          1,/a,0,1,grep,0,5       | more cells than the header
          1,/a,0,13               | too few cells
          """)
  void csvNamesTheFaultInARow(String row, String fault) throws IOException {
    Replay replay =
        run("csv", "second,file,block,bytes,application,affinity\n0,/a,0,1,grep,1\n" + row);

    assertThat(replay.count("reads")).isEqualTo(1);
    assertThat(replay.json().get("firstUnreadableLine").getAsString()).contains("line 3", fault);
  }

  @Test
  void csvCountsEveryLineThatAnOpenQuoteSwallows() throws IOException {
    String rows = "0,/a,0,1,grep,1,j\n1,/a,0,1,grep,1,\"j\n2,/a,0,1,grep,1,j\n3,/a,0,1,grep,1,j\n";

    assertThat(run("csv", Samples.CSV_HEADER + rows).count("unreadableLines")).isEqualTo(3);
  }

  @Test
  void csvNamesAMissingColumn() throws IOException {
    assertThat(run("csv", "second,file,bytes,application\n").err()).contains("lacks block");
  }

  @Test
  void swimRepeatsMeanTheNextFileAndEarlyJobsStillGiveTheirLabels() throws IOException {
    String trace =
        """
        job0\t1\t1\t1\t0\t0\tinputPath1
        job1\t20\t19\t134217729\t0\t0\tinputPath2
        job2\t30\t10\t134217729\t0\t0\tinputPath1
        job3\t40\t10\t0\t0\t5\tinputPath3
        """;

    assertThat(run("swim", trace).figure("hitShare")).isEqualTo(0.4);
    assertThat(run("swim --from 20", trace).figure("hitShare")).isEqualTo(0.5);
    assertThat(run("swim --from 50", trace).err()).contains("no read", "from second 50");
  }

  @Test
  void auditTakesSizesFromAListingOrElseTheDefault() throws IOException {
    Path listing =
        Files.writeString(
            folder.resolve("listing"),
            """
            Found 4 items
            drwxr-xr-x   - hdfs staff                0 2026-01-01 10:00 /data
            -rw-r--r--   3 hdfs staff        314572800 2026-01-01 10:00 /data/caf\u00e9 1\r
            -rw-r--r--+  3 hdfs domain users     1.5 M 2026-01-01 10:00 hdfs://nn:8020/data/b
            -rw-r--r--   3 hdfs staff                0 2026-01-01 10:00 /data/empty
            ls: Permission denied
            """);
    Replay replay =
        run(
            "audit --default-size 2m --listing " + listing,
            audit(0, "ann", "open", "/data/caf\\u00E9 1", "")
                + audit(1, "ann", "open", "/data/b", "")
                + audit(2, "ann", "open", "/data/empty", "")
                + audit(3, "ann", "open", "/data/unlisted", "")
                + audit(4, "ann", "getfileinfo", "/data/b", "")
                + audit(5, "bob", "open", "/data/b", "").replace("=true", "=false"));

    assertThat(replay.count("reads")).isEqualTo(3 + 1 + 1);
    assertThat(replay.count("readBytes")).isEqualTo(300 * MIB + 3 * MIB / 2 + 2 * MIB);
    assertThat(replay.out()).contains("1 of 4 opens are of files in no --listing", "2.0 MiB");
    assertThat(replay.err()).contains("listing, line 6");
  }

  @ParameterizedTest
  @CsvSource({
    "mr_attempt_17_0001_m_000000_0, mr_attempt_17_0001_m_000001_0, 1",
    "mr_attempt_17_0001_m_000000_0, mr_attempt_17_0002_m_000000_0, 2",
    "tez_ta:attempt_17_0001_1_00_000000_0, tez_ta:attempt_17_0001_1_00_000001_0, 1",
    "tez_ta:attempt_17_0001_1_00_000000_0, tez_ta:attempt_17_0001_2_00_000000_0, 2",
    "SPARK_TASK_application_17_0001_JId_0_TId_0, SPARK_TASK_application_17_0001_JId_0_TId_1, 1",
    "SPARK_TASK_application_17_0001_JId_0_TId_0, SPARK_TASK_application_17_0001_JId_1_TId_9, 2",
    "SPARK_TASK_app-20260131-0001_JId_0_SId_0_0_TId_0, SPARK_TASK_app-20260131-0001_JId_0_SId_0_0_TId_1, 1",
    "SPARK_TASK_app-20260131-0001_JId_0_TId_0, SPARK_TASK_app-20260131-0002_JId_0_TId_0, 2",
    "SPARK_TASK_spark-8f3c0a_JId_4_TId_0, SPARK_TASK_spark-8f3c0a_JId_4_TId_1, 1",
    "SPARK_TASK_local-1769_JId_1_TId_0, SPARK_TASK_local-1769_JId_10_TId_1, 2",
    "SPARK_CLIENT_application_17_0001, SPARK_TASK_application_17_0001_JId_0_TId_1, 1",
    "mr_attempt_local77_0001_m_000000_0, mr_attempt_local77_0001_m_000001_0, 1",
    "tez_v:vertex_17_0001_1_00, tez_ta:attempt_17_0001_1_00_000001_0, 1",
    "HIVE_QUERY_ID:a, HIVE_QUERY_ID:a, 1",
    "CLI, CLI, 2"
  })
  void auditCountsTheTasksOfOneJobAsOneRead(String first, String second, int reads)
      throws IOException {
    String log =
        audit(0, "ann", "open", "/a", "callerContext=" + first)
            + audit(1, "ann", "open", "/a", "callerContext=" + second);

    assertThat(run("audit", log).count("reads")).isEqualTo(reads);
  }

  @ParameterizedTest
  @CsvSource({
    "create, /table/part, null, 0",
    "delete, /table, null, 0",
    "rename, /table, /trash, 0",
    "rename (options=[OVERWRITE]), /new, /table/part, 0",
    "rename, /new, /table, 0.5",
    "delete, /tab, null, 0.5",
    "append, /table/part, null, 0.5"
  })
  void auditDoesNotTakeNewDataUnderAnOldNameForAHit(
      String command, String source, String destination, double hitShare) throws IOException {
    String log =
        audit(0, "ann", "open", "/table/part", "")
            + audit(1, "ann", command, source, "dst=" + destination)
            + audit(2, "ann", "open", "/table/part", "");

    assertThat(run("audit", log).figure("hitShare")).isEqualTo(hitShare);
  }

  @ParameterizedTest
  @CsvSource({"4, 1, '', 4", "5, 1, '', 8", "4, 301, '', 16", "4, 1, callerContext=CLI, 16"})
  void auditWithoutJobsTakesAnOpenForEachBlockAsOneRead(
      int opens, int secondsApart, String context, int reads) throws IOException {
    StringBuilder log = new StringBuilder();
    for (int open = 0; open < opens; open++) {
      log.append(audit(open * secondsApart, "ann", "open", "/a", context));
    }

    assertThat(run("audit --default-size 512m", log.toString()).count("reads")).isEqualTo(reads);
  }

  @ParameterizedTest
  @CsvSource({
    "'\t', /a#011b=1, /a#011b=2",
    "'\t', /a\\tdst=1, /a\\tdst=2",
    "'\t', /a dst=1, /a dst=2",
    "#011, /a#011b=1, /a#011b=2",
    "' ', /a day=1, /a day=2",
    "' ', /a dst=1, /a dst=2",
    "' ', /a cmd=delete, /a allowed=false"
  })
  void auditKeepsAPathThatHoldsASeparatorWhole(String separator, String one, String other)
      throws IOException {
    String log =
        audit(0, "ann", "open", one, "")
            + audit(1, "ann", "open", other, "")
            + audit(2, "ann", "open", other, "")
            + audit(3, "ann", "open", one, "");

    assertThat(run("audit", log.replace("\t", separator)).figure("hitShare")).isEqualTo(0.5);
  }

  @Test
  void auditNamesARenameThatCannotBeSplitAndALineThatWasCut() throws IOException {
    String open = audit(0, "ann", "open", "/a", "");
    String rename = audit(1, "ann", "rename", "/a dst=/b", "dst=/c");

    assertThat(run("audit", (open + rename).replace('\t', ' ')).err())
        .contains("line 2: a path holds \" dst=\"");
    assertThat(run("audit", open + open.substring(0, open.indexOf("\tdst"))).err())
        .containsPattern("line 2: .*cut short");
  }

  @Test
  void swimNamesAPathThatMayHoldASpace() throws IOException {
    assertThat(run("swim", "j0 1 1 1 0 0 /a /out\nj1 2 1 1 0 0 /a b /out\n").err())
        .contains("line 2: its path may hold a space");
  }

  @Test
  void auditSecondsCountFromItsFirstLine() throws IOException {
    String log =
        audit(0, "ann", "mkdirs", "/d", "")
            + audit(599, "ann", "open", "/a", "")
            + audit(600, "ann", "open", "/a", "");

    assertThat(run("audit --from 600", log).count("reads")).isEqualTo(1);
  }

  private Replay run(String formatAndOptions, String trace) throws IOException {
    return Replay.run(
        "--capacity 1t --ranking lru --json --format " + formatAndOptions,
        Files.writeString(folder.resolve("trace"), trace));
  }
}
