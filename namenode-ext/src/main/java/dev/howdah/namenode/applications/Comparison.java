package dev.howdah.namenode.applications;

import org.jspecify.annotations.Nullable;

/**
 * One recurring application in mode observe against active, with the names of {@code GET
 * v1/report}.
 */
public record Comparison(
    String name,
    @Nullable Runs observe,
    @Nullable Runs active,
    @Nullable Double runtimeSavedShare,
    @Nullable Double diskBytesSavedShare) {
  /** Means. */
  public record Runs(
      long runs,
      double runtimeSeconds,
      @Nullable Double runtimeDeviationSeconds,
      long readBytes,
      long diskBytes) {}

  static Comparison of(String name, Measured observe, Measured active) {
    boolean both = observe.runs() > 0 && active.runs() > 0;
    return new Comparison(
        name,
        runs(observe),
        runs(active),
        both ? saved(observe.seconds(), active.seconds()) : null,
        both ? saved(observe.diskBytes(), active.diskBytes()) : null);
  }

  private static @Nullable Runs runs(Measured measured) {
    if (measured.runs() == 0) {
      return null;
    }
    return new Runs(
        measured.runs(),
        measured.seconds(),
        measured.runs() < 2 ? null : Math.sqrt(measured.squares() / (measured.runs() - 1.0)),
        Math.round(measured.readBytes()),
        Math.round(measured.diskBytes()));
  }

  private static @Nullable Double saved(double before, double after) {
    return before > 0 ? 1 - after / before : null;
  }
}
