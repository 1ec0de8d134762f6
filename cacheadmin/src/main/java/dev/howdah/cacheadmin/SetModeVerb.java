package dev.howdah.cacheadmin;

import dev.howdah.policy.Mode;
import dev.howdah.policy.document.Values;
import java.io.IOException;

/** {@code -setMode}: switches Howdah on or off. */
final class SetModeVerb implements Verb {
  @Override
  public Usage usage() {
    return Usage.of(
            "-setMode",
            """
            Set how much Howdah does. MODE is observe (rank and predict, but change
            nothing), active (cache and steer) or disabled (do nothing, and free the tiers).""")
        .withParameters("MODE");
  }

  @Override
  public int run(Arguments arguments, Console console, Cluster cluster) throws IOException {
    String mode = Values.word(arguments.parameter(0, "the mode", Values.choice(Mode.class)));
    Fields stored =
        new PolicyEditor(cluster.nameNode())
            .edit(policy -> policy.addProperty("mode", mode))
            .fields();
    return console.show(stored, () -> console.line("The mode is now " + mode + "."));
  }
}
