package dev.howdah.policy;

/**
 * How the NameNode's replies lead clients to the cache.
 *
 * @param reads whether a cached replica is put first for readers
 */
public record Steering(boolean reads) {
  public static final Steering DEFAULT = new Steering(true);
}
