package dev.howdah.namenode.rules;

/**
 * An order to warm a path or to evict it. It is stored, so the names are fixed. Times are the
 * calendar's, since another NameNode may read them.
 *
 * @param warm false for an order to evict, whose time is that for which the path is kept out
 * @param byOwner the user is no operator, so the hold counts towards their quota
 * @param atMillis files that have been written since are not part of it
 */
public record HoldOrder(
    String path, boolean warm, String user, boolean byOwner, long atMillis, long untilMillis) {
  boolean covers(String other) {
    return covers(path, other);
  }

  boolean isBelow(String directory) {
    return covers(directory, path) && !path.equals(directory);
  }

  boolean overlaps(String other) {
    return covers(path, other) || covers(other, path);
  }

  private static boolean covers(String directory, String path) {
    return directory.equals("/") || path.equals(directory) || path.startsWith(directory + "/");
  }
}
