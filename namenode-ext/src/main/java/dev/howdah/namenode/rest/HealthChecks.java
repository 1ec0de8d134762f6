package dev.howdah.namenode.rest;

import dev.howdah.api.CacheStatus;
import dev.howdah.api.DaemonFacts;
import dev.howdah.api.Finding;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.namenode.coordinator.agents.AgentSession;
import dev.howdah.namenode.store.FileStore;
import dev.howdah.namenode.store.PolicyManager;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Units;
import dev.howdah.policy.document.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** What is wrong with an install, and the remedies. Hosts with the same fault share a finding. */
final class HealthChecks {
  private static final int MAX_FINDINGS = 100;
  private static final int TELLING_OPENS = 100;
  private static final double MAX_PINNED_SHARE = 0.75;

  private final Map<Finding, Set<String>> hostsByFinding = new LinkedHashMap<>();

  boolean isHealthy() {
    return hostsByFinding.keySet().stream().noneMatch(Finding::isError);
  }

  List<Finding> list() {
    return hostsByFinding.keySet().stream()
        .sorted(Finding.WORST_FIRST)
        .limit(MAX_FINDINGS)
        .map(
            each ->
                new Finding(
                    each.severity(),
                    each.check(),
                    each.message(),
                    each.remedy(),
                    List.copyOf(hostsByFinding.getOrDefault(each, Set.of()))))
        .toList();
  }

  void checkLens(boolean installed) {
    if (!installed) {
      add(
          Finding.ERROR,
          "lens",
          "The lens is not installed, so clients do not learn where blocks are cached.",
          "Another plugin has replaced the client protocol: put Howdah last in dfs.namenode.plugins.");
    }
  }

  void checkStore(PolicyManager policies, Optional<String> policyProblem, boolean highlyAvailable) {
    policyProblem.ifPresent(
        problem ->
            add(
                Finding.ERROR,
                "store",
                "The policy's store cannot be used: " + problem,
                "Mend it. Until then the last policy read stays in force, and only -setMode disabled can change it."));
    if (!policies.unstored().isEmpty()) {
      add(
          Finding.WARNING,
          "store",
          "A switch-off is in force that only this NameNode knows of.",
          "It is stored when the store returns. After a failover before then, give it again.");
    }
    if (highlyAvailable && policies.store() instanceof FileStore) {
      add(
          Finding.WARNING,
          "store",
          "Each NameNode has a policy of its own, in a file.",
          "Set " + SiteKeys.ZOOKEEPER_QUORUM.key() + " so that they share one.");
    }
  }

  void checkAgents(List<DaemonFacts> agents, List<String> hostsWithout) {
    for (String host : hostsWithout) {
      add(
              Finding.ERROR,
              "agents",
              "Live DataNodes have no agent connected, and cache nothing.",
              "Look for Howdah in the log of each: a bad howdah.* value keeps the agent off. Check dfs.datanode.fsdataset.factory, and that it can reach the coordinator's port.")
          .add(host);
    }
    for (DaemonFacts agent : agents) {
      if (agent.silentSeconds() != null
          && agent.silentSeconds() > AgentSession.LONGEST_SILENCE.toSeconds()) {
        add(
                Finding.ERROR,
                "agents",
                "Agents are connected but have stopped reporting.",
                "Look for long pauses or a stuck tier in the DataNode's log.")
            .add(agent.host());
      }
    }
  }

  void checkPolicy(Policy policy, int schedulers) {
    if (policy.mode() != Mode.ACTIVE) {
      add(
          Finding.NOTE,
          "mode",
          "The mode is "
              + Values.word(policy.mode())
              + (policy.mode() == Mode.OBSERVE
                  ? ", so no copy is made or served."
                  : ", so nothing is cached."),
          "Run hdfs cacheadmin -setMode active.");
    }
    for (String host : policy.disabledNodes()) {
      add(
              Finding.NOTE,
              "mode",
              "Nodes are switched off.",
              "Run hdfs cacheadmin -setMode active -node HOST.")
          .add(host);
    }
    if (schedulers == 0) {
      add(
          Finding.NOTE,
          "schedulers",
          "No ResourceManager is connected, so applications are not told apart and placement is stock.",
          "If the cluster runs YARN, add dev.howdah.yarn.HowdahProcessor to yarn.resourcemanager.application-master-service.processors.");
    }
  }

  void checkTiers(CacheStatus status, Policy policy) {
    for (CacheStatus.Node node : status.nodes()) {
      for (CacheStatus.Tier tier : node.tiers()) {
        if (tier.problem() != null) {
          add(
                  Finding.ERROR,
                  "tiers",
                  "A " + tier.tier() + " tier admits nothing: " + tier.problem(),
                  "Mend it; the agent tries the tier again by itself.")
              .add(node.host());
        }
        if (tier.warning() != null) {
          add(
                  Finding.WARNING,
                  "tiers",
                  "A " + tier.tier() + " tier works only in part: " + tier.warning(),
                  "Mend it; the agent tries again by itself.")
              .add(node.host());
        }
      }
      if (policy.modeOn(node.host()) != Mode.DISABLED
          && node.tiers().stream()
              .allMatch(tier -> tier.capacityBytes() == 0 && tier.problem() == null)) {
        add(
                Finding.WARNING,
                "tiers",
                "Nodes have no capacity.",
                "Set "
                    + SiteKeys.DRAM_CAPACITY.key()
                    + " and restart the DataNode, or raise the policy's limits.")
            .add(node.host());
      }
    }
  }

