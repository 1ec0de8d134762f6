package dev.howdah.replay.input;

import java.util.regex.Pattern;

/** Reads the numbers in a trace, with a decimal point or comma. No locale is guessed. */
public final class TraceNumbers {
  /** Enough for seconds since 1970, and too few for milliseconds since then. */
  private static final long LAST_SECOND = 100_000_000_000L;

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d{1,30}([.,]\\d{0,30})?|[.,]\\d{1,30})([eE][+-]?\\d{1,3})?");
  private static final Pattern FRACTION_OR_THOUSANDS = Pattern.compile("[1-9]\\d{0,2}[.,]\\d{3}");

  private TraceNumbers() {}

  public static long millis(String field, String seconds) throws BadLineException {
    return Math.round(1000 * decimal(field, seconds, LAST_SECOND));
  }

  public static long whole(String field, String text, long max) throws BadLineException {
    double value = decimal(field, unambiguous(field, text), max);
    if (value != Math.rint(value)) {
      throw bad(field, text, "is not a whole number");
    }
    return (long) value;
  }

  /** Any long, with all its digits. */
  public static long id(String field, String text) throws BadLineException {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw bad(field, text, "is not a whole number of 64 bits");
    }
  }

  public static double decimal(String field, String text, long max) throws BadLineException {
    double value = isPlain(text) ? Double.parseDouble(text) : spelled(field, text);
    if (!(value >= 0 && value <= (double) max)) {
      throw bad(field, text, "is not from 0 to " + max);
    }
    return value;
  }

  /** Refuses {@code 1,234} and {@code 1.234}, where a fraction is not to be expected. */
  public static String unambiguous(String field, String text) throws BadLineException {
    if (FRACTION_OR_THOUSANDS.matcher(text).matches()) {
      throw bad(field, text, "could be a fraction or thousands; do not group digits");
    }
    return text;
  }

  private static double spelled(String field, String text) throws BadLineException {
    if (!DECIMAL.matcher(text).matches()) {
      throw bad(field, text, "is not a number such as 1234.5; do not group digits");
    }
    return Double.parseDouble(unambiguous(field, text).replace(',', '.'));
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
    return new BadLineException(field + " \"" + TextFile.shortened(text) + "\" " + fault);
  }
}
