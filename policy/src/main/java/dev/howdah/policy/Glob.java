package dev.howdah.policy;

import static java.util.Comparator.comparingInt;

import java.util.BitSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pattern in which {@code *} is any run of characters, {@code ?} is any one, and a backslash
 * takes the next literally. Letter case matters.
 *
 * <p>Beyond reading the pattern once, a match takes at most {@link #cost} steps for each character
 * of the text.
 */
public final class Glob {
  public static final int MAX_LENGTH = 512;
  public static final Glob ANY = new Glob("*");

  private final String pattern;

  /** Its longest run of plain characters. Most paths lack it, which is quick to find out. */
  private final String literal;

  public Glob(String pattern) {
    if (pattern.isEmpty() || pattern.length() > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "a pattern must have 1 to " + MAX_LENGTH + " characters, but has " + pattern.length());
    }
    this.pattern = pattern;
    literal =
        Stream.of(pattern.split("[*?\\\\]", -1)).max(comparingInt(String::length)).orElseThrow();
  }

  public String pattern() {
    return pattern;
  }

  public boolean matches(String text) {
    int at = 0;
    int read = 0;
    // Only the last star is ever tried again, one character further on.
    int afterStar = -1;
    int starEnd = 0;
    while (read < text.length()) {
      if (at < pattern.length() && pattern.charAt(at) == '*') {
        afterStar = ++at;
        starEnd = read;
        if (at == pattern.length()) {
          return true;
        }
        continue;
      }
      int character = text.codePointAt(read);
      int next = at < pattern.length() ? after(at, character) : -1;
      if (next >= 0) {
        at = next;
        read += Character.charCount(character);
      } else if (afterStar >= 0) {
        starEnd += Character.charCount(text.codePointAt(starEnd));
        read = starEnd;
        at = afterStar;
      } else {
        return false;
      }
    }
    while (at < pattern.length() && pattern.charAt(at) == '*') {
      at++;
    }
    return at == pattern.length();
  }

  /** Its length from the first star on: the positions that a match may have to keep trying. */
  public int cost() {
    return pattern.equals("*") || pattern.indexOf('*') < 0
        ? 0
        : pattern.length() - pattern.indexOf('*');
  }

  /**
   * Whether it matches the path or a directory above it. Here {@code *} and {@code ?} stop at a
   * slash, and {@code **} does not.
   */
  public boolean covers(String path) {
    return pattern.equals("/") || (path.contains(literal) && walk(path, false));
  }

  /** Whether it could cover something below this directory. */
  public boolean mayCoverBelow(String directory) {
    return walk(directory.endsWith("/") ? directory : directory + "/", true);
  }

  /** The deepest directory or file that all of a path pattern's matches are, or lie under. */
  public String root() {
    int end = 0;
    while (end < pattern.length() && "*?\\".indexOf(pattern.charAt(end)) < 0) {
      end++;
    }
    return end == pattern.length()
        ? pattern
        : pattern.substring(0, Math.max(1, pattern.lastIndexOf('/', end)));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Glob glob && pattern.equals(glob.pattern);
  }

  @Override
  public int hashCode() {
    return pattern.hashCode();
  }

  @Override
  public String toString() {
    return pattern;
  }

  private boolean walk(String text, boolean textMayGoOn) {
    BitSet reached = new BitSet();
    BitSet next = new BitSet();
    reach(reached, 0);
    for (int i = 0; i < text.length() && !reached.isEmpty(); ) {
      int character = text.codePointAt(i);
      i += Character.charCount(character);
      boolean isSlash = character == '/';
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
    return textMayGoOn ? !reached.isEmpty() : reached.get(pattern.length());
  }

  private void step(int at, int character, boolean isSlash, BitSet next) {
    char token = pattern.charAt(at);
    if (token == '*') {
      if (!isSlash || pattern.startsWith("**", at)) {
        reach(next, at);
      }
    } else if (!isSlash || token != '?') {
      int following = after(at, character);
      if (following >= 0) {
        reach(next, following);
      }
    }
  }

  /** The position after one that is no star, or -1 if that does not take the character. */
  private int after(int at, int character) {
    char token = pattern.charAt(at);
    if (token == '?') {
      return at + 1;
    }
    int literal = token == '\\' && at + 1 < pattern.length() ? at + 1 : at;
    return pattern.codePointAt(literal) == character
        ? literal + Character.charCount(character)
        : -1;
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
