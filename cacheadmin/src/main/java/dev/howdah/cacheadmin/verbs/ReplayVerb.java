package dev.howdah.cacheadmin.verbs;

import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.replay.ReplayCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

@Command(
    name = "-replay",
    customSynopsis = "-replay --capacity SIZE[,SIZE] FILE...",
    preprocessor = ReplayVerb.AllWords.class,
    description =
        """
        Replay a trace of reads through simulated caches, and say what each would have gained. \
        It needs no cluster. -replay -help lists its options.""")
public final class ReplayVerb implements Verb {
  /** Takes every word for the simulator's own parser, whose options have two dashes. */
  static final class AllWords implements IParameterPreprocessor {
    @Override
    public boolean preprocess(
        Stack<String> words, CommandSpec verb, @Nullable ArgSpec none, Map<String, Object> info) {
      List<String> taken = ((ReplayVerb) verb.userObject()).words;
      while (!words.isEmpty()) {
        String word = words.pop();
        taken.add(word.matches("-[a-z]{2}.*") && !taken.contains("--") ? "-" + word : word);
      }
      return true;
    }
  }

  private final List<String> words = new ArrayList<>();

  @Override
  public int run(Console console, NameServices cluster) {
    return ReplayCommand.run(words.toArray(String[]::new), console.out(), console.err());
  }
}
