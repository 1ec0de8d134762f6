package dev.howdah.policy.document;

import dev.howdah.policy.Affinity;
import dev.howdah.policy.Glob;
import dev.howdah.policy.Units;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Parsers of single values. Each throws {@link IllegalArgumentException} with the remedy. */
public final class Values {
  private Values() {}

  public static Affinity affinity(String text) {
    return new Affinity(share(text));
  }

  /** Reads a constant in any letter case. */
  public static <E extends Enum<E>> Function<String, E> choice(Class<E> type) {
    return text ->
        Arrays.stream(type.getEnumConstants())
            .filter(constant -> word(constant).equalsIgnoreCase(text.strip().replace('_', '-')))
            .findAny()
            .orElseThrow(
                () ->
                    wanted(
                        Arrays.stream(type.getEnumConstants())
                            .map(Values::word)
                            .collect(Collectors.joining(", ", "one of ", "")),
                        text));
  }

  /** A constant as documents spell it: {@code cache-local}. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static double share(String text) {
    if (text.strip().matches("\\+?(\\d{1,20}\\.?\\d{0,30}|\\.\\d{1,30})([eE][-+]?\\d{1,3})?")) {
      double share = Double.parseDouble(text);
      if (share <= 1) {
        return share;
      }
    }
    throw wanted("a number from 0 to 1, such as 0.25", text);
  }

  static Glob pathGlob(String text) {
    if (!text.startsWith("/") && !text.startsWith("**")) {
      throw wanted("a path that starts with / or **, with no hdfs:// before it", text);
    }
    return new Glob(text.replaceFirst("(?<=.)/$", ""));
  }

  /** A pattern whose matches are searched for, which must not take a walk of every directory. */
  public static Glob rootedGlob(String text) {
    if (!text.startsWith("/")) {
      throw wanted("a path that starts with /, with no hdfs:// before it", text);
    }
    if (text.matches("(?s).*(?<!\\\\)[{\\[].*")) {
      throw wanted("a pattern with only * and ?; put \\ before a { or [ that is in a name", text);
    }
    return pathGlob(text.replaceAll("/+", "/"));
  }

  /** Whether a policy can name it; a pattern or a list in one string would match no node. */
  public static boolean isHost(String text) {
    return !text.isEmpty()
        && text.length() <= 255
        && text.chars().noneMatch(each -> each <= ' ' || "*?,".indexOf(each) >= 0);
  }

  static String host(String text) {
    if (!isHost(text)) {
      throw wanted("one host name in full, as the status shows it", text);
    }
    return text;
  }

  static boolean flag(String text) {
    try {
      return Units.parseFlag(text);
    } catch (IllegalArgumentException e) {
      throw wanted("true or false", text);
    }
  }

  public static Function<String, Integer> count(int least, int most) {
    return text -> count(text, least, most, "");
  }

  /** A count, or {@code auto} as empty. */
  static Function<String, OptionalInt> countOrAuto(int most) {
    return text ->
        text.strip().equalsIgnoreCase("auto")
            ? OptionalInt.empty()
            : OptionalInt.of(count(text, 0, most, "auto or "));
  }

  public static Function<String, Duration> duration(Duration least, Duration most) {
    return text -> {
      Duration value = Units.parseDuration(text);
      if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
        throw wanted(
            "from " + Units.formatDuration(least) + " to " + Units.formatDuration(most), text);
      }
      return Duration.ofMillis(value.toMillis());
    };
  }

  private static int count(String text, int least, int most, String alternative) {
    if (text.strip().matches("\\d{1,9}(\\.0)?")) {
      int value = Integer.parseInt(text.strip().replace(".0", ""));
      if (value >= least && value <= most) {
        return value;
      }
    }
    throw wanted(alternative + "a whole number from " + least + " to " + most, text);
  }

  private static IllegalArgumentException wanted(String what, String text) {
    return new IllegalArgumentException("must be " + what + ", but is \"" + text + "\"");
  }
}
