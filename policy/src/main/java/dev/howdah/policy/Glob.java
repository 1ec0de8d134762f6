package dev.howdah.policy;

import java.util.BitSet;

/**
 * A pattern in which {@code *} is any run of characters, {@code ?} is any one, and a backslash
 * takes the next literally. Letter case matters.
 *
 * <p>Matching walks the text once with the set of possible positions in the pattern, so no pattern
 * can make it backtrack.
 */
public record Glob(String pattern) {
  public static final int MAX_LENGTH = 512;
  public static final Glob ANY = new Glob("*");

  public Glob {
    if (pattern.isEmpty() || pattern.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "a pattern must have 1 to " + MAX_LENGTH + " characters, but has " + pattern.length());
    }
  }

  public boolean matches(String text) {
    return pattern.equals("*") || walk(text, false);
  }

  /**
   * Whether it matches the path or a folder above it. Here {@code *} and {@code ?} stop at a slash,
   * and {@code **} does not.
   */
  public boolean covers(String path) {
    return pattern.equals("/") || walk(path, true);
  }

  private boolean walk(String text, boolean isPath) {
    BitSet reached = new BitSet();
    BitSet next = new BitSet();
    reach(reached, 0);
    for (int i = 0; i < text.length() && !reached.isEmpty(); ) {
      int character = text.codePointAt(i);
      i += Character.charCount(character);
      boolean isSlash = isPath && character == '/';
      if (isSlash && reached.get(pattern.length())) {
        return true;
      }
      next.clear();
      for (int at = reached.nextSetBit(0);
          at >= 0 && at < pattern.length();
          at = reached.nextSetBit(at + 1)) {
        step(at, character, isSlash, next);
      }
      BitSet spare = reached;
      reached = next;
      next = spare;
    }
    return reached.get(pattern.length());
  }

  private void step(int at, int character, boolean isSlash, BitSet next) {
    char token = pattern.charAt(at);
    if (token == '*') {
      if (!isSlash || pattern.startsWith("**", at)) {
        reach(next, at);
      }
    } else if (token == '?') {
      if (!isSlash) {
        reach(next, at + 1);
      }
    } else {
      int literal = token == '\\' && at + 1 < pattern.length() ? at + 1 : at;
      if (pattern.codePointAt(literal) == character) {
        reach(next, literal + Character.charCount(character));
      }
    }
  }

  /** Marks a position, and those after it that need no further character. */
  private void reach(BitSet positions, int from) {
    for (int at = from; !positions.get(at); at++) {
      positions.set(at);
      if (at == pattern.length() || pattern.charAt(at) != '*') {
        break;
      }
    }
  }
}
