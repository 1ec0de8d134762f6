package dev.howdah.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The reply of {@code GET v1/explain}. The sums are over all pages of its blocks, and are those of
 * a {@link Coverage}.
 *
 * @param blocksByReason how many blocks have each reason
 */
public record PathExplanation(
    String path,
    String mode,
    int files,
    long bytes,
    long cachedBlocks,
    long cachedBytes,
    long partialBlocks,
    Map<String, Integer> blocksByReason,
    List<BlockExplanation> blocks) {
  /** One block, in words and numbers. */
  public record BlockExplanation(
      String path,
      int index,
      long blockId,
      long bytes,
      long cachedBytes,
      boolean cached,
      String reason,
      String explanation,
      @Nullable String remedy,
      List<CachedCopy> copies,
      int reads,
      @Nullable Double goodness,
      @Nullable Double bid,
      @Nullable Long idleSeconds,
      @Nullable String lastReader,
      @Nullable String excludedBy,
      @Nullable Outranker outrankedBy) {}

  /**
   * The copy that a block had to replace when it was last offered. Its path is shown to those who
   * can read it.
   */
  public record Outranker(String host, String tier, double goodness, @Nullable String path) {}
}
