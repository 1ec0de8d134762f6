package dev.howdah.replay.input;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The line that a logger writes in place of those that it has dropped. */
final class DropNotice {
  /** Log4j groups its digits as the daemon's locale does. */
  private static final String COUNT = "(\\d{1,3}(?:[^\\w:]\\d{3}){1,3}|\\d{1,12})";

  /** Those of log4j's asynchronous appender, of rsyslog (two) and of journald. */
  private static final Pattern NOTICE =
      Pattern.compile(
          String.join(
              "|",
              "Discarded " + COUNT + " messages due to",
              "(?<!\\d)(\\d{1,12}) messages lost due to rate-limiting",
              "message repeated (\\d{1,12}) times",
              "Suppressed (\\d{1,12}) messages from"));

  /** What follows may be a user's text, such as a path that reads like a notice. */
  private static final Pattern START_OF_EVENT = Pattern.compile("ugi=|\\{\"|src: ");

  private DropNotice() {}

  /** How many lines it says are missing; 0 if it is no notice. */
  static long linesDropped(String line) {
    if (!line.contains("message")) {
      return 0;
    }
    Matcher event = START_OF_EVENT.matcher(line);
    Matcher notice = NOTICE.matcher(line).region(0, event.find() ? event.start() : line.length());
    if (notice.find()) {
      for (int group = 1; group <= notice.groupCount(); group++) {
        if (notice.group(group) != null) {
          return Long.parseLong(notice.group(group).replaceAll("\\D", ""));
        }
      }
    }
    return 0;
  }
}
