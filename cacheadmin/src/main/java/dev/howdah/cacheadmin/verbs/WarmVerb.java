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
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "-warm",
    description =
        """
        Cache the files under a path, and hold the copies for a time. It fails if some block \
        will not be cached, for lack of room or by a rule of the policy; the rest stays cached. \
        The path's owner may do it too, within their quota.""")
public final class WarmVerb implements Verb {
  @Parameters(paramLabel = "PATH", description = PATH_DESCRIPTION)
  String path = "";

  @Option(
      names = "-hold",
      paramLabel = "DURATION",
      description =
          "Keep the copies this long, such as 2h, up to 30d. The default is the policy's window.")
  @Nullable Duration hold;

  @Option(names = "-wait", description = "Show progress until the last fill ends.")
  boolean await;

  @Option(
      names = "-timeout",
      paramLabel = "DURATION",
      description = "Wait, but fail after this long. The fills go on.")
  @Nullable Duration timeout;

  @Option(names = "-dryRun", description = "Only show how much is cached.")
  boolean dryRun;

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    boolean waits = await || timeout != null;
    Duration limit = Objects.requireNonNullElse(timeout, Duration.ofDays(waits ? 30 : 0));
    FileSet files = cluster.files(path);
    Document first = dryRun ? files.coverage() : files.warm(hold);
    Document reply = files.awaitFills(first, limit, now -> console.progress(Figures.cached(now)));
    Coverage last = reply.as(Coverage.class);
    console.show(reply.json(), () -> console.line(files.path() + ": " + Figures.cached(last)));

    if (waits && !last.isSettled()) {
      throw new IOException("not done after " + Units.formatDuration(limit) + "; the fills go on");
    }
    long refused = last.blocks() - last.cachedBlocks() - last.blocksUnderWay();
    if (refused > 0 && (waits || !dryRun)) {
      throw new IOException(
          Figures.count(refused, "block")
              + " will not be cached, for lack of room or by a rule of the policy; see -explain");
    }
    return 0;
  }
}
