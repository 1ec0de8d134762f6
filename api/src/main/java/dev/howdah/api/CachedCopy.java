package dev.howdah.api;

/**
 * One copy of a block, in {@code GET v1/explain}.
 *
 * @param bytes those of its block, or for a partial copy the room that it takes; 0 until filled
 * @param keptByRule a rule of the policy's {@code cache} list holds it
 */
public record CachedCopy(
    String host,
    String tier,
    long bytes,
    boolean filled,
    boolean partial,
    boolean pinned,
    boolean warmed,
    boolean keptByRule) {}
