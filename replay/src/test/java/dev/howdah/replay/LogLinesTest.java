package dev.howdah.replay;

import static dev.howdah.replay.Samples.audit;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What any kind of log may have around its events: dates, and the logger's own notices. */
final class LogLinesTest {
  private static final String OPTIONS = "--capacity 1g --ranking lru";
  private static final String OPEN = audit(0, "ann", "open", "/a", "");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          yyyy-MM-dd HH:mm:ss,SSS     |  1 |
          yy/MM/dd HH:mm:ss           |  1 |
          yyMMdd HHmmss               |  1 |
          dd MMM yyyy HH:mm:ss,SSS    |  1 |
          dd/MMM/yyyy:HH:mm:ss        |  1 |
          MMM d, yyyy h:mm:ss a       |  1 |
          dd.MM.yyyy HH:mm:ss         | 20 |
          M/d/yyyy h:mm:ss a          | 20 |
          dd/MM/yyyy HH:mm:ss         |  1 | dmy
          MM/dd/yyyy HH:mm:ss         |  1 | mdy
          dd/MM/yy HH:mm:ss           |  1 | dmy
          """)
  void twoHoursAcrossMidnightStayTwoHours(String pattern, int day, String order)
      throws IOException {
    String options = OPTIONS + (order == null ? "" : " --date-order " + order);

    assertThat(Replay.ofTexts(folder, options, log(pattern, day)).count("seconds")).isEqualTo(7200);
  }

  @ParameterizedTest
  @CsvSource({
    "dd/MM/yyyy HH:mm:ss, 1, 01/03/2026, dmy for 2026-03-01",
    "MM/dd/yyyy HH:mm:ss, 1, 03/01/2026, mdy for 2026-03-01",
    "dd/MM/yy HH:mm:ss, 20, 20/03/26, dmy for 2026-03-20",
    "MM/dd/yy HH:mm:ss, 1, 03/01/26, mdy for 2026-03-01"
  })
  void ambiguousDateStopsWithItsValueAndTheRemedy(
      String pattern, int day, String date, String remedy) throws IOException {
    assertThat(Replay.ofTexts(folder, OPTIONS, log(pattern, day)).failure())
        .contains("input0", "\"" + date + "\" is ambiguous", "--date-order " + remedy);
  }

  @Test
  void wrongOrderAndAMissingYearAreNamed() throws IOException {
    String options = OPTIONS + " --date-order mdy";

    assertThat(Replay.ofTexts(folder, options, log("dd/MM/yyyy HH:mm:ss", 20)).failure())
        .contains("line 1", "is not a date in --date-order mdy");
    assertThat(Replay.ofTexts(folder, OPTIONS, log("MMM d HH:mm:ss", 20)).failure())
        .contains("no time with a year");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Discarded 7 messages due to full event buffer including: EVENT          | 7
          Discarded 1,234 messages due to full event buffer including: EVENT      | 1234
          Discarded 1.234.567 messages due to full event buffer including: EVENT  | 1234567
          rsyslogd-2177: imjournal: 4100 messages lost due to rate-limiting       | 4100
          hdfs: message repeated 3 times: [ EVENT]                                | 3
          systemd-journald[1]: Suppressed 52 messages from namenode.service       | 52
          """)
  void noticeOfDroppedLinesIsCountedAndIsNoRead(String notice, long lines) throws IOException {
    String event = OPEN.substring(OPEN.indexOf("allowed=")).strip();
    String log = OPEN + "2026-01-31 23:51:00,000 INFO " + notice.replace("EVENT", event);
    Replay replay = Replay.ofTexts(folder, OPTIONS, log);

    assertThat(replay.count("reads")).isEqualTo(1);
    assertThat(replay.count("droppedLines")).isEqualTo(lines);
    assertThat(replay.count("unreadableLines")).isZero();
    assertThat(replay.err()).containsPattern("The logger dropped .*input0, line 2");
  }

  @Test
  void pathThatReadsLikeANoticeIsAPath() throws IOException {
    String log = audit(0, "ann", "open", "/Discarded 5 messages due to spam", "");

    assertThat(Replay.ofTexts(folder, OPTIONS, log).count("droppedLines")).isZero();
  }

  private static String log(String pattern, int day) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.US);
    LocalDateTime start = LocalDateTime.of(2026, 3, day, 22, 30);
    String rest = OPEN.substring(OPEN.indexOf(" INFO"));
    return start.format(format) + rest + start.plusHours(2).format(format) + rest;
  }
}
