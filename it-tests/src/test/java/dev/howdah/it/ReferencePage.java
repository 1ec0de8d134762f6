package dev.howdah.it;

import static java.util.stream.Collectors.joining;

import dev.howdah.base.config.Setting;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.install.HadoopDaemon;
import dev.howdah.cacheadmin.HowdahCacheAdmin;
import dev.howdah.hooks.MapReduceHook;
import dev.howdah.replay.ReplayCommand;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes the text of docs/reference.md. */
final class ReferencePage {
  static final String REGENERATE =
      "mvn verify -Dquick -pl it-tests -am -Dtest=ReferenceTest -Dreference.write";

  private static final Map<String, String> DAEMONS =
      Map.of("NAMENODE", "NameNode", "DATANODE", "DataNode", "RESOURCEMANAGER", "ResourceManager");

  private final StringBuilder page = new StringBuilder();

  private ReferencePage() {}

  static String text() throws IOException, ReflectiveOperationException {
    ReferencePage reference = new ReferencePage();
    reference.paragraph(
        """
        # Reference

        Every [site key](#site-keys), [metric](#metrics) and [verb](#verbs). The fields of the policy are on
        [their own page](policy.md).

        This page is generated from the code, and a test keeps it current. To regenerate it:
        `%s`."""
            .formatted(REGENERATE));
    reference.siteKeys();
    reference.jobKeys();
    reference.metrics();
    reference.verbs();
    return reference.page.substring(1);
  }

  private void siteKeys() {
    paragraph(
        """
        ## Site keys

        Daemons read these keys when they start. As with Hadoop's own keys, white space is trimmed and `${variables}` are
        expanded, and a blank value means the default. Suffixes of sizes are powers of 1024 (`16g`, `16 GB`, `1.5TiB`). A flag
        also takes `on` and `off`.

        A value that cannot be read turns Howdah off in the daemons that read that key, which then run as stock and log the
        reason. An unknown `howdah.*` key only gets a warning.

        ### Loading the plugins""");
    table("daemon", "key", "class");
    for (HadoopDaemon daemon : HadoopDaemon.values()) {
      row(DAEMONS.get(daemon.name()), code(daemon.key()), code(daemon.plugin()));
    }
    row(
        "MapReduce job",
        code("yarn.app.mapreduce.am.admin.user.env.HOWDAH_HOOK")
            + ", with the other two keys of "
            + code("site-files/mapred-site.xml"),
        code(MapReduceHook.class.getName()));
    paragraph("### Howdah's keys");
    table("key", "read by", "default", "values", "meaning");
    for (Setting<?> setting : SiteKeys.ALL) {
      row(
          code(setting.key()),
          Stream.of(SiteKeys.Reader.values())
              .filter(daemon -> SiteKeys.isReadBy(daemon, setting))
              .map(daemon -> DAEMONS.get(daemon.name()))
              .collect(joining(", ")),
          setting.defaultText().isEmpty() ? "none" : code(setting.defaultText()),
          setting.expected().replaceFirst(" such as .*", ""),
          setting.description());
    }
  }

  /** The hook can depend on no library, so its keys are plain constants. */
  private void jobKeys() throws ReflectiveOperationException {
    paragraph("### A MapReduce job's keys");
    table("key", "default", "meaning");
    row(code(hookConstant("ENABLED")), "`true`", "`false` runs the job as stock.");
    row(
        code(hookConstant("PREEMPTION_POLICY")),
        "Hadoop's default",
        "The preemption policy that the job had before the hook took its key. It gets every call."
            + " If it cannot be loaded, the job logs a warning and uses the default.");
    row(
        code(hookConstant("NAMENODE_CALLS")),
        code(hookConstant("DEFAULT_NAMENODE_CALLS")),
        "The most calls to the NameNode in each round of looking for cached input, from 1 to %s."
                .formatted(hookConstant("MAX_NAMENODE_CALLS"))
            + " The first round has five times as many.");
  }

