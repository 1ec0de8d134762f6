package dev.howdah.replay.input;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The order of the year, the month and the day in a date that is all digits. */
public enum DateOrder {
  YMD,
  DMY,
  MDY;

  /** Null if the three numbers are no date in this order. */
  @Nullable LocalDate dateOf(String first, String second, String third) {
    return switch (this) {
      case YMD -> date(first, second, third);
      case DMY -> date(third, second, first);
      case MDY -> date(third, first, second);
    };
  }

  String option() {
    return "--date-order " + name().toLowerCase(Locale.ROOT);
  }

  private static @Nullable LocalDate date(String year, String month, String day) {
    if (year.length() < 2 || day.length() > 2 || month.length() > 2) {
      return null;
    }
    try {
      return LocalDate.of(
          Integer.parseInt(year) + (year.length() == 2 ? 2000 : 0),
          Integer.parseInt(month),
          Integer.parseInt(day));
    } catch (DateTimeException e) {
      return null;
    }
  }
}
