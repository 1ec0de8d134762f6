package dev.howdah.cacheadmin.output;

import static dev.howdah.policy.Units.formatBytes;

import dev.howdah.api.Coverage;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Numbers as the verbs print them. A dash stands for one that is not known. */
public final class Figures {
  public static final String NONE = "-";

  private Figures() {}

  public static String percent(@Nullable Double share) {
    return share == null ? NONE : String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }

  public static String decimal(@Nullable Double value) {
    return value == null ? NONE : String.format(Locale.ROOT, "%.2f", value);
  }

  /** To three figures, for a value of any scale. */
  public static String significant(@Nullable Double value) {
    return value == null ? NONE : String.format(Locale.ROOT, "%.3g", value);
  }

  public static String hitShare(long hitBytes, long missBytes) {
    return hitBytes + missBytes == 0 ? NONE : percent((double) hitBytes / (hitBytes + missBytes));
  }

  public static String hitsAndMisses(long hitBytes, long missBytes) {
    return "%s (%s from the cache, %s from disk)"
        .formatted(hitShare(hitBytes, missBytes), formatBytes(hitBytes), formatBytes(missBytes));
  }

  public static String cached(Coverage coverage) {
    return "%s of %s cached%s (%s of %s)%s"
        .formatted(
            coverage.cachedBlocks(),
            count(coverage.blocks(), "block"),
            coverage.partialBlocks() == 0 ? "" : ", and " + coverage.partialBlocks() + " in part",
            formatBytes(coverage.cachedBytes()),
            formatBytes(coverage.bytes()),
            coverage.isSettled() ? "" : ", " + coverage.blocksUnderWay() + " under way");
  }

  /** In the largest unit of which there are at least two. */
  public static String time(@Nullable Double seconds) {
    if (seconds == null) {
      return NONE;
    } else if (seconds < 2) {
      return String.format(Locale.ROOT, "%.0f ms", seconds * 1000);
    } else if (seconds < 120) {
      return String.format(Locale.ROOT, "%.1f s", seconds);
    } else if (seconds < 7200) {
      return String.format(Locale.ROOT, "%.1f min", seconds / 60);
    }
    return String.format(Locale.ROOT, "%.1f h", seconds / 3600);
  }

  /** With a noun whose plural takes an s: {@code 1 block}, {@code 2 blocks}. */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
