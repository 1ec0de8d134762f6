package dev.howdah.policy.document;

import dev.howdah.policy.Affinities;
import dev.howdah.policy.ApplicationMatch;
import dev.howdah.policy.CacheRule;
import dev.howdah.policy.CacheRule.Keep;
import dev.howdah.policy.Exclusions;
import dev.howdah.policy.FirstReads;
import dev.howdah.policy.Glob;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Quota;
import dev.howdah.policy.Scheduling;
import dev.howdah.policy.Scheduling.ResetSkips;
import dev.howdah.policy.Steering;
import dev.howdah.policy.TierKind;
import dev.howdah.policy.TierLimit;
import dev.howdah.policy.Units;
import dev.howdah.policy.ranking.RankingKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.nodes.Node;

/** Reads a policy as people write it, in YAML or JSON. {@link PolicyWriter} is its inverse. */
public final class PolicyDocument {
  public static final int MAX_BYTES = 512 << 10;
  public static final int MAX_LIST_LENGTH = Section.MAX_LIST_LENGTH;

  private static final int MAX_COPIES = 16;
  private static final int MAX_SKIPS = 1_000_000;

  /** Of all patterns together, so that matching one name against them takes about a millisecond. */
  private static final int MAX_GLOB_COST = 4096;

  private PolicyDocument() {}

  /** Reads the successor of a new install's policy in the given mode. */
  public static Policy read(byte[] document, Mode currentMode) throws InvalidPolicyException {
    return read(document, Policy.DEFAULT.withMode(currentMode));
  }

  /**
   * A field that is left out takes its default, except the mode and the disabled nodes: a routine
   * change must not undo a switch-off.
   */
  public static Policy read(byte[] document, Policy current) throws InvalidPolicyException {
    Policy policy = Section.read(root(document), true, top -> policy(top, current));
    int cost = policy.globs().mapToInt(Glob::cost).sum();
    if (cost > MAX_GLOB_COST) {
      throw new InvalidPolicyException(
          0,
          "the patterns have "
              + cost
              + " characters from their first * on, and at most "
              + MAX_GLOB_COST
              + " keep matching quick; use fewer, or put the * later");
    }
    if (PolicyWriter.toJson(policy).length() >= MAX_BYTES) {
      throw new InvalidPolicyException(
          0, "the policy is larger than " + MAX_BYTES / 1024 + " KiB once it is spelt out in full");
    }
    return policy;
  }

  /** Reads what some release has stored. The keys of a later release are passed over. */
  public static Policy readStored(byte[] document) throws InvalidPolicyException {
    return Section.read(root(document), false, top -> policy(top, Policy.DEFAULT));
  }

  private static Node root(byte[] document) throws InvalidPolicyException {
    return Syntax.parse(document)
        .orElseThrow(
            () ->
                new InvalidPolicyException(
                    0, "the policy is empty; to reset every field to its default, give {}"));
  }

  private static Policy policy(Section top, Policy current) {
    Policy defaults = Policy.DEFAULT;
    return new Policy(
        top.value("mode", Values.choice(Mode.class)).orElse(current.mode()),
        disabledNodes(top, current),
        top.value("ranking", Values.choice(RankingKind.class)).orElse(defaults.ranking()),
        top.value("window", Values.duration(Duration.ofSeconds(1), Duration.ofDays(30)))
            .orElse(defaults.window()),
        top.value("maxCopies", Values.count(1, MAX_COPIES)).orElse(defaults.maxCopies()),
        top.section("affinity", PolicyDocument::affinities),
        exclusions(top),
        cacheRules(top),
        quotas(top),
        top.list("limits", PolicyDocument::limit).orElse(List.of()),
        top.section("scheduling", PolicyDocument::scheduling),
        top.section("steering", PolicyDocument::steering),
        top.section("firstReads", PolicyDocument::firstReads));
  }

  private static List<String> disabledNodes(Section top, Policy current) {
    List<String> given = top.values("disabledNodes", Values::host);
    return top.has("disabledNodes") ? given : current.disabledNodes();
  }

  private static Affinities affinities(Section section) {
    return new Affinities(
        section.value("default", Values::affinity).orElse(Affinities.DEFAULT.fallback()),
        section.value("learn", Values::flag).orElse(Affinities.DEFAULT.learn()),
        section.list("rules", PolicyDocument::rule).orElse(List.of()));
  }

  private static Affinities.Rule rule(Section rule) {
    rule.requireAny("affinity");
    return new Affinities.Rule(
        applicationMatch(rule),
        rule.value("affinity", Values::affinity).orElse(Affinities.DEFAULT.fallback()));
  }

  private static Exclusions exclusions(Section top) {
    List<Glob> paths = new ArrayList<>();
    List<ApplicationMatch> readers = new ArrayList<>();
    return top.list("exclude", rule -> exclusion(rule, paths, readers))
        .map(rules -> new Exclusions(paths, readers))
        .orElse(Exclusions.DEFAULT);
  }

  private static boolean exclusion(Section rule, List<Glob> paths, List<ApplicationMatch> readers) {
    rule.requireAny("path", "name", "user", "queue", "type");
    Optional<Glob> path = rule.value("path", Values::pathGlob);
    ApplicationMatch reader = applicationMatch(rule);
    if (!rule.has("path")) {
      return readers.add(reader);
    }
    if (path.isEmpty() || !reader.equals(ApplicationMatch.ANY)) {
      rule.refuse("path", "must be given, and alone: a path is excluded for every reader");
    }
    return paths.add(path.orElse(Glob.ANY));
  }

