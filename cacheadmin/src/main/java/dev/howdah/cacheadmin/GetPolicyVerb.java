package dev.howdah.cacheadmin;

import dev.howdah.cacheadmin.RestClient.Document;
import dev.howdah.cacheadmin.Usage.Option;
import java.io.IOException;
import java.util.Optional;

/** {@code -getPolicy}: the policy in force, in a form that {@code -setPolicy} reads back. */
final class GetPolicyVerb implements Verb {
  private static final Option VERSION =
      new Option("-version", "VERSION", "Print this version from -policyHistory.");

  @Override
  public Usage usage() {
    return Usage.of(
            "-getPolicy",
            "Print the policy as YAML, with every field spelt out. -setPolicy reads it back.")
        .withOptions(VERSION);
  }

  @Override
  public int run(Arguments arguments, Console console, Cluster cluster) throws IOException {
    Optional<Integer> version = arguments.value(VERSION, PolicyEditor.VERSION);
    PolicyEditor editor = new PolicyEditor(cluster.nameNode());
    Document policy = version.isPresent() ? editor.earlier(version.get()) : editor.current();
    return console.show(
        policy.fields(),
        () -> {
          console.line("# Howdah's policy, version " + policy.version());
          PolicyYaml.lines(policy.fields().object()).forEach(console::line);
        });
  }
}
