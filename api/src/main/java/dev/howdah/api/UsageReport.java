package dev.howdah.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads rolled up over a period: the reply of {@code GET v1/top} and {@code v1/report} with {@code
 * by}.
 *
 * @param seconds the time that the rows really cover, up to now
 * @param all the sums over every row, shown or not; left out unless the caller may see them all
 * @param incomplete there were too many names, so those that read least are missing or too low
 */
public record UsageReport(
    String by, long seconds, List<Row> rows, @Nullable Row all, boolean incomplete) {
  /** What is rolled up. */
  public enum By {
    TABLE,
    QUEUE,
    USER,
    /** Each from its first hit on. */
    FILE
  }

  /**
   * The reads of one table, queue, user or file. Short-circuit opens are not among the bytes.
   *
   * @param hitBytes which no disk had to read
   * @param readAheadBytes the part of {@code missBytes} that was in memory when its reader came
   * @param taskSecondsSaved an estimate
   * @param hitBytesPerSecond as measured, as is that of misses; left out without such reads
   */
  public record Row(
      String name,
      long hitBytes,
      long missBytes,
      long readAheadBytes,
      double taskSecondsSaved,
      long shortCircuitHits,
      long shortCircuitMisses,
      @Nullable Long hitBytesPerSecond,
      @Nullable Long missBytesPerSecond) {}

  /** What the hits on one file have saved, in {@code v1/top} without {@code by}. */
  public record FileGain(String path, long hitBytes, double taskSecondsSaved) {}
}