  private static List<CacheRule> cacheRules(Section top) {
    List<CacheRule> rules = top.list("cache", PolicyDocument::cacheRule).orElse(List.of());
    if (rules.size() > CacheRule.MAX_RULES) {
      top.refuse("cache", "must have at most " + CacheRule.MAX_RULES + " rules; use patterns");
    }
    return rules;
  }

  private static CacheRule cacheRule(Section rule) {
    rule.requireAny("path");
    Glob path = rule.value("path", Values::rootedGlob).orElse(Glob.ANY);
    Optional<Integer> partitions =
        rule.value("partitions", Values.count(1, CacheRule.MAX_PARTITIONS));
    Optional<Duration> time =
        rule.value("for", Values.duration(Duration.ofSeconds(1), Duration.ofDays(30)));
    Keep implied =
        partitions.isPresent() ? Keep.NEWEST : time.isPresent() ? Keep.WRITTEN : Keep.ALL;
    Keep keep = rule.value("keep", Values.choice(Keep.class)).orElse(implied);
    if (keep != Keep.NEWEST) {
      rule.refuse("partitions", "goes only with keep: newest");
    }
    if (keep != Keep.WRITTEN) {
      rule.refuse("for", "goes only with keep: written");
    }
    return new CacheRule(
        path,
        keep,
        keep == Keep.NEWEST ? partitions.orElse(1) : 0,
        keep == Keep.WRITTEN ? time.orElse(CacheRule.DEFAULT_TIME) : Duration.ZERO);
  }

  private static List<Quota> quotas(Section top) {
    List<Quota> quotas = top.list("quotas", PolicyDocument::quota).orElse(List.of());
    if (quotas.size() > Quota.MAX_QUOTAS) {
      top.refuse("quotas", "must be at most " + Quota.MAX_QUOTAS);
    } else if (quotas.stream().mapToDouble(Quota::share).sum() > 1 + 1e-9) {
      top.refuse("quotas", "have shares that add up to more than 1; lower some");
    }
    return quotas;
  }

  private static Quota quota(Section rule) {
    rule.requireAny("name", "user", "queue", "type");
    rule.requireAny("share");
    return new Quota(applicationMatch(rule), rule.value("share", Values::share).orElse(0.0));
  }

  private static TierLimit limit(Section rule) {
    rule.requireAny("tier");
    rule.requireAny("capacity");
    return new TierLimit(
        rule.value("tier", Values.choice(TierKind.class)).orElse(TierKind.DRAM),
        glob(rule, "node"),
        rule.value("capacity", Units::parseBytes).orElse(0L));
  }

  private static ApplicationMatch applicationMatch(Section rule) {
    return new ApplicationMatch(
        glob(rule, "name"), glob(rule, "user"), glob(rule, "queue"), glob(rule, "type"));
  }

  private static Glob glob(Section section, String key) {
    if (section.has(key)) {
      section.requireAny(key); // A blank pattern must not quietly match everything.
    }
    return section.value(key, Glob::new).orElse(Glob.ANY);
  }

  private static Scheduling scheduling(Section section) {
    Scheduling defaults = Scheduling.DEFAULT;
    return new Scheduling(
        section.value("enabled", Values::flag).orElse(defaults.enabled()),
        section.value("cacheSkips", Values.countOrAuto(MAX_SKIPS)).orElse(defaults.cacheSkips()),
        section.value("dataSkips", Values.countOrAuto(MAX_SKIPS)).orElse(defaults.dataSkips()),
        section.value("resetSkips", Values.choice(ResetSkips.class)).orElse(defaults.resetSkips()),
        section.value("maxAllocations", Values.count(1, 10_000)).orElse(defaults.maxAllocations()),
        section
            .value("maxWait", Values.duration(Duration.ZERO, Duration.ofHours(1)))
            .orElse(defaults.maxWait()));
  }

  private static Steering steering(Section section) {
    return new Steering(
        section.value("reads", Values::flag).orElse(Steering.DEFAULT.reads()),
        section.list("listings", PolicyDocument::listing).orElse(Steering.DEFAULT.listings()),
        section
            .list("hideCachedHostsFrom", PolicyDocument::user)
            .orElse(Steering.DEFAULT.hideCachedHostsFrom()));
  }

  private static FirstReads firstReads(Section section) {
    FirstReads defaults = FirstReads.DEFAULT;
    return new FirstReads(
        section.value("readAhead", Values::flag).orElse(defaults.readAhead()),
        section.value("chooseDisk", Values::flag).orElse(defaults.chooseDisk()),
        section.value("longTurns", Values::flag).orElse(defaults.longTurns()),
        section.value("freshOutput", Values::flag).orElse(defaults.freshOutput()),
        section.value("memory", Values::share).orElse(defaults.memory()),
        section.value("diskTime", Values::share).orElse(defaults.diskTime()));
  }

  private static Glob user(Section rule) {
    rule.requireAny("user");
    return rule.value("user", Glob::new).orElse(Glob.ANY);
  }

  private static Steering.Listing listing(Section rule) {
    rule.requireAny("context", "user", "path");
    if (rule.has("path")) {
      rule.requireAny("path");
    }
    return new Steering.Listing(
        glob(rule, "context"),
        glob(rule, "user"),
        rule.value("path", Values::pathGlob).orElse(Steering.Listing.ANY_PATH));
  }
}
