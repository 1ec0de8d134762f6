package dev.howdah.cacheadmin.verbs;

import static dev.howdah.policy.Units.formatBytes;

import dev.howdah.api.ApplicationFacts;
import dev.howdah.api.UsageReport.FileGain;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.client.RequestPath;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Figures;
import dev.howdah.cacheadmin.output.Table;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "-top",
    description =
        """
        List the tables, files and applications that the cache has saved the most task time. With \
        -by, -name or -period, list only tables, or what -by names. Only an operator sees those \
        of others.""")
public final class TopVerb implements Verb {
  @Mixin RollUp rollUp = new RollUp();
  @Mixin Paging paging = new Paging(10);

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    Document usage = rollUp.fetch("v1/top", paging, cluster.nameNode());
    if (rollUp.isGiven()) {
      return console.show(
          usage.json(),
          () -> {
            RollUp.print(usage, false, console);
            Paging.footer(usage, "rows at most", console);
          });
    }
    RequestPath route =
        new RequestPath("v1/top").with("limit", paging.limit).with("offset", paging.offset);
    Document top = cluster.nameNode().get(route);
    top.json().add("tables", usage.json().get("rows"));
    return console.show(
        top.json(),
        () -> {
          RollUp.print(usage, false, console);
          console.blank();
          print(top, console);
        });
  }

  private static void print(Document top, Console console) {
    Table paths = new Table("PATH", ">HIT_BYTES", ">TASK_TIME_SAVED");
    for (FileGain file : top.list("paths", FileGain.class)) {
      paths.add(file.path(), formatBytes(file.hitBytes()), Figures.time(file.taskSecondsSaved()));
    }
    Table applications =
        new Table(
            "APPLICATION", ">HIT_BYTES", ">TASK_TIME_SAVED", ">HIT_SHARE", ">AFFINITY", ">RUNS");
    for (ApplicationFacts application : top.list("applications", ApplicationFacts.class)) {
      applications.add(
          application.name(),
          formatBytes(application.hitBytes()),
          Figures.time(application.taskSecondsSaved()),
          Figures.hitShare(application.hitBytes(), application.missBytes()),
          Figures.decimal(application.affinity()),
          application.runs());
    }
    console.table(paths, "No file has had a hit.");
    console.blank();
    console.table(applications, "No YARN application has had a hit.");
    Paging.footer(top, "rows at most", console);
  }
}
