package dev.howdah.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One YARN application, with the names of {@code GET v1/applications/ID}.
 *
 * @param shortCircuitBytes the part of its hits and misses that was not seen: each block that was
 *     handed to a short-circuit reader counts whole
 * @param missBytesByVerdict by what became of the offer that followed each miss
 * @param recurring left out if the viewer may not see it
 */
public record RunFacts(
    String id,
    String name,
    String user,
    String queue,
    String type,
    String state,
    double affinity,
    String source,
    long hitBytes,
    long missBytes,
    long shortCircuitBytes,
    ReadAheadUse readAhead,
    double taskSecondsSaved,
    @Nullable Double runtimeSeconds,
    Map<String, Long> missBytesByVerdict,
    List<Misses> misses,
    @Nullable Placement placement,
    String explanation,
    @Nullable String remedy,
    @Nullable ApplicationFacts recurring) {
  /** As in {@link ReadAheadBytes}. What is wasted counts only if its listing named the run. */
  public record ReadAheadUse(long usedBytes, long lateBytes, long wastedBytes) {}

  /** One line of {@code GET v1/runs}. */
  public record Brief(
      String id,
      String name,
      String user,
      String queue,
      String state,
      long hitBytes,
      long missBytes,
      double taskSecondsSaved,
      @Nullable Double runtimeSeconds) {}

  /** Those of one reason. */
  public record Misses(String reason, long bytes, String explanation, @Nullable String remedy) {}

  /** Where its hinted tasks ran, and how long it waited for that. */
  public record Placement(
      long cacheLocalLaunches,
      long replicaLocalLaunches,
      long remoteLaunches,
      double cacheLocalShare,
      long skips,
      double waitedSeconds) {}
}
