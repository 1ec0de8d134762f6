package dev.howdah.cacheadmin;

import dev.howdah.cacheadmin.RestClient.Document;
import java.io.IOException;

/** {@code -getPolicy}: the policy in force, in a form that {@code -setPolicy} reads back. */
final class GetPolicyVerb implements Verb {
  @Override
  public Usage usage() {
    return Usage.of(
        "-getPolicy",
        "Print the policy as YAML, with every field spelt out. -setPolicy reads it back.");
  }

  @Override
  public int run(Arguments arguments, Console console, Cluster cluster) throws IOException {
    Document policy = new PolicyEditor(cluster.nameNode()).current();
    return console.show(
        policy.fields(),
        () -> {
          console.line("# Howdah's policy, version " + policy.version());
          PolicyYaml.lines(policy.fields().object()).forEach(console::line);
        });
  }
}
