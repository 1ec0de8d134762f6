package dev.howdah.cacheadmin.verbs;

import dev.howdah.api.ApplicationFacts;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.client.RequestPath;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Figures;
import dev.howdah.cacheadmin.output.Table;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "-listAffinities",
    description =
        """
        List the recurring applications, each with the affinity in use, its source (a rule, \
        learned, or the default), and the samples behind the learned value. In a name, # stands \
        for the dates, numbers and ids that differ between runs.""")
public final class ListAffinitiesVerb implements Verb {
  public static final RequestPath ROUTE = new RequestPath("v1/applications");

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    Document reply = cluster.nameNode().getAll(ROUTE, "applications");
    return console.show(reply.json(), () -> print(reply, console));
  }

  private static void print(Document reply, Console console) {
    List<ApplicationFacts> applications = reply.list("applications", ApplicationFacts.class);
    console.line("Found " + Figures.count(applications.size(), "application") + ".");
    Table table =
        new Table(
            "NAME",
            ">AFFINITY",
            "SOURCE",
            ">LEARNED",
            ">LOW",
            ">HIGH",
            "FROM",
            ">TIMED_HITS",
            ">TIMED_MISSES",
            ">TIMED_RUNS",
            ">RUNS",
            ">HIT_SHARE");
    for (ApplicationFacts application : applications) {
      String whyNot = application.notLearnedBecause();
      table.add(
          application.name(),
          Figures.decimal(application.affinity()),
          application.source(),
          Figures.decimal(application.learned()),
          Figures.decimal(application.learnedLow()),
          Figures.decimal(application.learnedHigh()),
          whyNot == null ? application.learnedFrom() : "(" + whyNot + ")",
          application.timedHits(),
          application.timedMisses(),
          application.timedRuns(),
          application.runs(),
          Figures.hitShare(application.hitBytes(), application.missBytes()));
    }
    if (!applications.isEmpty()) {
      console.table(table);
    }
    Paging.noteRestriction(reply, console);
  }
}
