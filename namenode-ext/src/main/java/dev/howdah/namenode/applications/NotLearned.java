package dev.howdah.namenode.applications;

import dev.howdah.policy.learning.ReadTimes;
import dev.howdah.policy.learning.RunTimes;
import dev.howdah.proto.Outcome;
import java.util.regex.Pattern;

/** Why a recurring application has no learned affinity. */
enum NotLearned {
  /** None has been traced to it, as when Spark sets no caller context. */
  NO_READS,
  /** It has timed reads, or both a cold run and a warm one, but not yet enough of each kind. */
  TOO_FEW_SAMPLES,
  /** What missed and what hit differ too much in size to be compared. */
  UNLIKE_RUNS,
  /** It has an estimate, but its samples differ too much among themselves. */
  INTERVAL_TOO_WIDE,
  /** Its reads are short or short-circuit, so it waits for cold runs and warm ones. */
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
    ReadTimes reads = recurring.readTimes();
    RunTimes runs = recurring.runTimes();
    if (recurring.estimate().isPresent()) {
      return INTERVAL_TOO_WIDE;
    }
    if (reads.samples().areUnlike() || runs.samples().areUnlike()) {
      return UNLIKE_RUNS;
    }
    if (reads.hits() + reads.misses() > 0 || (runs.cold().runs() > 0 && runs.warm().runs() > 0)) {
      return TOO_FEW_SAMPLES;
    }
    if (recurring.hitBytes + recurring.missBytes + runs.runs() == 0) {
      return NO_READS;
    }
    return isSession(recurring) ? SESSION : UNTIMED_READS;
  }
}
