package dev.howdah.cacheadmin.verbs;

import dev.howdah.api.Coverage;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.FileSet;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Figures;
import dev.howdah.policy.Units;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "-evict",
    description =
        """
        Drop the copies of the files under a path, and end their holds. Pins stay, and so does what \
        a rule keeps. Later reads may cache the files again. The path's owner may do it too.""")
public final class EvictVerb implements Verb {
  @Parameters(paramLabel = "PATH", description = PATH_DESCRIPTION)
  String path = "";

  @Option(
      names = "-keepOut",
      paramLabel = "DURATION",
      description =
          "Admit none of the present blocks for this long, such as 1h. Another -evict or -warm ends that.")
  Duration keepOut = Duration.ZERO;

  @Option(names = "-dryRun", description = "Only show how much is cached.")
  boolean dryRun;

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    FileSet files = cluster.files(path);
    Document reply = dryRun ? files.coverage() : files.evict(keepOut);
    Coverage left = reply.as(Coverage.class);
    return console.show(
        reply.json(),
        () -> {
          console.line(files.path() + ": " + Figures.cached(left));
          if (!dryRun && !keepOut.isZero()) {
            console.line("It is kept out for " + Units.formatDuration(keepOut) + ".");
          }
          if (!dryRun && left.cachedBlocks() > 0) {
            console.line(
                "What is left is pinned or kept by a rule; see -listDirectives and -listRules.");
          }
        });
  }
}
