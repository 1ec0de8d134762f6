package dev.howdah.cacheadmin.verbs;

import dev.howdah.api.Coverage;
import dev.howdah.api.RuleReport;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.client.RequestPath;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Figures;
import dev.howdah.cacheadmin.output.Table;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "-listRules",
    description =
        """
        List the policy's rules by path, each with how much of its files is cached, and the \
        orders to hold or keep out a path that have not run out.""")
public final class ListRulesVerb implements Verb {
  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    Document reply = cluster.nameNode().get(new RequestPath("v1/rules"));
    return console.show(reply.json(), () -> print(reply, console));
  }

  private static void print(Document reply, Console console) {
    RuleReport report = reply.as(RuleReport.class);
    Table rules = new Table("PATH", "KEEPS", ">FILES", "STATE");
    for (RuleReport.Rule rule : report.rules()) {
      Coverage coverage = rule.coverage();
      rules.add(
          rule.path(),
          keeps(rule),
          coverage == null ? null : rule.files(),
          coverage == null ? "not walked yet" : Figures.cached(coverage));
    }
    if (!report.restricted()) {
      console.table(rules, "The policy has no rule by path.");
      report.rules().stream()
          .filter(rule -> rule.problem() != null)
          .forEach(rule -> console.line("WARNING: " + rule.path() + ": " + rule.problem()));
      console.blank();
    }
    Table holds = new Table("PATH", "ORDER", "BY", ">TIME_LEFT");
    for (RuleReport.Hold hold : report.holds()) {
      holds.add(hold.path(), hold.kind(), hold.user(), Figures.time((double) hold.secondsLeft()));
    }
    console.table(holds, "No path is held or kept out.");
    Paging.noteRestriction(reply, console);
  }

  private static String keeps(RuleReport.Rule rule) {
    if (rule.partitions() != null) {
      return "the newest " + Figures.count(rule.partitions(), "partition");
    }
    return rule.time() == null ? rule.keep() : "what is written, for " + rule.time();
  }
}
