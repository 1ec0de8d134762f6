package dev.howdah.replay;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

final class UntidyFilesTest {
  @TempDir Path folder;

  /** A format, a regular expression and its replacement. */
  static Stream<Arguments> harmlessChanges() {
    List<Arguments> changes = new ArrayList<>();
    for (String format : List.of("csv", "swim", "audit", "ranger", "clienttrace")) {
      changes.add(Arguments.of(format, "\n", "\r\n"));
      changes.add(Arguments.of(format, "\n", "\r"));
      changes.add(Arguments.of(format, "\\A", "\uFEFF"));
      changes.add(Arguments.of(format, "\n", " \n\n  \n"));
      changes.add(Arguments.of(format, "\n\\z", ""));
    }
    Stream.of(
            "csv ~ ([^,\n]+) ~ \"$1\"",
            "csv ~ ,([^,\n]+) ~ , \"$1\"",
            "csv ~ , ~ ;",
            "csv ~ , ~ \t",
            "csv ~ (\\d)\\.(\\d)(?=,) ~ $1.$2e0",
            "csv ~ ,(0)\\.(\\d), ~ ,\"$1,$2\",",
            "csv ~ 134217728 ~ 128 MiB",
            "csv ~ \\z ~ # the end, at last\n",
            "csv ~ second,file ~ Second , FILE",
            "csv ~ \\A ~ Reads of January\n\n",
            "csv ~ (?m)^([^,]*),(.*)$ ~ $2,\"an \"\"unknown\"\",\ncell\",$1",
            "csv ~ \n ~ ,\n,,,,,,\n",
            "swim ~ \t ~ " + "  ",
            "swim ~ ([^\t\n]+) ~ \"$1\"",
            "swim ~ \t\t\n ~ \toutput\tunknown\n",
            "audit ~ INFO FSNamesystem.audit: ~ [IPC Server handler 3 on 8020] INFO  audit (FSNamesystem.java:logAuditMessage(8102)) -",
            "audit ~ (?m)^2026 ~ Feb  1 00:00:07 nn1 hdfs[77]: 2026",
            "audit ~ (?m)^2026 ~ 2026-02-03T04:05:06.7Z nn1 2026",
            "audit ~ (?m)^(\\S+) (\\S+),000 ~ [$1T$2.000+01:00]",
            "audit ~ (?m)^2026-(..)-(..) (\\S+),000 ~ 26/$1/$2 $3",
            "audit ~ allowed=true\t|\tproto=rpc ~ ",
            "audit ~ \tcmd= ~ \tport=8020\tsite=a b\tcmd=",
            "audit ~ \t ~ " + " ",
            "audit ~ \t ~ #011",
            "ranger ~ (?m)^\\{ ~ 2026-02-03 04:05:06,007 INFO xaaudit - {",
            "ranger ~ \"open\" ~ \"READ\"",
            "ranger ~ \":( ?) ~ \" : ",
            "ranger ~ (\\d) (\\S{8})\\.000 ~ $1T$2Z",
            "ranger ~ \":1, ~ \":1.0,",
            "ranger ~ / ~ \\\\/",
            "clienttrace ~ volume: /data/1,  ~ ",
            "clienttrace ~ /data/1 ~ /data, bytes: 1",
            "clienttrace ~ \\(ns\\) ~ ",
            "clienttrace ~ \n ~ \njava.io.IOException: Broken pipe\n\tat Sender.send\n",
            "audit ~ (2) \\(auth:SIMPLE\\) ~ $1@EXAMPLE.COM (auth:PROXY) via hive (auth:KERBEROS)")
        .map(change -> Arguments.of((Object[]) change.split(" ~ ", -1)))
        .forEach(changes::add);
    return changes.stream();
  }

  @ParameterizedTest
  @MethodSource("harmlessChanges")
  void givesTheCleanResult(String format, String pattern, String replacement) throws IOException {
    String changed = Samples.of(format).replaceAll(pattern, replacement);

    assertThat(changed).isNotEqualTo(Samples.of(format));
    assertThat(run(format, changed.getBytes(UTF_8)).json()).isEqualTo(clean(format).json());
    assertThat(
            Replay.run(
                    Samples.OPTIONS.replace(" --format ", ""),
                    Replay.save(folder, changed.getBytes(UTF_8)))
                .json())
        .as("with no --format")
        .isEqualTo(clean(format).json());
  }

  static Stream<Arguments> groupedDigits() {
    return Stream.of(
            "csv ~ 134217728 ~ \"134,217,728\"",
            "csv ~ (?m)^1(\\d{3})\\.5 ~ \"1 $1,5\"",
            "swim ~ \t1(\\d{3})\t0 ~ \t1,$1\t0",
            "swim ~ \t1(\\d{3})\t0 ~ \t1.$1\t0",
            "swim ~ \t(\\d{1,3})(\\d{3})\tinput ~ \t$1.$2\tinput")
        .map(change -> Arguments.of((Object[]) change.split(" ~ ", -1)));
  }

