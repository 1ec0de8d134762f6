package dev.howdah.cacheadmin.verbs;

import dev.howdah.api.PageInfo;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.policy.document.Values;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options of a verb that shows one page of a long list. */
final class Paging {
  static final class Limit implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return Values.count(1, 1000).apply(text);
    }
  }

  @Option(
      names = "-limit",
      paramLabel = "COUNT",
      converter = Limit.class,
      description = "Show this many rows, up to 1000. The default is ${DEFAULT-VALUE}.")
  int limit;

  @Option(names = "-offset", paramLabel = "COUNT", description = "Pass over this many rows first.")
  Integer offset = 0;

  Paging(int defaultLimit) {
    limit = defaultLimit;
  }

  /** Says what the reply leaves out. */
  static void footer(Document reply, String items, Console console) {
    PageInfo page = reply.as(PageInfo.class);
    if (page.nextOffset() != null) {
      console.line(
          "There are %s %s; -offset %s shows the next."
              .formatted(page.total(), items, page.nextOffset()));
    }
    noteRestriction(reply, console);
  }

  static void noteRestriction(Document reply, Console console) {
    if (Boolean.TRUE.equals(reply.as(PageInfo.class).restricted())) {
      console.line("You are no operator, so this shows only what is yours to see.");
    }
  }
}
