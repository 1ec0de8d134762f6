package dev.howdah.cacheadmin;

import com.google.gson.JsonParseException;
import dev.howdah.api.UsageReport;
import dev.howdah.base.install.HadoopDaemon;
import dev.howdah.base.runtime.Clock;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.doctor.DoctorVerb;
import dev.howdah.cacheadmin.measure.MeasureAffinityVerb;
import dev.howdah.cacheadmin.output.CommandException;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.policy.AddRuleVerb;
import dev.howdah.cacheadmin.policy.GetPolicyVerb;
import dev.howdah.cacheadmin.policy.PolicyHistoryVerb;
import dev.howdah.cacheadmin.policy.RemoveRuleVerb;
import dev.howdah.cacheadmin.policy.RevertPolicyVerb;
import dev.howdah.cacheadmin.policy.SetAffinityVerb;
import dev.howdah.cacheadmin.policy.SetModeVerb;
import dev.howdah.cacheadmin.policy.SetPolicyVerb;
import dev.howdah.cacheadmin.verbs.EvictVerb;
import dev.howdah.cacheadmin.verbs.ExplainAppVerb;
import dev.howdah.cacheadmin.verbs.ExplainVerb;
import dev.howdah.cacheadmin.verbs.ListAffinitiesVerb;
import dev.howdah.cacheadmin.verbs.ListRulesVerb;
import dev.howdah.cacheadmin.verbs.PurgeVerb;
import dev.howdah.cacheadmin.verbs.ReplayVerb;
import dev.howdah.cacheadmin.verbs.ReportVerb;
import dev.howdah.cacheadmin.verbs.SizingVerb;
import dev.howdah.cacheadmin.verbs.StatusVerb;
import dev.howdah.cacheadmin.verbs.TopVerb;
import dev.howdah.cacheadmin.verbs.Verb;
import dev.howdah.cacheadmin.verbs.WarmVerb;
import dev.howdah.policy.Affinity;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Spelling;
import dev.howdah.policy.Text;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.tools.CacheAdmin;
import org.apache.hadoop.util.ToolRunner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * {@code hdfs cacheadmin} with Howdah's verbs. Every other verb goes to the stock class. Ours exit
 * with 0, with 1 for a failure, or with 2 for wrong usage.
 */
public final class HowdahCacheAdmin extends CacheAdmin {
  private static final int FAILURE = 1;
  private static final int WRONG_USAGE = 2;
  private static final String USAGE = "Usage: hdfs cacheadmin ";
  private static final Duration LONGEST_TIME = Duration.ofDays(30);

  /** In the order of the help. */
  private static final List<Class<? extends Verb>> VERBS =
      List.of(
          StatusVerb.class,
          TopVerb.class,
          ExplainVerb.class,
          ExplainAppVerb.class,
          ReportVerb.class,
          ListAffinitiesVerb.class,
          SetModeVerb.class,
          SetAffinityVerb.class,
          WarmVerb.class,
          EvictVerb.class,
          AddRuleVerb.class,
          RemoveRuleVerb.class,
          ListRulesVerb.class,
          GetPolicyVerb.class,
          SetPolicyVerb.class,
          PolicyHistoryVerb.class,
          RevertPolicyVerb.class,
          SizingVerb.class,
          ReplayVerb.class,
          MeasureAffinityVerb.class,
          DoctorVerb.class,
          PurgeVerb.class);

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
  private List<String> withheld = List.of();

  public HowdahCacheAdmin(Configuration site, PrintStream out, PrintStream err) {
    super(site);
    this.out = out;
    this.err = err;
  }

  /** Hadoop's parser of generic options drops every {@code --}, so it sees nothing after ours. */
  public static void main(String[] arguments) throws Exception {
    List<String> words = List.of(arguments);
    int end = words.indexOf("--");
    if (end < 0 || words.subList(0, end).stream().allMatch(word -> find(word).isEmpty())) {
      end = words.size();
    }
    HowdahCacheAdmin admin = new HowdahCacheAdmin(new HdfsConfiguration(), System.out, System.err);
    admin.withheld = words.subList(end, words.size());
    System.exit(ToolRunner.run(admin, Arrays.copyOf(arguments, end)));
  }

  /** Each verb's name, description, parameters and options, from which the reference is written. */
  public static List<CommandSpec> verbs() {
    return VERBS.stream().map(verb -> parserOf(verb).getCommandSpec()).toList();
  }

  /** The verb with all that it takes, on one line. */
  public static String synopsis(CommandSpec verb) {
    return verb.commandLine().getHelp().synopsis(0).strip().replaceAll("\\s+", " ");
  }

