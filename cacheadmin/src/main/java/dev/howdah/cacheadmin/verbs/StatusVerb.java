package dev.howdah.cacheadmin.verbs;

import static dev.howdah.policy.Units.formatBytes;

import dev.howdah.api.CacheStatus;
import dev.howdah.api.ReadAheadBytes;
import dev.howdah.cacheadmin.client.Document;
import dev.howdah.cacheadmin.client.NameServices;
import dev.howdah.cacheadmin.client.RequestPath;
import dev.howdah.cacheadmin.output.Console;
import dev.howdah.cacheadmin.output.Figures;
import dev.howdah.cacheadmin.output.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "-status",
    description =
        """
        Show Howdah's mode, its hit share, and what each DataNode's tiers hold.""")
public final class StatusVerb implements Verb {
  public static final RequestPath ROUTE = new RequestPath("v1/status");

  @Override
  public int run(Console console, NameServices cluster) throws IOException {
    Document reply = cluster.nameNode().get(ROUTE);
    return console.show(
        reply.json(),
        () -> print(reply.as(CacheStatus.class), reply.as(CacheStatus.PolicyState.class), console));
  }

  static void print(CacheStatus status, CacheStatus.PolicyState policy, Console console) {
    console.fact("Mode", status.mode());
    long opens = status.shortCircuitHits() + status.shortCircuitMisses();
    String unseen =
        ", and unseen: %s, of which %s hit"
            .formatted(Figures.count(opens, "short-circuit open"), status.shortCircuitHits());
    console.fact(
        "Hit share",
        Figures.hitsAndMisses(status.hitBytes(), status.missBytes()) + (opens == 0 ? "" : unseen));
    ReadAheadBytes ahead = status.readAhead();
    int seeking = status.nodes().stream().mapToInt(CacheStatus.Node::seekingVolumes).sum();
    if (seeking > 0) {
      console.fact(
          "Read ahead",
          "%s from %s: %s used, %s late, %s wasted, %s to short-circuit readers"
              .formatted(
                  formatBytes(ahead.loadedBytes()),
                  Figures.count(seeking, "seeking volume"),
                  formatBytes(ahead.usedBytes()),
                  formatBytes(ahead.lateBytes()),
                  formatBytes(ahead.wastedBytes()),
                  formatBytes(ahead.unseenBytes())));
    }
    String copies = status.copies() + (status.copies() == 1 ? " copy" : " copies");
    console.fact(
        "Cached",
        "%s of %s, in %s"
            .formatted(
                formatBytes(status.usedBytes()), formatBytes(status.capacityBytes()), copies));
    console.fact("Agents", status.nodes().size());
    console.fact("Schedulers", status.schedulers());
    if (!policy.disabledNodes().isEmpty()) {
      console.fact("Disabled", String.join(", ", policy.disabledNodes()));
    }
    List<String> problems = new ArrayList<>();
    if (policy.policyProblem() != null) {
      problems.add("The last good policy is in force: " + policy.policyProblem());
    }
    if (!status.nodes().isEmpty()) {
      console.blank();
      console.table(nodeTable(status, problems));
    }
    problems.forEach(problem -> console.line("WARNING: " + problem));
  }

  private static Table nodeTable(CacheStatus status, List<String> problems) {
    Table table = new Table("HOST", "TIER", ">CAPACITY", ">USED", ">COPIES", ">HIT_SHARE");
    for (CacheStatus.Node node : status.nodes()) {
      String host = node.host();
      long opens = node.shortCircuitHits() + node.shortCircuitMisses();
      String hitShare =
          Figures.hitShare(node.hitBytes(), node.missBytes())
              + (opens == 0
                  ? ""
                  : " (unseen: " + node.shortCircuitHits() + " of " + opens + " opens)");
      if (node.tiers().isEmpty()) {
        table.add(host, "none", null, null, null, hitShare);
      }
      for (CacheStatus.Tier tier : node.tiers()) {
        String capacity = formatBytes(tier.capacityBytes());
        table.add(
            host, tier.tier(), capacity, formatBytes(tier.usedBytes()), tier.copies(), hitShare);
        if (tier.lentBytes() != null) {
          table.add(host, "lent", null, formatBytes(tier.lentBytes()), null, null);
        }
        if (tier.problem() != null) {
          problems.add(host + " admits nothing to " + tier.tier() + ": " + tier.problem());
        }
        if (tier.warning() != null) {
          problems.add(host + "'s " + tier.tier() + " works only in part: " + tier.warning());
        }
      }
    }
    return table;
  }
}
