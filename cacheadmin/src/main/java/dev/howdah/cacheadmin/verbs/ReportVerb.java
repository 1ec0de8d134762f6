package dev.howdah.cacheadmin.verbs;

import static dev.howdah.policy.Units.formatBytes;

import dev.howdah.api.Comparison;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.client.RequestPath;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Figures;
import dev.howdah.cacheadmin.output.Table;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "-report",
    description =
        """
        Compare each recurring application's measured runtime and disk bytes between mode \
        observe and mode active. The figures are means over successful runs. With -by, -name or \
        -period, list instead the tables, queues or users that read most from disk, with what the \
        cache saved each, and the measured speed of its hits and of its misses.""")
public final class ReportVerb implements Verb {
  @Mixin RollUp rollUp = new RollUp();
  @Mixin Paging paging = new Paging(50);

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    if (rollUp.isGiven()) {
      Document usage = rollUp.fetch("v1/report", paging, cluster.nameNode());
      return console.show(
          usage.json(),
          () -> {
            RollUp.print(usage, true, console);
            Paging.footer(usage, "rows at most", console);
          });
    }
    Document report = cluster.nameNode().getAll(new RequestPath("v1/report"), "applications");
    return console.show(report.json(), () -> print(report, console));
  }

  private static void print(Document report, Console console) {
    List<Comparison> applications = report.list("applications", Comparison.class);
    Table table =
        new Table(
            "NAME",
            "MODE",
            ">RUNS",
            ">RUNTIME",
            ">DEVIATION",
            ">READ",
            ">FROM_DISK",
            ">RUNTIME_SAVED",
            ">DISK_SAVED");
    for (Comparison application : applications) {
      for (boolean active : List.of(false, true)) {
        Comparison.Runs runs = active ? application.active() : application.observe();
        if (runs != null) {
          table.add(
              application.name(),
              active ? "active" : "observe",
              runs.runs(),
              Figures.time(runs.runtimeSeconds()),
              Figures.time(runs.runtimeDeviationSeconds()),
              formatBytes(runs.readBytes()),
              formatBytes(runs.diskBytes()),
              active ? Figures.percent(application.runtimeSavedShare()) : "",
              active ? Figures.percent(application.diskBytesSavedShare()) : "");
        }
      }
    }
    console.table(table, "No YARN application has finished a run yet.");
    if (applications.stream().allMatch(each -> each.runtimeSavedShare() == null)) {
      console.line("A comparison needs runs of one application in both modes, observe and active.");
    }
    Paging.noteRestriction(report, console);
  }
}
