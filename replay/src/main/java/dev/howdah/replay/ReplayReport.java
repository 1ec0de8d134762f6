package dev.howdah.replay;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.howdah.policy.Units;
import dev.howdah.replay.format.Findings;
import dev.howdah.replay.input.LostLines;
import dev.howdah.replay.simulation.SimulationResult;
import dev.howdah.replay.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * All that a replay found.
 *
 * @param announcements whether jobs announced their input
 * @param pageCache a result for each capacity
 */
record ReplayReport(
    Trace trace,
    Findings findings,
    boolean announcements,
    List<SimulationResult> results,
    List<SimulationResult> pageCache,
    List<String> notes) {

  static final List<String> HEADINGS =
      List.of(
          "capacity",
          "ranking",
          "hit %",
          "weighted hit %",
          "gain",
          "writes per 100 reads",
          "read ahead %",
          "total gain");
  static final String LEGEND =
      "Weighted hits count each byte by its reader's affinity: they are the part won of all the"
          + " task time that caching could save. Gain is weighted hits less the page cache's, in"
          + " points. Read ahead are the further bytes that were in memory before their reader came,"
          + " and the total gain includes them.";

  /** One for each cause of missing lines. */
  static List<String> warnings(Findings findings) {
    List<String> warnings = new ArrayList<>();
    LostLines unreadable = findings.unreadable();
    if (unreadable.lines() == 1) {
      warnings.add("1 line could not be read, and was left out: " + unreadable.first());
    } else if (unreadable.lines() > 1) {
      warnings.add(
          String.format(
              Locale.ROOT,
              "%,d lines could not be read, and were left out. The first: %s",
              unreadable.lines(),
              String.valueOf(unreadable.first())));
    }
    if (findings.dropped().lines() > 0) {
      warnings.add(
          String.format(
              Locale.ROOT,
              "The logger dropped %,d of its lines, so reads are missing. Its first notice: %s",
              findings.dropped().lines(),
              String.valueOf(findings.dropped().first())));
    }
    return warnings;
  }

  String summary() {
    long spanMillis = trace.spanMillis();
    String span =
        spanMillis < 3_600_000
            ? String.format(Locale.ROOT, "%.1f minutes", spanMillis / 60e3)
            : String.format(Locale.ROOT, "%.1f hours", spanMillis / 3600e3);
    return String.format(
        Locale.ROOT,
        "%,d block reads, %s, over %s.",
        trace.reads(),
        Units.formatBytes(trace.readBytes()),
        span);
  }

  /** The cells under {@link #HEADINGS}, a group of rows for each capacity. */
  List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>();
    for (SimulationResult base : pageCache) {
      for (SimulationResult result : results) {
        if (result.capacityBytes() == base.capacityBytes()) {
          double gain = result.weightedHitShare() - base.weightedHitShare();
          rows.add(row(result, points(gain), points(gain + result.weightedReadAheadShare())));
        }
      }
      rows.add(row(base, "", ""));
    }
    return rows;
  }

  String table() {
    String layout = "%10s  %-10s  %6s  %14s  %6s  %20s  %12s  %10s\n";
    StringBuilder text = new StringBuilder(summary()).append("\n\n");
    text.append(String.format(layout, HEADINGS.toArray()));
    rows().forEach(row -> text.append(String.format(layout, row.toArray())));
    text.append('\n').append(LEGEND).append('\n');
    warnings(findings).forEach(warning -> text.append("- ").append(warning).append('\n'));
    notes.forEach(note -> text.append("- ").append(note).append('\n'));
    return text.toString();
  }

  String json() {
    JsonObject json = new JsonObject();
    json.add("results", json(results));
    json.add("pageCache", json(pageCache));
    json.addProperty("format", findings.kind().word());
    json.addProperty("reads", trace.reads());
    json.addProperty("readBytes", trace.readBytes());
    json.addProperty("excludedBytes", trace.excludedBytes());
    json.addProperty("seconds", trace.spanMillis() / 1000.0);
    json.addProperty("announcements", announcements);
    json.addProperty("unreadableLines", findings.unreadable().lines());
    json.addProperty("firstUnreadableLine", findings.unreadable().first());
    json.addProperty("droppedLines", findings.dropped().lines());
    json.addProperty("firstNoticeOfDroppedLines", findings.dropped().first());
    JsonArray texts = new JsonArray();
    notes.forEach(texts::add);
    json.add("notes", texts);
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(json) + "\n";
  }

  private static JsonArray json(List<SimulationResult> results) {
    JsonArray array = new JsonArray();
    for (SimulationResult result : results) {
      JsonObject json = new JsonObject();
      json.addProperty("ranking", result.ranking());
      json.addProperty("capacityBytes", result.capacityBytes());
      json.addProperty("hitShare", result.hitShare());
      json.addProperty("weightedHitShare", result.weightedHitShare());
      json.addProperty("writesPerRead", result.writesPerRead());
      json.addProperty("readAheadShare", result.readAheadShare());
      json.addProperty("weightedReadAheadShare", result.weightedReadAheadShare());
      array.add(json);
    }
    return array;
  }

  private static String points(double share) {
    return String.format(Locale.ROOT, "%+.1f", Math.round(1000 * share) / 10.0);
  }

  private static List<String> row(SimulationResult result, String gain, String totalGain) {
    return List.of(
        Units.formatBytes(result.capacityBytes()),
        result.ranking(),
        String.format(Locale.ROOT, "%.1f", 100 * result.hitShare()),
        String.format(Locale.ROOT, "%.1f", 100 * result.weightedHitShare()),
        gain,
        String.format(Locale.ROOT, "%.1f", 100 * result.writesPerRead()),
        String.format(Locale.ROOT, "%.1f", 100 * result.readAheadShare()),
        totalGain);
  }
}
