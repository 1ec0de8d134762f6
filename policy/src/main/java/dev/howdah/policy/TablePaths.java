package dev.howdah.policy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Tells a table's folder from the directories that engines make inside it, by their names alone.
 */
public final class TablePaths {
  /** Such as 2026, 2026-12-31 or 20261231T10. */
  private static final String NUMBER = "\\d[\\d_:.T-]*+";

  /** Partitions, and what Hive, Delta, Hudi and the output committers keep beside them. */
  private static final Pattern INSIDE =
      Pattern.compile(
          "(?s)[^=]++=.*|(?:base|delta|delete_delta)_\\d.*|HIVE_UNION_SUBDIR_.*"
              + "|_delta_log|_temporary|\\.hoodie|\\.hive-staging.*|\\.spark-staging.*");

  private static final Pattern NUMBERED = Pattern.compile(NUMBER);
  private static final Pattern ORDERED = Pattern.compile("(?s)[^=]++=\\d.*|" + NUMBER);

  /** As Spark, Flink and Hive name Iceberg's data files, and as Trino does. */
  private static final Pattern ICEBERG_DATA =
      Pattern.compile("\\d{5}-\\d++-|\\d{8}_\\d{6}_\\d{5}_");

  private static final Pattern ICEBERG_METADATA =
      Pattern.compile("(?s).*\\.(?:metadata\\.json|avro|stats)|version-hint\\.text");

  private static final Pattern DIGITS = Pattern.compile("\\d++");
  private static final int WIDEST_NUMBER = 20;

  private TablePaths() {}

  /** The table of the file at this absolute path. */
  public static String tableOfFile(String path) {
    int slash = path.lastIndexOf('/');
    String name = path.substring(slash + 1);
    String table = tableOfDirectory(path.substring(0, Math.max(0, slash)));
    int last = table.lastIndexOf('/');
    boolean iceberg =
        table.endsWith("/data")
            ? ICEBERG_DATA.matcher(name).lookingAt()
            : table.endsWith("/metadata") && ICEBERG_METADATA.matcher(name).matches();
    return iceberg && last > 0 ? table.substring(0, last) : table;
  }

  /**
   * The directory itself, unless it lies inside a table. One directly below the root never does.
   */
  public static String tableOfDirectory(String path) {
    String[] names = path.split("/", -1);
    int end = Math.min(2, names.length);
    while (end < names.length && !names[end].isEmpty() && !INSIDE.matcher(names[end]).matches()) {
      end++;
    }
    while (end > 2 && NUMBERED.matcher(names[end - 1]).matches()) {
      end--;
    }
    return end < 2 ? "/" : String.join("/", Arrays.asList(names).subList(0, end));
  }

  /** Whether a directory of this name is a partition by a date or a number, which has an order. */
  public static boolean isOrderedPartition(String name) {
    return ORDERED.matcher(name).matches();
  }

  /** Orders the names of sibling partitions, with {@code day=10} before {@code day=9}. */
  public static List<String> newestFirst(List<String> names) {
    return names.stream()
        .map(name -> Map.entry(padded(name), name))
        .sorted(Map.Entry.<String, String>comparingByKey().reversed())
        .map(Map.Entry::getValue)
        .toList();
  }

  private static String padded(String name) {
    return DIGITS
        .matcher(name)
        .replaceAll(
            number ->
                "0".repeat(Math.max(0, WIDEST_NUMBER - number.group().length())) + number.group());
  }
}
