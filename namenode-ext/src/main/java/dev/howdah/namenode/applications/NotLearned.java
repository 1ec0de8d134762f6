package dev.howdah.namenode.applications;

import dev.howdah.proto.Outcome;
import java.util.regex.Pattern;

/** Why a recurring application has no learned affinity. */
enum NotLearned {
  /** None has been traced to it, as when Spark sets no caller context. */
  NO_READS,
  /** Some of its reads can be timed, but not yet enough hits and misses. */
  TOO_FEW_SAMPLES,
  /** Its reads are short or short-circuit, so it waits for a cold run and a warm one. */
  UNTIMED_READS,
  /** The same, but its runs can never stand in. */
  SESSION;

  /** The names that Hive and Spark give to sessions, as recurring names. */
  private static final Pattern SESSION_NAME =
      Pattern.compile(
          "HIVE-#( /.*)?|Spark shell|PySparkShell|SparkR|SparkSQL::.*|Thrift JDBC/ODBC Server"
              + "|Spark Connect server|livy-session-#");

  /** A session's containers idle between queries, so their time says nothing of its input. */
  static Outcome lessIdleTime(Outcome outcome, RecurringApplication recurring) {
    return isSession(recurring) ? outcome.toBuilder().clearContainerMillis().build() : outcome;
  }

  private static boolean isSession(RecurringApplication recurring) {
    return SESSION_NAME.matcher(recurring.name).matches();
  }

  static NotLearned of(RecurringApplication recurring) {
    if (recurring.readTimes().hits() + recurring.readTimes().misses() > 0) {
      return TOO_FEW_SAMPLES;
    }
    if (recurring.hitBytes + recurring.missBytes + recurring.runTimes().runs() == 0) {
      return NO_READS;
    }
    return isSession(recurring) ? SESSION : UNTIMED_READS;
  }
}
