package dev.howdah.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is kept by order: the reply of {@code GET v1/rules}.
 *
 * @param rules those of the policy's {@code cache} list, in its order; none but for an operator
 * @param holds the caller's own, or for an operator all
 */
public record RuleReport(List<Rule> rules, List<Hold> holds, boolean restricted) {
  /**
   * One rule and the files that it wants.
   *
   * @param partitions with {@code keep} newest
   * @param time with {@code keep} written
   * @param coverage left out until its tree has been walked
   * @param problem why it keeps less than it says
   */
  public record Rule(
      String path,
      String keep,
      @Nullable Integer partitions,
      @Nullable String time,
      long files,
      @Nullable Coverage coverage,
      @Nullable String problem) {}

  /**
   * An order to warm a path, or to keep it out, which has not run out.
   *
   * @param kind {@code hold} or {@code keep-out}
   */
  public record Hold(String path, String kind, String user, long secondsLeft) {}
}