  @Override
  public int run(String[] arguments) throws IOException {
    String first = arguments.length == 0 ? "" : arguments[0];
    Optional<CommandLine> verb = find(first);
    if (verb.isPresent()) {
      return run(
          verb.get(),
          Stream.concat(Stream.of(arguments).skip(1), withheld.stream()).toArray(String[]::new));
    }
    if (first.equals("-help") && arguments.length == 2) {
      Optional<CommandLine> asked = find("-" + arguments[1].replaceFirst("^-", ""));
      if (asked.isPresent()) {
        return run(asked.get(), "-help");
      }
    }
    int status = super.run(arguments);
    if (first.equals("-help") && arguments.length == 1) {
      // The stock help goes to standard error too.
      verbs().forEach(each -> err.println(each.commandLine().getUsageMessage()));
    } else if (!STOCK_VERBS.contains(first)) {
      err.println("Howdah adds:");
      verbs().forEach(each -> err.println("          [" + synopsis(each) + "]"));
      suggest(first, Stream.concat(verbs().stream().map(CommandSpec::name), STOCK_VERBS.stream()));
    }
    return status;
  }

  private int run(CommandLine parser, String... words) {
    try (NameServices cluster = new NameServices(getConf(), Clock.SYSTEM)) {
      ParseResult parsed = parser.parseArgs(words);
      if (parsed.isUsageHelpRequested()) {
        out.print(parser.getUsageMessage());
        return 0;
      }
      boolean json = parsed.hasMatchedOption("-json") || parsed.hasMatchedOption("--json");
      return parser.<Verb>getCommand().run(new Console(out, err, json), cluster);
    } catch (ParameterException e) {
      explainWrongUsage(parser, e);
      return WRONG_USAGE;
    } catch (IllegalArgumentException e) {
      complain(parser, e.getMessage());
      return WRONG_USAGE;
    } catch (CommandException e) {
      e.lines().forEach(line -> complain(parser, line));
    } catch (IOException e) {
      complain(parser, e.getMessage());
    } catch (JsonParseException e) {
      complain(parser, "cannot read the NameNode's reply: " + e.getMessage());
      complain(parser, "use the same release of Howdah here as in the NameNode");
    }
    return FAILURE;
  }

  private void explainWrongUsage(CommandLine parser, ParameterException wrong) {
    if (wrong.getCause() instanceof IllegalArgumentException badValue) {
      ArgSpec given = wrong.getArgSpec();
      String name =
          given instanceof OptionSpec option ? option.longestName() + ":" : given.paramLabel();
      complain(parser, name + " " + badValue.getMessage());
      return;
    }
    complain(parser, wrong.getMessage());
    CommandSpec verb = parser.getCommandSpec();
    if (wrong instanceof UnmatchedArgumentException unknown && unknown.isUnknownOption()) {
      String word = unknown.getUnmatched().get(0);
      if (word.matches("-fs|-conf|-D|-D.*=.*")) {
        complain(parser, word + " is a generic option; put it before " + verb.name());
      } else {
        suggest(
            word,
            verb.options().stream().filter(each -> !each.hidden()).map(OptionSpec::longestName));
      }
    }
    err.println(USAGE + synopsis(verb));
  }

  private void suggest(String typed, Stream<String> known) {
    Spelling.nearest(typed, known.toList())
        .ifPresent(meant -> err.println("Did you mean " + meant + "?"));
  }

  private void complain(CommandLine parser, @Nullable String text) {
    err.println(
        parser.getCommandName().substring(1) + ": " + Text.escapeControls(String.valueOf(text)));
  }

  private static Optional<CommandLine> find(String name) {
    return VERBS.stream()
        .filter(verb -> verb.getAnnotation(Command.class).name().equals(name))
        .findAny()
        .map(HowdahCacheAdmin::parserOf);
  }

  /** Adds what all verbs share: {@code -json}, {@code -help}, and a second dash for any option. */
  private static CommandLine parserOf(Class<? extends Verb> verb) {
    CommandLine parser = new CommandLine(verb);
    CommandSpec spec = parser.getCommandSpec();
    spec.addOption(OptionSpec.builder("-json").description("Print one JSON object.").build());
    spec.addOption(OptionSpec.builder("-help", "-h").usageHelp(true).hidden(true).build());
    for (OptionSpec option : List.copyOf(spec.options())) {
      spec.addOption(option.toBuilder().names("-" + option.longestName()).hidden(true).build());
    }
    spec.usageMessage().synopsisHeading(USAGE).sortOptions(false).sortSynopsis(false);
    return parser
        .registerConverter(Duration.class, Values.duration(Duration.ZERO, LONGEST_TIME)::apply)
        .registerConverter(Integer.class, Values.count(0, 999_999_999)::apply)
        .registerConverter(Mode.class, Values.choice(Mode.class)::apply)
        .registerConverter(UsageReport.By.class, Values.choice(UsageReport.By.class)::apply)
        .registerConverter(Affinity.class, Values::affinity)
        .registerConverter(HadoopDaemon.class, HadoopDaemon::named)
        .setSeparator(" ")
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setColorScheme(CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
  }
}
