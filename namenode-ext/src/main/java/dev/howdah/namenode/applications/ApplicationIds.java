package dev.howdah.namenode.applications;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a YARN application in what an engine says of itself. */
public final class ApplicationIds {
  public static final String PREFIX = "application_";

  /**
   * Spark gives the application's id, MapReduce an attempt's, and Tez that of a DAG, a vertex or an
   * attempt. The job hook gives the job's. All begin with the same two numbers.
   */
  private static final Pattern ID =
      Pattern.compile(
          "(?:application|attempt|dag|vertex|howdah_hook_plan_job)_(\\d{1,19}_\\d{4,10})(?!\\d)");

  private ApplicationIds() {}

  /**
   * The two numbers of the first id, as in {@code 1700000000000_0001}. A later one is of whoever
   * launched the application.
   */
  static @Nullable String digitsInContext(String callerContext) {
    if (callerContext.isEmpty()) {
      return null;
    }
    Matcher id = ID.matcher(callerContext);
    return id.find() ? id.group(1) : null;
  }

  /** The first id, as YARN prints it; empty if there is none. */
  public static String inContext(String callerContext) {
    String digits = digitsInContext(callerContext);
    return digits == null ? "" : PREFIX + digits;
  }

  /** The two numbers that follow the prefix, and end at an underscore. */
  static @Nullable String digitsAfter(String prefix, String text) {
    int start = text.indexOf(prefix);
    if (start < 0) {
      return null;
    }
    start += prefix.length();
    int middle = text.indexOf('_', start);
    int end = middle < 0 ? -1 : text.indexOf('_', middle + 1);
    return end < 0 ? null : text.substring(start, end);
  }
}