  private void metrics() throws IOException {
    paragraph(
        """
        ## Metrics

        No label holds a path, a host, a user or an application. On a standby NameNode the coordinator's gauges are 0, so
        sums over a name service are right. Each place spells a name in its own way:

        | where | daemons | `howdah.coordinator.read.bytes` with `result="hit"` |
        |---|---|---|
        | `/howdah/metrics`, for Prometheus | NameNode | `howdah_coordinator_read_bytes_total{result="hit"}` |
        | Hadoop's metrics2 sinks, as the record `Howdah` in the context `howdah` | all | `CoordinatorReadBytesHit` |
        | Hadoop's `/prom`, with `hadoop.prometheus.endpoint.enabled` | all | `howdah_coordinator_read_bytes_hit` |
        | JMX and `/jmx`, in `howdah.namenode`, `howdah.datanode` or `howdah.resourcemanager` | all | `howdahCoordinatorReadBytes.result.hit` |

        In metrics2 a label's value is part of the name, because many sinks drop tags.""");
    String daemons = "";
    for (CataloguedMeter meter : CataloguedMeter.all()) {
      if (!meter.daemons().equals(daemons)) {
        daemons = meter.daemons();
        paragraph("### " + daemons);
        table("name", "type", "labels", "meaning");
      }
      row(
          code(meter.name()),
          meter.type(),
          meter.labels().entrySet().stream()
              .map(label -> code(label.getKey()) + listed(label.getValue()))
              .collect(joining("; ")),
          meter.meaning());
    }
  }

  private void verbs() {
    paragraph(
        "## Verbs\n\nHowdah adds these verbs to `hdfs cacheadmin`. The stock verbs are unchanged.");
    for (var verb : HowdahCacheAdmin.verbs()) {
      paragraph("### " + verb.name());
      paragraph("```\nhdfs cacheadmin " + HowdahCacheAdmin.synopsis(verb) + "\n```");
      paragraph(prose(verb.usageMessage().description()));
      var options = verb.options().stream().filter(option -> !option.hidden()).toList();
      if (verb.name().equals("-replay")) {
        paragraph("```\n" + replayHelp() + "\n```");
      } else if (!verb.positionalParameters().isEmpty() || !options.isEmpty()) {
        table("argument", "meaning");
        for (var parameter : verb.positionalParameters()) {
          row(code(parameter.paramLabel()), prose(parameter.description()));
        }
        for (var option : options) {
          String value = option.arity().max() > 0 ? " " + option.paramLabel() : "";
          row(code(option.longestName() + value), prose(option.description()));
        }
      }
    }
  }

  private static String replayHelp() {
    ByteArrayOutputStream help = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(help, true, StandardCharsets.UTF_8);
    ReplayCommand.run(new String[] {"--help"}, out, out);
    return help.toString(StandardCharsets.UTF_8).strip();
  }

  private static String hookConstant(String name) throws ReflectiveOperationException {
    Field field = MapReduceHook.class.getDeclaredField(name);
    field.setAccessible(true);
    return String.valueOf(field.get(null));
  }

  private static String listed(List<String> values) {
    return values.isEmpty()
        ? ""
        : values.stream().map(ReferencePage::code).collect(joining(", ", ": ", ""));
  }

  private static String prose(String[] lines) {
    return String.join(" ", lines).replaceAll("\\s+", " ").replaceAll("[*<]", "\\\\$0").strip();
  }

  private static String code(String text) {
    return "`" + text + "`";
  }

  private void paragraph(String text) {
    page.append('\n').append(text).append('\n');
  }

  private void table(String... headings) {
    page.append('\n');
    row(headings);
    page.append("|---".repeat(headings.length)).append("|\n");
  }

  private void row(String... cells) {
    page.append(
        Stream.of(cells)
            .map(cell -> cell.replace("|", "\\|"))
            .collect(joining(" | ", "| ", " |\n")));
  }
}
