package dev.howdah.namenode.applications;

import dev.howdah.policy.TablePaths;
import dev.howdah.policy.learning.RecurringName;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells apart the queries of one Hive session. They run one at a time, each as a DAG whose number
 * is in its tasks' caller context. No context holds a query's text, so a query is named by the
 * tables that the Tez master has listed for it.
 */
final class HiveSession {
  static final String NAME = "HIVE-#";

  private static final int MAX_TABLES = 3;
  private static final Pattern DAG = Pattern.compile("tez_(?:ta:)?attempt_\\d++_\\d++_(\\d{1,9})_");

  private final NavigableSet<String> listedTables = new TreeSet<>();
  private int dag;

  void onListing(String path) {
    if (!path.isEmpty()) {
      listedTables.add(RecurringName.of(TablePaths.tableOfDirectory(path)));
      if (listedTables.size() > MAX_TABLES) {
        listedTables.pollLast();
      }
    }
  }

  /** The recurring name of the query that begins with this open, if one does. */
  Optional<String> onOpen(String callerContext) {
    Matcher task = DAG.matcher(callerContext);
    int number = task.find() ? Integer.parseInt(task.group(1)) : 0;
    Optional<String> begun =
        number > dag
            ? Optional.of(RecurringName.of(NAME + " " + String.join(" ", listedTables)))
            : Optional.empty();
    if (number > 0 && number >= dag) {
      dag = number;
      listedTables.clear(); // What was listed while a query's tasks ran was that query's.
    }
    return begun;
  }
}
