package dev.howdah.replay.input;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the dates of one trace, and refuses those that could mean two days.
 *
 * <p>Hadoop's own patterns include {@code 26/01/31}, so three short numbers are taken with the year
 * first. Only the time between reads matters, and a wrong order turns days into months or years. So
 * that guess stands unless another order would bring the trace's dates closer together.
 */
final class LogDates {
  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");
  private static final String MONTH = "(?i:" + String.join("|", MONTHS) + ")";

  /** It has no groups. */
  static final String PATTERN =
      String.join(
          "|",
          "(?:\\d{4}|\\d\\d?)[-/.]\\d\\d?[-/.](?:\\d{4}|\\d\\d?)",
          "\\d{8}|\\d{6}",
          "\\d\\d?[-/ ]" + MONTH + "[-/ ]\\d{4}",
          MONTH + " \\d\\d?, \\d{4}");

  private static final Pattern MONTH_NAME = Pattern.compile(MONTH);
  private static final Pattern SEPARATOR = Pattern.compile("\\D+");

  private final @Nullable DateOrder given;

  /** The days that the dates so far would be, in each order that fits them all. */
  private final Map<DateOrder, LongSummaryStatistics> days = new EnumMap<>(DateOrder.class);

  private @Nullable String firstGuessed;

  LogDates(@Nullable DateOrder given) {
    this.given = given;
    EnumSet.allOf(DateOrder.class).forEach(order -> days.put(order, new LongSummaryStatistics()));
  }

  LocalDate read(String text) throws BadLineException {
    Map<DateOrder, LocalDate> readings = readings(text);
    Set<LocalDate> dates = new HashSet<>(readings.values());
    if (dates.isEmpty()) {
      throw new BadLineException("\"" + text + "\" is not a date");
    }
    LocalDate date = readings.get(given == null ? DateOrder.YMD : given);
    if (date == null && given != null) {
      throw BadLineException.spoilingFile("\"" + text + "\" is not a date in " + given.option());
    }
    if (date == null) {
      if (dates.size() > 1 || firstGuessed != null) {
        throw BadLineException.spoilingFile(ambiguity(text, readings));
      }
      date = dates.iterator().next();
    } else if (given == null && dates.size() > 1 && firstGuessed == null) {
      firstGuessed = text;
    }
    days.keySet().retainAll(readings.keySet());
    readings.forEach(
        (order, day) -> {
          LongSummaryStatistics seen = days.get(order);
          if (seen != null) {
            seen.accept(day.toEpochDay());
          }
        });
    return date;
  }

  /** Call at the end of each file. */
  void checkGuess(String file) throws TraceException {
    LongSummaryStatistics guessed = days.get(DateOrder.YMD);
    if (firstGuessed != null
        && (guessed == null
            || days.values().stream().anyMatch(other -> span(other) < span(guessed)))) {
      throw new TraceException(file + ": " + ambiguity(firstGuessed, readings(firstGuessed)));
    }
  }

  /** A date that can mean only one thing means that in every order. */
  private static Map<DateOrder, LocalDate> readings(String text) {
    Map<DateOrder, LocalDate> readings = new EnumMap<>(DateOrder.class);
    String[] parts = parts(text);
    for (DateOrder order : DateOrder.values()) {
      DateOrder used = parts[0].length() == 4 ? DateOrder.YMD : order;
      LocalDate date = used.dateOf(parts[0], parts[1], parts[2]);
      if (date != null) {
        readings.put(order, date);
      }
    }
    return readings;
  }

  /** Three numbers. The year comes first if the month has a name. */
  private static String[] parts(String text) {
    Matcher name = MONTH_NAME.matcher(text);
    if (name.find()) {
      String[] dayAndYear = SEPARATOR.split(text.replaceFirst("^\\D+", ""), -1);
      int month = MONTHS.indexOf(name.group().toLowerCase(Locale.ROOT)) + 1;
      return new String[] {dayAndYear[1], Integer.toString(month), dayAndYear[0]};
    }
    String[] parts = SEPARATOR.split(text, -1);
    int month = text.length() - 4;
    return parts.length == 3
        ? parts
        : new String[] {
          text.substring(0, month), text.substring(month, month + 2), text.substring(month + 2)
        };
  }

  private static String ambiguity(String text, Map<DateOrder, LocalDate> readings) {
    return "the date \""
        + text
        + "\" is ambiguous. Give "
        + readings.entrySet().stream()
            .map(reading -> reading.getKey().option() + " for " + reading.getValue())
            .collect(joining(", or "));
  }

  private static long span(LongSummaryStatistics days) {
    return days.getMax() - days.getMin();
  }
}
