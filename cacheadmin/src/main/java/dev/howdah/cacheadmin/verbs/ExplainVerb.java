package dev.howdah.cacheadmin.verbs;

import static dev.howdah.policy.Units.formatBytes;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.howdah.api.CachedCopy;
import dev.howdah.api.Coverage;
import dev.howdah.api.PageInfo;
import dev.howdah.api.PathExplanation;
import dev.howdah.api.PathExplanation.BlockExplanation;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Figures;
import dev.howdah.cacheadmin.output.Table;
import dev.howdah.policy.Mode;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "-explain",
    description =
        """
        Show where each block under a path is cached, or why it is not and what to do about it: \
        its goodness, who read it, what outranks it and, to an operator, which rule \
        excludes it.""")
public final class ExplainVerb implements Verb {
  @Parameters(paramLabel = "PATH", description = PATH_DESCRIPTION)
  String path = "";

  @Mixin Paging paging = new Paging(50);

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    Document reply = cluster.files(path).explain(paging.offset, paging.limit);
    return console.show(reply.json(), () -> print(reply, console));
  }

  private static void print(Document reply, Console console) {
    PathExplanation all = reply.as(PathExplanation.class);
    String root = all.path();
    int blocks = reply.as(PageInfo.class).total();
    Coverage coverage =
        new Coverage(
            blocks, all.bytes(), all.cachedBlocks(), all.cachedBytes(), 0, all.partialBlocks());
    console.line(
        root + ": " + Figures.cached(coverage) + ", in " + Figures.count(all.files(), "file"));
    if (all.cachedBytes() > 0 && !all.mode().equals(Values.word(Mode.ACTIVE))) {
      console.line("They are kept, but not served, since the mode is " + all.mode() + ".");
    }
    if (all.blocks().size() < blocks && all.blocksByReason() != null) {
      console.line(
          all.blocksByReason().entrySet().stream()
              .map(each -> each.getValue() + " " + each.getKey())
              .collect(joining(", ", "Of all blocks: ", "")));
    }
    if (all.blocks().isEmpty()) {
      return;
    }
    Table table =
        new Table(
            "FILE", ">BLOCK", ">SIZE", "STATE", ">READS", ">GOODNESS", "LAST_READER", "COPIES");
    for (BlockExplanation block : all.blocks()) {
      String copies = block.copies().stream().map(ExplainVerb::describe).collect(joining(", "));
      table.add(
          fileOf(block, root),
          block.index(),
          formatBytes(block.bytes()),
          block.reason(),
          block.reads(),
          Figures.significant(block.goodness()),
          block.lastReader(),
          copies.isEmpty() ? null : copies);
    }
    console.blank();
    console.table(table);
    Paging.footer(reply, "blocks in all", console);
    // Blocks that stay out for one cause are explained once.
    all.blocks().stream()
        .filter(block -> !block.cached())
        .collect(
            groupingBy(each -> each.reason() + each.excludedBy(), LinkedHashMap::new, toList()))
        .values()
        .forEach(alike -> explain(alike, root, console));
  }

  private static void explain(List<BlockExplanation> alike, String root, Console console) {
    BlockExplanation first = alike.get(0);
    console.blank();
    console.line(
        "%s: %s, %s block %s of %s"
            .formatted(
                first.reason(),
                Figures.count(alike.size(), "block"),
                alike.size() == 1 ? "namely" : "such as",
                first.index(),
                fileOf(first, root)));
    console.paragraph("", first.explanation());
    console.paragraph("Remedy: ", first.remedy());
  }

  /** Its path from the directory that was asked about, or its name if it was asked about itself. */
  private static String fileOf(BlockExplanation block, String root) {
    String path = block.path();
    String directory = root.endsWith("/") ? root : root + "/";
    if (path.equals(root)) {
      return path.substring(path.lastIndexOf('/') + 1);
    }
    return path.startsWith(directory) ? path.substring(directory.length()) : path;
  }

  private static String describe(CachedCopy copy) {
    return (copy.host() + ":" + copy.tier())
        + (copy.filled() ? "" : " (filling)")
        + (copy.partial() ? " (partial, " + formatBytes(copy.bytes()) + ")" : "")
        + (copy.pinned() ? " (pinned)" : "")
        + (copy.warmed() ? " (warmed)" : "")
        + (copy.keptByRule() ? " (rule)" : "");
  }
}
