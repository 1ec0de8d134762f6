package dev.howdah.replay.input;

import org.jspecify.annotations.Nullable;

/**
 * The lines that are missing from a replay for one cause.
 *
 * @param first where that was first seen: the file, the line's number and its text
 */
public record LostLines(long lines, @Nullable String first) {
  public static final LostLines NONE = new LostLines(0, null);

  public LostLines plus(LostLines later) {
    return new LostLines(lines + later.lines, first == null ? later.first : first);
  }
}
