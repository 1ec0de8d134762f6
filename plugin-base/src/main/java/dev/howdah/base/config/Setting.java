package dev.howdah.base.config;

import dev.howdah.policy.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils;

/**
 * One key of the site files, with its type, default, bounds and meaning. It takes what Hadoop takes
 * for a key of that type, with variables expanded and white space trimmed.
 */
public final class Setting<T> {
  /** A size with no limit of its own. */
  static final long AUTO_BYTES = Long.MAX_VALUE;

  private final String key;
  private final String defaultText;
  private final String expected;
  private final Function<String, T> parser;
  private final String description;

  private Setting(
      String key,
      String defaultText,
      String expected,
      Function<String, T> parser,
      String description) {
    this.key = key;
    this.defaultText = defaultText;
    this.expected = expected;
    this.parser = parser;
    this.description = description;
  }

  /** Suffixes are powers of 1024: {@code 16g}, {@code 16 GB}, {@code 1.5TiB}. */
  static Setting<Long> bytes(String key, String defaultText, String description) {
    return new Setting<>(
        key, defaultText, "a size such as 512m or 1.5t", Units::parseBytes, description);
  }

  /** The same, or by default {@code auto}, which is {@link #AUTO_BYTES}. */
  static Setting<Long> bytesOrAuto(String key, String description) {
    return new Setting<>(
        key,
        "auto",
        "a size such as 512m or 1.5t, or auto",
        text -> text.equalsIgnoreCase("auto") ? AUTO_BYTES : Units.parseBytes(text),
        description);
  }

  static Setting<Boolean> flag(String key, boolean defaultValue, String description) {
    return new Setting<>(
        key, Boolean.toString(defaultValue), "true or false", Units::parseFlag, description);
  }

  static Setting<Integer> integer(
      String key, int defaultValue, int min, int max, String description) {
    return new Setting<>(
        key,
        Integer.toString(defaultValue),
        "a whole number from " + min + " to " + max,
        text ->
            within(min, max, text.matches("0[xX].*") ? Long.decode(text) : Long.parseLong(text)),
        description);
  }

  /** A duration, in milliseconds unless it has a unit. */
  static Setting<Integer> millis(
      String key, int defaultValue, int min, int max, String description) {
    return new Setting<>(
        key,
        Integer.toString(defaultValue),
        "a time from %dms to %s".formatted(min, Units.formatDuration(Duration.ofMillis(max))),
        text ->
            within(
                min,
                max,
                Units.parseDuration(text.matches("\\d+") ? text + "ms" : text).toMillis()),
        description);
  }

  static Setting<String> text(String key, String defaultText, String description) {
    return new Setting<>(key, defaultText, "text", text -> text, description);
  }

  static <E extends Enum<E>> Setting<E> choice(String key, E defaultValue, String description) {
    Class<E> type = defaultValue.getDeclaringClass();
    return new Setting<>(
        key,
        defaultValue.name().toLowerCase(Locale.ROOT),
        Stream.of(type.getEnumConstants())
            .map(each -> each.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.joining(", ", "one of ", "")),
        text -> Enum.valueOf(type, text.toUpperCase(Locale.ROOT)),
        description);
  }

  /** {@code file://} may precede each, as in Hadoop's own lists of directories. */
  static Setting<List<Path>> directories(String key, String defaultText, String description) {
    return new Setting<>(
        key,
        defaultText,
        "absolute directories, separated by commas",
        text ->
            StringUtils.getTrimmedStringCollection(text).stream()
                .map(Setting::parseDirectory)
                .distinct()
                .toList(),
        description);
  }

  public String key() {
    return key;
  }

  public String defaultText() {
    return defaultText;
  }

  /** The values that it takes, in words. */
  public String expected() {
    return expected;
  }

  /** Its meaning, in Markdown, for the reference. */
  public String description() {
    return description;
  }

  /** The same setting for one daemon alone, in the way of Hadoop's {@code key.ns.nn}. */
  Setting<T> suffixed(String suffix) {
    return new Setting<>(key + "." + suffix, defaultText, expected, parser, description);
  }

  /**
   * Reads the value; a blank one is the default.
   *
   * @throws IllegalArgumentException naming the key, its value and what was expected
   */
  public T in(Configuration site) {
    String text = site.getRaw(key);
    try {
      text = site.getTrimmed(key, ""); // Throws if its variables refer to each other.
      return parser.apply(text.isEmpty() ? defaultText : text);
    } catch (IllegalArgumentException | IllegalStateException | ArithmeticException e) {
      throw new IllegalArgumentException(
          key + " must be " + expected + ", but is \"" + text + "\"", e);
    }
  }

  private static int within(int min, int max, long value) {
    if (value < min || value > max) {
      throw new IllegalArgumentException("out of bounds");
    }
    return (int) value;
  }

  private static Path parseDirectory(String text) {
    Path directory = Path.of(text.replaceFirst("^file:(//)?", ""));
    if (!directory.isAbsolute() || text.contains("${")) {
      throw new IllegalArgumentException("relative, or with a variable that is not set");
    }
    return directory.normalize();
  }
}
