package dev.howdah.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.howdah.replay.input.TextFile;
import dev.howdah.replay.simulation.Simulator;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A report as one page, which has no script and loads nothing. */
final class HtmlReport {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");
  private static final int NAMED_FILES = 5;

  private HtmlReport() {}

  static String render(ReplayReport report, List<Path> files) throws IOException {
    Map<String, String> parts =
        Map.of(
            "files", escaped(names(files)),
            "summary", escaped(report.summary()),
            "warning", warning(report),
            "chart", GainChart.draw(report),
            "legend", escaped(ReplayReport.LEGEND),
            "headings", elements("th", ReplayReport.HEADINGS),
            "rows", report.rows().stream().map(HtmlReport::row).collect(Collectors.joining("\n")),
            "notes", elements("li", report.notes()));
    try (InputStream page = requireNonNull(HtmlReport.class.getResourceAsStream("report.html"))) {
      return PLACEHOLDER
          .matcher(new String(page.readAllBytes(), UTF_8))
          .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(parts.get(found.group(1)))));
    }
  }

  private static String names(List<Path> files) {
    String named =
        files.stream()
            .limit(NAMED_FILES)
            .map(file -> String.valueOf(file.getFileName()))
            .collect(Collectors.joining(", "));
    int more = files.size() - NAMED_FILES;
    return more > 0 ? named + " and " + more + " more" : named;
  }

  private static String warning(ReplayReport report) {
    return ReplayReport.warnings(report.findings()).stream()
        .map(warning -> "<p class='warning'>" + escaped(warning) + "</p>")
        .collect(Collectors.joining("\n"));
  }

  private static String row(List<String> cells) {
    String start = cells.contains(Simulator.PAGE_CACHE) ? "<tr class='base'>" : "<tr>";
    return start + elements("td", cells) + "</tr>";
  }

  private static String elements(String tag, List<String> texts) {
    return texts.stream()
        .map(text -> "<" + tag + ">" + escaped(text) + "</" + tag + ">")
        .collect(Collectors.joining());
  }

  /** Enough for the content of an element; users' text never goes in an attribute. */
  private static String escaped(String text) {
    return TextFile.printable(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
