package dev.howdah.replay.trace;

import org.jspecify.annotations.Nullable;

/**
 * The lines that were left out because they could not be read.
 *
 * @param first its file, number, fault and text
 */
public record Unreadable(long lines, @Nullable String first) {
  static final Unreadable NONE = new Unreadable(0, null);

  Unreadable plus(Unreadable later) {
    return new Unreadable(lines + later.lines, first == null ? later.first : first);
  }
}
