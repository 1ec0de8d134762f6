package dev.howdah.cacheadmin.verbs;

import static dev.howdah.policy.Units.formatBytes;

import dev.howdah.api.UsageReport;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.RequestPath;
import dev.howdah.cacheadmin.client.RestClient;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Figures;
import dev.howdah.cacheadmin.output.Table;
import dev.howdah.policy.Units;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which {@code -top} and {@code -report} roll reads up, and the table of that. */
final class RollUp {
  @Option(
      names = "-by",
      paramLabel = "WHAT",
      description =
          "Roll up by table, queue, user or file. A table is a folder with its partitions.")
  UsageReport.@Nullable By by;

  @Option(
      names = "-name",
      paramLabel = "NAME",
      description = "Only this queue or user, or the tables or files under this absolute path.")
  @Nullable String name;

  @Option(
      names = "-period",
      paramLabel = "DURATION",
      description = "How far back, up to 7d. The default is 1d.")
  @Nullable Duration period;

  boolean isGiven() {
    return by != null || name != null || period != null;
  }

  /** By table, unless told otherwise. */
  Document fetch(String route, Paging paging, RestClient nameNode) throws IOException {
    UsageReport.By what = by == null ? UsageReport.By.TABLE : by;
    boolean isPath = what == UsageReport.By.TABLE || what == UsageReport.By.FILE;
    String wanted =
        name != null && isPath && !name.isEmpty() ? new Path(name).toUri().getPath() : name;
    return nameNode.get(
        new RequestPath(route)
            .with("by", Values.word(what))
            .with("name", wanted)
            .with("period", period == null ? null : Units.formatDuration(period))
            .with("limit", paging.limit)
            .with("offset", paging.offset));
  }

  /** With the speeds, it shows what was measured beside what is estimated. */
  static void print(Document reply, boolean withSpeeds, Console console) {
    UsageReport usage = reply.as(UsageReport.class);
    List<UsageReport.Row> rows = new ArrayList<>(usage.rows());
    UsageReport.Row all = usage.all();
    if (all != null && !rows.isEmpty()) {
      rows.add(all);
    }
    boolean readAhead = rows.stream().anyMatch(row -> row.readAheadBytes() > 0);
    boolean unseen = rows.stream().anyMatch(row -> opensOf(row) > 0);
    Map<String, Function<UsageReport.Row, @Nullable Object>> columns = new LinkedHashMap<>();
    columns.put(
        usage.by().toUpperCase(Locale.ROOT), row -> row.name().isEmpty() ? "(all)" : row.name());
    columns.put(">READ", row -> formatBytes(row.hitBytes() + row.missBytes()));
    columns.put(">HIT_SHARE", row -> Figures.hitShare(row.hitBytes(), row.missBytes()));
    if (unseen) {
      columns.put(">UNSEEN_HITS", row -> row.shortCircuitHits() + " of " + opensOf(row));
    }
    columns.put(">DISK_AVOIDED", row -> formatBytes(row.hitBytes()));
    if (readAhead) {
      columns.put(">READ_AHEAD", row -> formatBytes(row.readAheadBytes()));
    }
    columns.put(">TASK_TIME_SAVED", row -> Figures.time(row.taskSecondsSaved()));
    if (withSpeeds) {
      columns.put(">HIT_SPEED", row -> speed(row.hitBytesPerSecond()));
      columns.put(">MISS_SPEED", row -> speed(row.missBytesPerSecond()));
    }
    Table table = new Table(columns.keySet().toArray(String[]::new));
    rows.forEach(
        row -> table.add(columns.values().stream().map(cell -> cell.apply(row)).toArray()));
    console.line("In the last " + Figures.time((double) usage.seconds()) + ":");
    console.table(table, "There has been no such read.");
    if (usage.incomplete()) {
      console.line(
          "There are too many, so some that read little are left out or too low. Try -name.");
    }
    if (unseen) {
      console.line("UNSEEN_HITS are short-circuit opens, whose bytes are in no other column.");
    }
  }

  private static long opensOf(UsageReport.Row row) {
    return row.shortCircuitHits() + row.shortCircuitMisses();
  }

  private static @Nullable String speed(@Nullable Long bytesPerSecond) {
    return bytesPerSecond == null ? null : formatBytes(bytesPerSecond) + "/s";
  }
}
