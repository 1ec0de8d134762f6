package dev.howdah.cacheadmin.policy;

import com.google.gson.JsonElement;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.verbs.Verb;
import dev.howdah.policy.Glob;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "-removeRule",
    description =
        """
        Take a rule by path out of the policy. Its copies stay, and compete like any other.""")
public final class RemoveRuleVerb implements Verb {
  @Parameters(paramLabel = "PATTERN", description = "As -listRules shows it.")
  String pattern = "";

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    Glob path = Values.rootedGlob(pattern);
    Document stored =
        new PolicyEditor(cluster.nameNode())
            .edit(
                policy -> {
                  List<JsonElement> rules = AddRuleVerb.rulesIn(policy);
                  int place = AddRuleVerb.placeOf(path, rules);
                  if (place < 0) {
                    throw new IllegalArgumentException(
                        "no rule has the pattern " + path + "; see -listRules");
                  }
                  rules.remove(place);
                });
    return console.show(
        stored.json(),
        () -> console.line("The policy is now at version " + stored.version() + "."));
  }
}
