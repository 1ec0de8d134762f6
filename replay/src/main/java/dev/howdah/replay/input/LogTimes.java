package dev.howdah.replay.input;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the times of one trace's log lines. A time with no offset is taken as UTC. */
public final class LogTimes {
  private static final Pattern TIME =
      Pattern.compile(
          "(?<!\\d)("
              + LogDates.PATTERN
              + ")(?:[T_:]|,? {1,2})(\\d\\d|\\d(?=:)):?(\\d\\d):?(\\d\\d)(?:[,.](\\d{1,9}))?"
              + "(?:\\h?([AP]M)\\b)?(?: ?(Z\\b|[+-]\\d\\d:?\\d\\d))?");

  private final LogDates dates;
  private String lastDateText = "";
  private LocalDate lastDate = LocalDate.MIN;

  /** With no order, a date must speak for itself. */
  public LogTimes(@Nullable DateOrder order) {
    dates = new LogDates(order);
  }

  /** Takes the last time in the text: any before it was added by whatever carried the line. */
  public long millis(String text) throws BadLineException {
    MatchResult time = null;
    for (Matcher next = TIME.matcher(text); next.find(); ) {
      time = next.toMatchResult();
    }
    if (time == null) {
      throw new BadLineException(
          "it has no time with a year and seconds, such as 2026-01-31 23:59:59,999");
    }
    if (!time.group(1).equals(lastDateText)) {
      lastDate = dates.read(time.group(1));
      lastDateText = time.group(1);
    }
    int hour = Integer.parseInt(time.group(2));
    if (time.group(6) != null) {
      hour = hour % 12 + (time.group(6).equals("PM") ? 12 : 0);
    }
    try {
      LocalTime clock =
          LocalTime.of(hour, Integer.parseInt(time.group(3)), Integer.parseInt(time.group(4)));
      ZoneOffset offset = time.group(7) == null ? ZoneOffset.UTC : ZoneOffset.of(time.group(7));
      String fraction = time.group(5) == null ? "" : time.group(5);
      return 1000 * lastDate.atTime(clock).toEpochSecond(offset)
          + Integer.parseInt((fraction + "000").substring(0, 3));
    } catch (DateTimeException e) {
      throw new BadLineException("\"" + time.group() + "\" is not a time");
    }
  }

  /**
   * Call at the end of each file.
   *
   * @throws TraceException if its dates have turned out to be ambiguous
   */
  public void checkDates(TextFile source) throws TraceException {
    dates.checkGuess(source.name());
  }
}
