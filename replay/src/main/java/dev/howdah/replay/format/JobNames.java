package dev.howdah.replay.format;

import dev.howdah.replay.trace.NameHashes;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the job in a caller context or a client's name. */
final class JobNames {
  static final long NONE = NameHashes.EMPTY;

  /** {@code hdfs dfs}, whose every open is a read of its own. */
  static final long SHELL = NameHashes.of("CLI");

  /** The application's id may be that of YARN, Kubernetes, or a standalone or local master. */
  private static final Pattern SPARK_JOB = Pattern.compile("SPARK_TASK\\S{0,200}?_JId_\\d{1,9}");

  private static final Pattern SPARK_PLANNER = Pattern.compile("SPARK_(?:DRIVER|CLIENT|APPMASTER)");

  /** A Tez session runs many graphs in one application. */
  private static final Pattern TEZ_GRAPH =
      Pattern.compile("(?:attempt|task|vertex|dag)_(\\d{1,19}_\\d{1,9}_\\d{1,9})");

  private static final Pattern APPLICATION =
      Pattern.compile("(?:application|attempt|job)_((?:local)?\\d{1,19}_\\d{1,9})");
  private static final Pattern QUERY = Pattern.compile("HIVE_QUERY_ID:[^,]+");
  private static final Pattern OF_SHELL = Pattern.compile("(?:^|,)CLI(?:$|[,:])");

  private JobNames() {}

  /** A key that all tasks of one job share. */
  static long keyOf(String context) {
    if (context.isEmpty()) {
      return NONE;
    }
    Matcher name = SPARK_JOB.matcher(context);
    if (name.find() || name.usePattern(QUERY).find(0)) {
      return NameHashes.of(name.group());
    }
    // A MapReduce master's attempt has the look of a graph.
    if ((!context.contains("appattempt_") && name.usePattern(TEZ_GRAPH).find(0))
        || name.usePattern(APPLICATION).find(0)) {
      return NameHashes.of(name.group(1));
    }
    return name.usePattern(OF_SHELL).find(0) ? SHELL : NONE;
  }

  /** Spark's driver opens a file to learn where its blocks are, and leaves it to tasks to read. */
  static boolean onlyLocates(String context) {
    return context.contains("SPARK_")
        && !context.contains("SPARK_TASK")
        && SPARK_PLANNER.matcher(context).find();
  }
}
