package dev.howdah.policy.readahead;

import java.util.List;

/**
 * A sign that some blocks may soon be read.
 *
 * @param context the caller context, which tells one job from another if there is one
 * @param folder the directory of the files
 * @param blocks in the order in which they were listed
 */
public record Announcement(
    Signal signal,
    String user,
    String context,
    String folder,
    Allowance quota,
    Iterable<Block> blocks) {

  /** What the caller did. */
  public enum Signal {
    LISTED,
    /** It asked where a range of a file is, as Iceberg and MapReduce do for a split. */
    LOCATED,
    /** Its reader has been sent to each block's first replica. */
    OPENED,
    WRITTEN
  }

  /** The share of the memory that all callers of one tenant may hold together. */
  public record Allowance(int tenant, double share) {}

  /** The volumes are named by their storage ids. */
  public record Block(long id, long bytes, List<String> volumes) {}

  /** The context without its ids: {@code SPARK_CLIENT_application_} for every Spark driver. */
  String callerKind() {
    int end = 0;
    while (end < context.length() && !Character.isDigit(context.charAt(end))) {
      end++;
    }
    return signal + " " + user + " " + context.substring(0, end);
  }
}
