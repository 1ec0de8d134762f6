package dev.howdah.policy;

import java.time.Duration;

/**
 * Keeps files cached because of where they lie, whatever their goodness.
 *
 * @param path covers the whole tree below each match
 * @param partitions how many {@link Keep#NEWEST} keeps; 0 for the other kinds
 * @param time how long {@link Keep#WRITTEN} keeps a file after its last change; zero for the others
 */
public record CacheRule(Glob path, Keep keep, int partitions, Duration time) {
  public static final int MAX_RULES = 100;
  public static final int MAX_PARTITIONS = 10_000;
  public static final Duration DEFAULT_TIME = Duration.ofHours(1);

  /** Which of the tree's files. */
  public enum Keep {
    ALL,
    /** Those of its newest partitions, by their names. */
    NEWEST,
    /** Those that are being written, or have lately been. */
    WRITTEN
  }
}