  /** A pin is never evicted, so cache directives can take all the room that the ranking has. */
  void checkPins(CacheStatus status) {
    Set<String> hosts = new TreeSet<>();
    long pinnedBytes = 0;
    long capacityBytes = 0;
    for (CacheStatus.Node node : status.nodes()) {
      List<CacheStatus.Tier> own =
          node.tiers().stream().filter(tier -> !tier.isBorrowed()).toList();
      long pinned = own.stream().mapToLong(CacheStatus.Tier::pinnedBytes).sum();
      long capacity = own.stream().mapToLong(CacheStatus.Tier::capacityBytes).sum();
      if (pinned > MAX_PINNED_SHARE * capacity) {
        hosts.add(node.host());
        pinnedBytes += pinned;
        capacityBytes += capacity;
      }
    }
    if (!hosts.isEmpty()) {
      add(
              Finding.WARNING,
              "pins",
              "Cache directives pin %s of these nodes' %s, which leaves little or no room for automatic caching."
                  .formatted(Units.formatBytes(pinnedBytes), Units.formatBytes(capacityBytes)),
              "See hdfs cacheadmin -listDirectives -stats. Remove directives, give their pools a -limit, or add capacity.")
          .addAll(hosts);
    }
  }

  /** It names no path, since anyone may ask. */
  void checkRules(long rulesCutShort) {
    if (rulesCutShort > 0) {
      add(
          Finding.WARNING,
          "rules",
          "The policy's rules by path want more than fits, which leaves no room for automatic caching.",
          "See hdfs cacheadmin -listRules. Narrow the rules, or add capacity.");
    }
  }

  /** A short-circuit reader is given the replica's own files, so a copy in a file is of no use. */
  void checkShortCircuit(CacheStatus status) {
    for (CacheStatus.Node node : status.nodes()) {
      if (node.shortCircuitMisses() >= TELLING_OPENS
          && node.shortCircuitHits() == 0
          && node.tiers().stream().anyMatch(tier -> tier.copies() > 0)) {
        add(
                Finding.WARNING,
                "short-circuit",
                "Short-circuit readers have never hit on nodes that have copies, and the hit share does not show their reads.",
                "They gain only from resident or locked DRAM; see howdah.tier.dram.kind.")
            .add(node.host());
      }
    }
  }

  /** Lending takes a key on each side. */
  void checkLending(CacheStatus status) {
    List<String> borrowers = hostsWith(status, CacheStatus.Tier::isBorrowed);
    List<String> lenders = hostsWith(status, tier -> tier.lentBytes() != null);
    if (borrowers.isEmpty() != lenders.isEmpty()) {
      add(
              Finding.WARNING,
              "lending",
              lenders.isEmpty()
                  ? "Nodes may borrow memory, but none lends any."
                  : "Nodes may lend memory, but none borrows any.",
              "Set %s on other DataNodes, and restart them."
                  .formatted(
                      (lenders.isEmpty() ? SiteKeys.LENDING_CAPACITY : SiteKeys.BORROWED_CAPACITY)
                          .key()))
          .addAll(lenders.isEmpty() ? borrowers : lenders);
    }
  }

  private static List<String> hostsWith(CacheStatus status, Predicate<CacheStatus.Tier> wanted) {
    return status.nodes().stream()
        .filter(node -> node.tiers().stream().anyMatch(wanted))
        .map(CacheStatus.Node::host)
        .toList();
  }

  void checkInstalls(DaemonFacts nameNode, List<DaemonFacts> others) {
    checkKeys(nameNode);
    for (DaemonFacts daemon : others) {
      checkKeys(daemon);
      checkVersion("Howdah", daemon.howdahVersion(), nameNode.howdahVersion(), daemon);
      checkVersion("Hadoop", daemon.hadoopVersion(), nameNode.hadoopVersion(), daemon);
    }
  }

  private void checkKeys(DaemonFacts daemon) {
    for (String problem : daemon.siteProblems()) {
      add(Finding.WARNING, "keys", problem, "Correct the site file, and restart the daemon.")
          .add(daemon.host());
    }
  }

  private void checkVersion(String product, String version, String own, DaemonFacts daemon) {
    if (!version.equals(own)) {
      add(
              Finding.WARNING,
              "versions",
              "Daemons run " + product + " " + version + ", and the NameNode " + own + ".",
              "That is expected during a rolling upgrade; otherwise install one version everywhere.")
          .add(daemon.host());
    }
  }

  /** Returns the finding's hosts, to add to. */
  private Set<String> add(String severity, String check, String message, String remedy) {
    return hostsByFinding.computeIfAbsent(
        new Finding(severity, check, message, remedy), unseen -> new TreeSet<>());
  }
}
