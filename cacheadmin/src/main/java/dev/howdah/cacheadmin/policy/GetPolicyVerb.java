package dev.howdah.cacheadmin.policy;

import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.verbs.Verb;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "-getPolicy",
    description =
        """
        Print the policy as YAML, with every field spelt out and its version in the first line. \
        -setPolicy reads it back. For operators.""")
public final class GetPolicyVerb implements Verb {
  @Option(
      names = "-version",
      paramLabel = "VERSION",
      description = "Print this version from -policyHistory instead.")
  @Nullable Integer version;

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    PolicyEditor editor = new PolicyEditor(cluster.nameNode());
    Document policy = version == null ? editor.current() : editor.earlier(version);
    return console.show(
        policy.json(),
        () -> {
          console.line("# Howdah's policy, version " + policy.version());
          PolicyYaml.lines(policy.json()).forEach(console::line);
        });
  }
}
