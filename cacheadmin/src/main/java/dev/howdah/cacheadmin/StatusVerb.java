package dev.howdah.cacheadmin;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.howdah.policy.Units;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.tools.TableListing;
import org.apache.hadoop.tools.TableListing.Justification;

/** {@code -status}: the state of the cache, in all and on each node. */
final class StatusVerb implements Verb {
  @Override
  public String name() {
    return "-status";
  }

  @Override
  public List<String> parameters() {
    return List.of();
  }

  @Override
  public String description() {
    return "Show Howdah's mode, its hit share, and what each DataNode's tiers hold.";
  }

  @Override
  public void run(List<String> arguments, boolean json, RestClient nameNode, PrintStream out)
      throws IOException {
    String body = nameNode.get("v1/status").body();
    if (json) {
      out.print(body);
      return;
    }
    JsonObject status = JsonParser.parseString(body).getAsJsonObject();
    out.println("Mode:       " + text(status, "mode"));
    out.printf(
        "Hit share:  %s (%s from the cache, %s from disk)%n",
        hitShare(status), size(status, "hitBytes"), size(status, "missBytes"));
    out.printf(
        "Cached:     %s of %s, in %s copies%n",
        size(status, "usedBytes"), size(status, "capacityBytes"), text(status, "copies"));
    out.println("Agents:     " + status.getAsJsonArray("nodes").size());
    out.println("Schedulers: " + text(status, "schedulers"));
    List<String> problems = new ArrayList<>();
    if (status.has("policyProblem")) {
      problems.add("The last good policy is in force: " + text(status, "policyProblem"));
    }
    if (!status.getAsJsonArray("nodes").isEmpty()) {
      out.println();
      out.print(nodeTable(status, problems));
    }
    problems.forEach(problem -> out.println("WARNING: " + problem));
  }

  private static TableListing nodeTable(JsonObject status, List<String> problems) {
    TableListing.Builder columns = new TableListing.Builder().addField("HOST").addField("TIER");
    for (String title : List.of("CAPACITY", "USED", "COPIES", "HIT_SHARE")) {
      columns.addField(title, Justification.RIGHT);
    }
    TableListing table = columns.build();
    for (JsonElement each : status.getAsJsonArray("nodes")) {
      JsonObject node = each.getAsJsonObject();
      String host = text(node, "host");
      if (node.getAsJsonArray("tiers").isEmpty()) {
        table.addRow(host, "none", "-", "-", "-", hitShare(node));
      }
      for (JsonElement element : node.getAsJsonArray("tiers")) {
        JsonObject tier = element.getAsJsonObject();
        table.addRow(
            host,
            text(tier, "tier"),
            size(tier, "capacityBytes"),
            size(tier, "usedBytes"),
            text(tier, "copies"),
            hitShare(node));
        if (tier.has("problem")) {
          problems.add(
              host + " admits nothing to " + text(tier, "tier") + ": " + text(tier, "problem"));
        }
      }
    }
    return table;
  }

  private static String hitShare(JsonObject counts) {
    double hits = counts.get("hitBytes").getAsDouble();
    double all = hits + counts.get("missBytes").getAsDouble();
    return all == 0 ? "-" : String.format(Locale.ROOT, "%.1f%%", 100 * hits / all);
  }

  private static String size(JsonObject object, String key) {
    return Units.formatBytes(object.get(key).getAsLong());
  }

  private static String text(JsonObject object, String key) {
    return Terminal.line(object.get(key).getAsString());
  }
}
