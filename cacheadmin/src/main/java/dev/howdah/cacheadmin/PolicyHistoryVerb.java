package dev.howdah.cacheadmin;

import java.io.IOException;

/** {@code -policyHistory}: who changed the policy, and when. */
final class PolicyHistoryVerb implements Verb {
  private static final String VERSIONS = "versions";

  @Override
  public Usage usage() {
    return Usage.of(
        "-policyHistory",
        """
        List the latest versions of the policy, newest first, with who changed which
        fields and when. -getPolicy -version prints one, and -revertPolicy restores it.""");
  }

  @Override
  public int run(Arguments arguments, Console console, Cluster cluster) throws IOException {
    Fields history = cluster.nameNode().getAll(PolicyEditor.HISTORY, VERSIONS);
    return console.show(history, () -> print(history, console));
  }

  private static void print(Fields history, Console console) {
    Table table = new Table(">VERSION", "CHANGED_AT", "CHANGED_BY", "FIELDS");
    for (Fields version : history.list(VERSIONS)) {
      table.add(
          version.text("version"),
          version.text("changedAt").replaceFirst("\\.\\d+Z$", "Z"),
          version.text("changedBy"),
          version.texts("changedFields").isEmpty()
              ? Figures.NONE
              : String.join(", ", version.texts("changedFields")));
    }
    console.table(table, "The policy has never been changed.");
  }
}
