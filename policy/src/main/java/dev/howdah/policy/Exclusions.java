package dev.howdah.policy;

import java.util.List;
import java.util.Optional;

/**
 * What Howdah leaves alone.
 *
 * @param paths files that are never cached, whoever reads them
 * @param readers whose reads are never steered, and never count towards caching a block
 */
public record Exclusions(List<Glob> paths, List<ApplicationMatch> readers) {
  /**
   * The staging directories of MapReduce, Spark, Hive and Tez, and HBase, which has its own cache.
   */
  public static final Exclusions DEFAULT =
      new Exclusions(
          List.of(
              new Glob("**/.staging"),
              new Glob("**/.sparkStaging"),
              new Glob("**/.hive-staging*"),
              new Glob("**/.tez"),
              new Glob("/hbase"),
              new Glob("/apps/hbase")),
          List.of());

  public Exclusions {
    paths = List.copyOf(paths);
    readers = List.copyOf(readers);
  }

  /** The first pattern that covers the file. */
  public Optional<Glob> ruleFor(String path) {
    for (Glob pattern : paths) {
      if (pattern.covers(path)) {
        return Optional.of(pattern);
      }
    }
    return Optional.empty();
  }

  /** Whether it is one of the default patterns for the engines' staging directories. */
  public static boolean isStaging(Glob pattern) {
    return pattern.pattern().startsWith("**") && DEFAULT.paths.contains(pattern);
  }

  public boolean excludes(Application reader) {
    return readers.stream().anyMatch(match -> match.matches(reader));
  }
}
