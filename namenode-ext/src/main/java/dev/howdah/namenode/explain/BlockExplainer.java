package dev.howdah.namenode.explain;

import dev.howdah.api.CachedCopy;
import dev.howdah.api.Coverage;
import dev.howdah.api.PathExplanation.BlockExplanation;
import dev.howdah.api.PathExplanation.Outranker;
import dev.howdah.namenode.applications.CacheReason;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.policy.Exclusions;
import dev.howdah.policy.Glob;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Units;
import dev.howdah.policy.cache.BlockFacts;
import dev.howdah.policy.cache.Verdict;
import dev.howdah.policy.document.Values;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Puts in words why a block is cached or not.
 *
 * @param showsPolicy whether the caller may learn what the policy excludes
 * @param rivalPaths by block, those that the caller can read
 */
public record BlockExplainer(Policy policy, boolean showsPolicy, Map<Long, String> rivalPaths) {
  public BlockExplanation explain(String path, int index, BlockReplicas block, BlockState state) {
    BlockFacts facts = state.facts();
    Optional<Glob> rule = policy.exclusions().ruleFor(path);
    CacheReason reason = reason(state, policy.mode(), rule.isPresent());
    Optional<String> excludedBy = rule.filter(any -> showsPolicy).map(Glob::pattern);
    BlockState.Rival rival =
        reason == CacheReason.OUTRANKED || reason == CacheReason.OVER_QUOTA ? state.rival() : null;
    Outranker outranker =
        rival == null
            ? null
            : new Outranker(
                rival.host(), rival.tier(), rival.goodness(), rivalPaths.get(rival.blockId()));
    return new BlockExplanation(
        path,
        index,
        block.blockId(),
        block.bytes(),
        Coverage.of(block.bytes(), state.copies(), false).cachedBytes(),
        reason == CacheReason.CACHED,
        Values.word(reason),
        words(reason, state, excludedBy) + reads(state) + comparison(rival),
        remedy(reason, state, rule),
        state.copies(),
        facts == null ? 0 : facts.reads(),
        facts == null ? null : facts.goodness(),
        bid(facts, rival, reason),
        facts == null || facts.reads() == 0 ? null : facts.idleSeconds(),
        state.lastReader(),
        excludedBy.orElse(null),
        outranker);
  }

  /** What stands in the way now comes before what became of its last offer. */
  public static CacheReason reason(BlockState state, Mode mode, boolean excluded) {
    if (mode == Mode.ACTIVE && state.copies().stream().anyMatch(CachedCopy::filled)) {
      return CacheReason.CACHED;
    }
    if (excluded) {
      return CacheReason.EXCLUDED;
    }
    if (mode != Mode.ACTIVE) {
      return CacheReason.NOT_ACTIVE;
    }
    if (!state.copies().isEmpty() || state.waiting()) {
      return CacheReason.FILLING;
    }
    if (state.keptOut()) {
      return CacheReason.KEPT_OUT;
    }
    if (!state.obstacles().isEmpty()) {
      return CacheReason.NO_TIER;
    }
    return Optional.ofNullable(state.facts())
        .flatMap(BlockFacts::lastVerdict)
        .map(
            last ->
                last == Verdict.ADMITTED || last == Verdict.ALREADY_CACHED
                    ? CacheReason.EVICTED
                    : CacheReason.of(last))
        .orElse(CacheReason.NOT_READ);
  }

  private String words(CacheReason reason, BlockState state, Optional<String> excludedBy) {
    String where =
        state.copies().stream()
            .filter(CachedCopy::filled)
            .map(BlockExplainer::describe)
            .collect(Collectors.joining(" and "));
    return switch (reason) {
      case CACHED -> "It is cached " + where + ".";
      case EXCLUDED -> "The policy excludes " + excludedBy.orElse("this file") + ".";
      case NOT_ACTIVE ->
          "The mode is "
              + Values.word(policy.mode())
              + ". "
              + (where.isEmpty()
                  ? reason.explanation()
                  : "It is kept " + where + ", but not served.");
      case NO_TIER ->
          state.obstacles().isEmpty()
              ? "When it was last read, the mode was not active or the serving node admitted nothing."
              : "None of its DataNodes admits blocks: "
                  + String.join("; ", state.obstacles())
                  + ".";
      case NOT_READ ->
          reason.explanation()
              + (showsPolicy && policy.exclusions().readers().isEmpty()
                  ? ""
                  : " Reads by users and applications that the policy excludes do not count.");
      default -> reason.explanation();
    };
  }

  private static @Nullable String remedy(
      CacheReason reason, BlockState state, Optional<Glob> rule) {
    if (reason == CacheReason.EXCLUDED && rule.filter(Exclusions::isStaging).isPresent()) {
      return "None is needed: it is in a job's staging directory, and can be cached once it has left.";
    }
    return reason == CacheReason.NO_TIER && state.obstacles().isEmpty()
        ? CacheReason.NOT_READ.remedy()
        : reason.remedy();
  }

  /** A block that was outbid shows the bid that lost, or none. Its bid has moved on since. */
  private static @Nullable Double bid(
      @Nullable BlockFacts facts, BlockState.@Nullable Rival rival, CacheReason reason) {
    if (rival != null) {
      return rival.bid();
    }
    return facts == null || reason == CacheReason.OUTRANKED ? null : Double.valueOf(facts.bid());
  }

  private static String describe(CachedCopy copy) {
    return (copy.partial() ? "in part (" + Units.formatBytes(copy.bytes()) + ") " : "")
        + ("in " + copy.tier() + " on " + copy.host())
        + (copy.pinned() ? " (pinned)" : "")
        + (copy.warmed() ? " (warmed)" : "")
        + (copy.keptByRule() ? " (kept by a rule)" : "");
  }

  private static String reads(BlockState state) {
    BlockFacts facts = state.facts();
    if (facts == null || facts.reads() == 0) {
      return "";
    }
    return String.format(
        Locale.ROOT,
        " It has been read %s, last %d s ago%s.",
        facts.reads() == 1 ? "once" : facts.reads() + " times",
        facts.idleSeconds(),
        state.lastReader() == null ? "" : " by " + state.lastReader());
  }

  private String comparison(BlockState.@Nullable Rival rival) {
    if (rival == null) {
      return "";
    }
    String path = rivalPaths.get(rival.blockId());
    return String.format(
        Locale.ROOT,
        " It then bid %.3g, against a goodness of %.3g for the copy in %s on %s that it had to replace%s.",
        rival.bid(),
        rival.goodness(),
        rival.tier(),
        rival.host(),
        path == null ? "" : ", of " + path);
  }
}
