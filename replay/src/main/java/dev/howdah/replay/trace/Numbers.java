package dev.howdah.replay.trace;

import java.util.regex.Pattern;

/** Reads the numbers in a trace, as programs and spreadsheets write them. */
final class Numbers {
  /** Enough for seconds since 1970, and too few for milliseconds since then. */
  private static final long LAST_SECOND = 100_000_000_000L;

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})([eE][+-]?\\d{1,3})?");
  private static final Pattern GROUPED =
      Pattern.compile("[1-9]\\d{0,2}([,' _\u00a0\u202f\u2019]\\d{3}){1,6}(\\.\\d{1,9})?");
  private static final Pattern GROUPED_BY_POINTS =
      Pattern.compile("[1-9]\\d{0,2}((\\.\\d{3}){2,6}(,\\d{1,9})?|\\.\\d{3},\\d{1,9})");
  private static final Pattern GROUPED_BEFORE_COMMA =
      Pattern.compile("[1-9]\\d{0,2}([' \u00a0\u202f\u2019]\\d{3}){1,6},\\d{1,9}");
  private static final Pattern EITHER_WAY = Pattern.compile("[1-9]\\d{0,2},\\d{3}");

  private Numbers() {}

  static long millis(String field, String seconds) throws BadLineException {
    return Math.round(1000 * decimal(field, seconds, LAST_SECOND));
  }

  static long whole(String field, String text, long most) throws BadLineException {
    boolean grouped = text.indexOf(',') >= 0 && EITHER_WAY.matcher(text).matches();
    double value = decimal(field, grouped ? text.replace(",", "") : text, most);
    if (value != Math.rint(value)) {
      throw bad(field, text, "is not a whole number");
    }
    return (long) value;
  }

  static double decimal(String field, String text, long most) throws BadLineException {
    double value = isPlain(text) ? Double.parseDouble(text) : spelled(field, text);
    if (!(value >= 0 && value <= (double) most)) {
      throw bad(field, text, "is not from 0 to " + most);
    }
    return value;
  }

  private static double spelled(String field, String text) throws BadLineException {
    if (EITHER_WAY.matcher(text).matches()) {
      throw bad(field, text, "could be a fraction or thousands; write it without the comma");
    }
    String plain;
    if (GROUPED_BEFORE_COMMA.matcher(text).matches()) {
      plain = text.replaceAll("[^\\d,]", "").replace(',', '.');
    } else if (GROUPED.matcher(text).matches()) {
      plain = text.replaceAll("[^\\d.]", "");
    } else if (GROUPED_BY_POINTS.matcher(text).matches()) {
      plain = text.replace(".", "").replace(',', '.');
    } else {
      plain = text.replace(',', '.');
    }
    if (!DECIMAL.matcher(plain).matches()) {
      throw bad(field, text, "is not a number");
    }
    return Double.parseDouble(plain);
  }

  private static boolean isPlain(String text) {
    int points = 0;
    for (int at = 0; at < text.length(); at++) {
      char next = text.charAt(at);
      if (next == '.') {
        points++;
      } else if (next < '0' || next > '9') {
        return false;
      }
    }
    return points <= 1 && text.length() > points;
  }

  private static BadLineException bad(String field, String text, String fault) {
    return new BadLineException(field + " \"" + Source.shortened(text) + "\" " + fault);
  }
}
