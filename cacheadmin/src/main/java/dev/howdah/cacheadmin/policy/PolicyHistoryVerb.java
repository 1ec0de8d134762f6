package dev.howdah.cacheadmin.policy;

import dev.howdah.api.PolicyVersion;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Table;
import dev.howdah.cacheadmin.verbs.Verb;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "-policyHistory",
    description =
        """
        List the last 50 versions of the policy, newest first, with who changed which fields and \
        when. -getPolicy -version prints one, and -revertPolicy restores it. For operators.""")
public final class PolicyHistoryVerb implements Verb {

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    Document history = cluster.nameNode().getAll(PolicyEditor.HISTORY, "versions");
    Table table = new Table(">VERSION", "CHANGED_AT", "CHANGED_BY", "FIELDS");
    for (PolicyVersion each : history.list("versions", PolicyVersion.class)) {
      table.add(
          each.version(),
          each.changedAt().replaceFirst("\\.\\d+Z$", "Z"),
          each.changedBy(),
          each.changedFields().isEmpty() ? null : String.join(", ", each.changedFields()));
    }
    return console.show(
        history.json(), () -> console.table(table, "The policy has never been changed."));
  }
}
