package dev.howdah.cacheadmin;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.howdah.policy.Affinity;
import dev.howdah.policy.Glob;
import dev.howdah.policy.document.PolicyWriter;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;

/** {@code -setAffinity}: puts a rule for a name first in the policy. */
final class SetAffinityVerb implements Verb {
  private static final int ATTEMPTS = 20;

  @Override
  public String name() {
    return "-setAffinity";
  }

  @Override
  public List<String> parameters() {
    return List.of("NAME", "VALUE");
  }

  @Override
  public String description() {
    return """
    Give the applications whose name matches NAME an affinity from 0 to 1: the
    share of its runtime that one saves when all its input is cached. In NAME,
    * is any run of characters and ? is any one. The rule is put first, so it wins.""";
  }

  @Override
  public void run(List<String> arguments, boolean json, RestClient nameNode, PrintStream out)
      throws IOException {
    Glob name = new Glob(arguments.get(0));
    Affinity affinity;
    try {
      affinity = Values.affinity(arguments.get(1));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("the affinity " + e.getMessage(), e);
    }
    for (int attempt = 1; ; attempt++) {
      RestClient.Document current = nameNode.get("v1/policy");
      String edited = withRule(current.body(), name, affinity);
      try {
        String stored =
            nameNode.put("v1/policy", new RestClient.Document(edited, current.version())).body();
        String done = "Applications named %s now have affinity %s%n";
        out.print(json ? stored : done.formatted(Terminal.line(name.pattern()), affinity.share()));
        return;
      } catch (RestClient.OvertakenException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  /** Edits the JSON itself, so that the fields of a later release's NameNode are kept. */
  private static String withRule(String policy, Glob name, Affinity affinity) {
    JsonObject match = new JsonObject();
    if (!name.equals(Glob.ANY)) {
      match.addProperty("name", name.pattern());
    }
    JsonObject first = match.deepCopy();
    first.addProperty("affinity", affinity.share());
    JsonArray rules = new JsonArray();
    rules.add(first);
    JsonObject document = JsonParser.parseString(policy).getAsJsonObject();
    JsonObject section = document.getAsJsonObject("affinity");
    for (JsonElement rule : section.getAsJsonArray("rules")) {
      JsonObject patterns = rule.getAsJsonObject().deepCopy();
      patterns.remove("affinity");
      if (!patterns.equals(match)) {
        rules.add(rule);
      }
    }
    section.add("rules", rules);
    return PolicyWriter.toJson(document);
  }
}
