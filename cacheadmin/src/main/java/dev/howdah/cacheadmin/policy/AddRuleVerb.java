package dev.howdah.cacheadmin.policy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.verbs.Verb;
import dev.howdah.policy.CacheRule;
import dev.howdah.policy.Glob;
import dev.howdah.policy.document.PolicyWriter;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "-addRule",
    description =
        """
        Add a rule to the policy that keeps a tree cached. It follows new files, and outlives \
        failovers. It replaces a rule that has the same pattern.""")
public final class AddRuleVerb implements Verb {
  static final String PATTERN_DESCRIPTION =
      "An absolute path, in which * and ? match within a name and ** across names. Quote it.";

  @Parameters(paramLabel = "PATTERN", description = PATTERN_DESCRIPTION)
  String pattern = "";

  @Option(
      names = "-newest",
      paramLabel = "COUNT",
      description = "Keep only this many partitions of each match, the last by their names.")
  @Nullable Integer newest;

  @Option(
      names = "-written",
      paramLabel = "DURATION",
      description = "Cache files as they are written, and keep each for this long.")
  @Nullable Duration written;

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    CacheRule rule = ruleFor(Values.rootedGlob(pattern));
    Document stored =
        new PolicyEditor(cluster.nameNode())
            .edit(
                policy -> {
                  List<JsonElement> rules = rulesIn(policy);
                  int place = placeOf(rule.path(), rules);
                  if (place < 0) {
                    rules.add(PolicyWriter.cacheRule(rule));
                  } else {
                    rules.set(place, PolicyWriter.cacheRule(rule));
                  }
                });
    return console.show(
        stored.json(),
        () -> {
          console.line("+ cache: " + PolicyYaml.inline(PolicyWriter.cacheRule(rule)));
          console.line(
              "The policy is now at version "
                  + stored.version()
                  + ". -listRules shows the progress.");
        });
  }

  /** The policy's own list. */
  static List<JsonElement> rulesIn(JsonObject policy) {
    if (!policy.has("cache")) {
      throw new IllegalArgumentException("this NameNode's Howdah has no rules by path; upgrade it");
    }
    return policy.getAsJsonArray("cache").asList();
  }

  static int placeOf(Glob path, List<JsonElement> rules) {
    return rules.stream()
        .map(rule -> rule.getAsJsonObject().get("path").getAsString())
        .toList()
        .indexOf(path.pattern());
  }

  private CacheRule ruleFor(Glob path) {
    if (newest != null && written != null) {
      throw new IllegalArgumentException("give -newest or -written, but not both");
    }
    if (newest != null) {
      int count = Values.count(1, CacheRule.MAX_PARTITIONS).apply(newest.toString());
      return new CacheRule(path, CacheRule.Keep.NEWEST, count, Duration.ZERO);
    }
    return written == null
        ? new CacheRule(path, CacheRule.Keep.ALL, 0, Duration.ZERO)
        : new CacheRule(path, CacheRule.Keep.WRITTEN, 0, written);
  }
}
