package dev.howdah.replay.format;

import java.util.List;

/**
 * One allowed call, as a NameNode's or Ranger's audit has it.
 *
 * @param paths those that it reads, lists or replaces; none if it is of no interest
 * @param context the caller context, or nothing
 * @param times how many such calls the line stands for
 */
record NameNodeCall(
    long millis, TraceEntry.Kind kind, List<String> paths, String user, String context, int times) {

  /** Only its time is of use. */
  static NameNodeCall ignored(long millis) {
    return new NameNodeCall(millis, TraceEntry.Kind.READ, List.of(), "", "", 0);
  }
}