  @ParameterizedTest
  @MethodSource("groupedDigits")
  void groupedDigitsAreNamedAndNotGuessedAt(String format, String pattern, String replacement)
      throws IOException {
    String changed = Samples.of(format).replaceAll(pattern, replacement);

    assertThat(run(format, changed.getBytes(UTF_8)).err())
        .containsPattern("line \\d+: .*do not group digits");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "swim", "audit"})
  void utf16GivesTheCleanResult(String format) throws IOException {
    assertThat(run(format, Samples.of(format).getBytes(UTF_16)).json())
        .isEqualTo(clean(format).json());
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "swim", "audit"})
  void filesOutOfOrderGiveTheCleanResultThoughCutWithinASecond(String format) throws IOException {
    List<String> lines = Samples.of(format).lines().toList();
    String header = format.equals("csv") ? Samples.CSV_HEADER : "";
    byte[] first = String.join("\n", lines.subList(0, 41)).getBytes(UTF_8);
    byte[] second = (header + String.join("\n", lines.subList(41, 80))).getBytes(UTF_8);
    byte[] third = (header + String.join("\n", lines.subList(80, lines.size()))).getBytes(UTF_8);

    assertThat(run(format, third, Samples.gzip(first), second).json())
        .isEqualTo(clean(format).json());
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "swim", "audit"})
  void unreadableLinesAreCountedAndTheFirstIsShown(String format) throws IOException {
    List<String> lines = new ArrayList<>(Samples.of(format).lines().toList());
    lines.addAll(4, List.of("", "half a \u001b[2Jline"));
    lines.add(30, "1,2,3,4,5,6,7,8,9");
    Replay replay = run(format, String.join("\r\n", lines).getBytes(UTF_8));

    assertThat(replay.json().get("results")).isEqualTo(clean(format).json().get("results"));
    assertThat(replay.count("unreadableLines")).isEqualTo(2);
    assertThat(replay.err()).contains("2 lines", "line 6: ", "half a ?[2Jline");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "swim", "audit"})
  void fileThatCannotBeUsedIsAnErrorEvenBesideAGoodOne(String format) throws IOException {
    byte[] good = Samples.of(format).getBytes(UTF_8);
    byte[] cut = Arrays.copyOf(Samples.gzip(good), 200);
    for (byte[] bad : List.of("no\ntrace\n".getBytes(UTF_8), new byte[3 << 20], cut)) {
      Replay replay = run(format, good, bad);

      assertThat(replay.status()).isEqualTo(1);
      assertThat(replay.out()).isEmpty();
      assertThat(replay.err()).containsPattern("replay: .*input1").hasSizeLessThan(1000);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "swim", "audit", "ranger", "clienttrace"})
  void damagedFileGivesSoundFiguresOrAnError(String format) throws IOException {
    String[] pieces = {
      "\"",
      ",",
      "\t",
      "\n",
      "\r",
      "=",
      "-",
      ".",
      "e9",
      "NaN",
      "\\u",
      "\\",
      "\0",
      "\uFEFF",
      "$1",
      "99999999999999999999",
      "999999",
      "/",
      " ",
      "cmd=rename ",
      "\u0663"
    };
    int usable = 0;
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      StringBuilder text = new StringBuilder(Samples.of(format));
      for (int edit = random.nextInt(60); edit >= 0; edit--) {
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(4), pieces[random.nextInt(pieces.length)]);
      }
      byte[] bytes = text.toString().getBytes(UTF_8);
      bytes = seed % 10 == 0 ? Samples.gzip(bytes) : bytes;
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      Replay replay =
          Replay.run(
              "--block-size 16g " + Samples.OPTIONS.replace("1g", "64g") + format,
              Replay.save(folder, bytes));

      if (replay.status() == 0) {
        usable++;
        assertThat(replay.figure("hitShare") + replay.figure("readAheadShare"))
            .as("seed %d", seed)
            .isBetween(0.0, 1.000001);
      } else {
        assertThat(replay.status()).as("seed %d", seed).isEqualTo(1);
        assertThat(replay.err()).as("seed %d", seed).containsPattern("replay: .*input0");
      }
    }
    assertThat(usable).isGreaterThan(60);
  }

  private Replay clean(String format) throws IOException {
    Replay clean = run(format, Samples.of(format).getBytes(UTF_8));
    assertThat(clean.figure("hitShare")).isStrictlyBetween(0.0, 1.0);
    assertThat(clean.count("unreadableLines")).isZero();
    return clean;
  }

  private Replay run(String format, byte[]... contents) throws IOException {
    return Replay.run(Samples.OPTIONS + format, Replay.save(folder, contents));
  }
}
