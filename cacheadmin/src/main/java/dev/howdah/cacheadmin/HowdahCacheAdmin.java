package dev.howdah.cacheadmin;

import dev.howdah.policy.Spelling;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.tools.CacheAdmin;
import org.apache.hadoop.util.ToolRunner;

/**
 * {@code hdfs cacheadmin} with Howdah's verbs. Every other verb goes to the stock class. Ours exit
 * with 0, with 1 for a failure, or with 2 for wrong usage.
 */
public final class HowdahCacheAdmin extends CacheAdmin {
  private static final List<Verb> VERBS = List.of(new StatusVerb(), new SetAffinityVerb());
  private static final List<String> STOCK_VERBS =
      List.of(
          "-addDirective",
          "-modifyDirective",
          "-listDirectives",
          "-removeDirective",
          "-removeDirectives",
          "-addPool",
          "-modifyPool",
          "-removePool",
          "-listPools",
          "-help");

  private final PrintStream out;
  private final PrintStream err;

  public HowdahCacheAdmin(Configuration site, PrintStream out, PrintStream err) {
    super(site);
    this.out = out;
    this.err = err;
  }

  public static void main(String[] arguments) throws Exception {
    Configuration site = new HdfsConfiguration();
    System.exit(ToolRunner.run(new HowdahCacheAdmin(site, System.out, System.err), arguments));
  }

  @Override
  public int run(String[] arguments) throws IOException {
    String first = arguments.length == 0 ? "" : arguments[0];
    Optional<Verb> verb = find(first);
    if (verb.isPresent()) {
      return run(verb.get(), new ArrayList<>(List.of(arguments).subList(1, arguments.length)));
    }
    if (first.equals("-help") && arguments.length == 2) {
      Optional<Verb> asked = find("-" + arguments[1].replaceFirst("^-", ""));
      if (asked.isPresent()) {
        out.println(help(asked.get()));
        return 0;
      }
    }
    int status = super.run(arguments);
    if (first.equals("-help") && arguments.length == 1) {
      VERBS.forEach(each -> err.println(help(each))); // Where the stock help goes.
    } else if (!STOCK_VERBS.contains(first)) {
      err.println("Howdah adds:");
      VERBS.forEach(each -> err.println("          " + usage(each)));
      List<String> all =
          Stream.concat(VERBS.stream().map(Verb::name), STOCK_VERBS.stream()).toList();
      Spelling.nearest(first, all).ifPresent(meant -> err.println("Did you mean " + meant + "?"));
    }
    return status;
  }

  private int run(Verb verb, List<String> arguments) {
    if (arguments.contains("-help")) {
      out.println(help(verb));
      return 0;
    }
    boolean json = arguments.remove("-json");
    if (arguments.size() != verb.parameters().size()) {
      err.println("Usage: hdfs cacheadmin " + usage(verb));
      return 2;
    }
    try (RestClient nameNode = new RestClient(getConf())) {
      verb.run(arguments, json, nameNode, out);
      return 0;
    } catch (IllegalArgumentException e) {
      complain(verb, e);
      return 2;
    } catch (IOException e) {
      complain(verb, e);
      return 1;
    }
  }

  private void complain(Verb verb, Exception cause) {
    String.valueOf(cause.getMessage())
        .lines()
        .forEach(line -> err.println(verb.name().substring(1) + ": " + Terminal.line(line)));
  }

  private static Optional<Verb> find(String name) {
    return VERBS.stream().filter(verb -> verb.name().equals(name)).findAny();
  }

  private static String usage(Verb verb) {
    return "[" + (verb.name() + " " + String.join(" ", verb.parameters())).strip() + " [-json]]";
  }

  private static String help(Verb verb) {
    return usage(verb) + "\n\n" + verb.description() + "\n";
  }
}
