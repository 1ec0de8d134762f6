package dev.howdah.namenode.rest;

import dev.howdah.api.ApplicationFacts;
import dev.howdah.api.UsageReport;
import dev.howdah.api.UsageReport.By;
import dev.howdah.api.UsageReport.FileGain;
import dev.howdah.api.UsageReport.Row;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.hadoop.Namespace;
import dev.howdah.namenode.usage.UsageAccounts;
import dev.howdah.policy.TablePaths;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Who and what has been read most, and what the cache has saved them, as far as the caller may
 * know.
 */
record UsageRoutes(Backend backend) {
  private static final Set<String> PARAMETERS = Set.of("by", "name", "period", "offset", "limit");
  private static final Duration DEFAULT_PERIOD = Duration.ofDays(1);
  private static final int ROWS_IN_A_BATCH = 256;

  /** Each check of a caller's access takes the namesystem's lock. */
  private static final int MAX_CHECKS_IN_VAIN = 5_000;

  private static final Comparator<Row> MOST_SAVED_FIRST =
      Comparator.comparingDouble(Row::taskSecondsSaved)
          .thenComparingLong(Row::hitBytes)
          .thenComparingLong(Row::shortCircuitHits)
          .thenComparingLong(Row::missBytes)
          .reversed()
          .thenComparing(Row::name);

  private static final Comparator<Row> MOST_MISSED_FIRST =
      Comparator.comparingLong(Row::missBytes)
          .thenComparingLong(Row::shortCircuitMisses)
          .thenComparingLong(Row::hitBytes)
          .reversed()
          .thenComparing(Row::name);

  /**
   * The first of the rows that the caller may see, as many as the page needs.
   *
   * @param total an upper bound, since the later ones have not been checked
   */
  private record Visible(UsageReport report, int total) {}

  List<Route> routes() {
    return List.of(
        new Route("GET", "v1/top", PARAMETERS, this::top),
        new Route("GET", "v1/report", PARAMETERS, this::report));
  }

  private Reply top(RestCall call) throws IOException, Problem {
    Optional<By> by = call.parameter("by", Values.choice(By.class));
    if (by.isPresent()) {
      return rollUp(call, by.get(), MOST_SAVED_FIRST);
    }
    Viewer viewer = call.viewer();
    Page page = Page.of(call);
    List<ApplicationFacts> applications =
        backend.ask(state -> state.applications().facts(viewer)).stream()
            .filter(each -> each.hitBytes() > 0)
            .sorted(
                Comparator.comparingDouble(ApplicationFacts::taskSecondsSaved)
                    .thenComparingLong(ApplicationFacts::hitBytes)
                    .reversed())
            .toList();
    Visible files = visible(call, By.FILE, MOST_SAVED_FIRST);
    List<FileGain> gains =
        page.from(files.report().rows()).stream()
            .map(row -> new FileGain(row.name(), row.hitBytes(), row.taskSecondsSaved()))
            .toList();
    return Reply.json(
        Map.of("paths", gains),
        Map.of("applications", page.from(applications)),
        page.info(Math.max(files.total(), applications.size()), !viewer.operator()));
  }

  private Reply report(RestCall call) throws IOException, Problem {
    Optional<By> by = call.parameter("by", Values.choice(By.class));
    if (by.isPresent()) {
      return rollUp(call, by.get(), MOST_MISSED_FIRST);
    }
    if (call.text("name").isPresent() || call.text("period").isPresent()) {
      throw new Problem(400, "name and period go with by: table, queue, user or file");
    }
    Viewer viewer = call.viewer();
    return Page.of(call)
        .reply(
            "applications", backend.ask(state -> state.applications().comparisons(viewer)), viewer);
  }

  private Reply rollUp(RestCall call, By by, Comparator<Row> order) throws IOException, Problem {
    Page page = Page.of(call);
    Visible visible = visible(call, by, order);
    return Reply.json(
        visible.report(),
        Map.of("rows", page.from(visible.report().rows())),
        page.info(visible.total(), !call.viewer().operator()));
  }

  private Visible visible(RestCall call, By by, Comparator<Row> order) throws IOException, Problem {
    Viewer viewer = call.viewer();
    Page page = Page.of(call);
    Duration period = call.duration("period", UsageAccounts.LONGEST_PERIOD).orElse(DEFAULT_PERIOD);
    Optional<String> name = call.text("name");
    boolean ofPaths = by == By.TABLE || by == By.FILE;
    if (ofPaths && name.filter(path -> !path.startsWith("/")).isPresent()) {
      throw new Problem(400, "name must be an absolute path, such as /warehouse/sales");
    }
    backend.requireActive();
    backend.usage().catchUp();
    UsageReport all =
        backend
            .usage()
            .report(
                by,
                period,
                row ->
                    (name.isEmpty() || selects(name.get(), row, ofPaths))
                        && (viewer.operator()
                            || ofPaths
                            || (by == By.USER && row.equals(viewer.user()))));
    List<Row> ranked = all.rows().stream().sorted(order).toList();
    List<Row> rows = ofPaths ? new ArrayList<>() : ranked;
    int checked = ofPaths ? 0 : ranked.size();
    Namespace namespace = backend.namespace();
    int inVain = 0;
    // The checks stop once it is known that a next page follows.
    while (checked < ranked.size() && rows.size() <= (long) page.offset() + page.limit()) {
      List<Row> batch = ranked.subList(checked, Math.min(ranked.size(), checked + ROWS_IN_A_BATCH));
      Set<String> missing = backend.usage().dropMissing(by, batch.stream().map(Row::name).toList());
      for (Row row : batch) {
        if (missing.contains(row.name())) {
          continue;
        }
        if (viewer.operator() || namespace.canRead(row.name(), call.caller())) {
          rows.add(row);
        } else {
          inVain++;
        }
      }
      checked = inVain > MAX_CHECKS_IN_VAIN ? ranked.size() : checked + batch.size();
    }
    Row sum = viewer.operator() && name.isEmpty() ? all.all() : null;
    return new Visible(
        new UsageReport(
            all.by(), all.seconds(), rows, sum, all.incomplete() || inVain > MAX_CHECKS_IN_VAIN),
        rows.size() + ranked.size() - checked);
  }

  /** A path selects what lies under it, and the table that it is a partition of. */
  private static boolean selects(String name, String row, boolean isPath) {
    if (!isPath) {
      return row.equals(name);
    }
    return (row + "/").startsWith(name.endsWith("/") ? name : name + "/")
        || row.equals(TablePaths.tableOfDirectory(name));
  }
}
