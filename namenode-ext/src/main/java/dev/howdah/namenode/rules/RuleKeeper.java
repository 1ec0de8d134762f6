package dev.howdah.namenode.rules;

import com.carrotsearch.hppc.LongArrayList;
import dev.howdah.api.Coverage;
import dev.howdah.api.RuleReport;
import dev.howdah.base.runtime.Clock;
import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.coordinator.CoordinatorService;
import dev.howdah.namenode.hadoop.Directories;
import dev.howdah.namenode.locations.RuleTreeChanges;
import dev.howdah.policy.CacheRule;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Units;
import dev.howdah.policy.document.Values;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Walks the trees of the policy's rules, and tells the coordinator which blocks to keep.
 *
 * <p>Each walk starts afresh, so new files, compactions and a failover need nothing of their own.
 * One follows soon after any change under a rule, and at intervals in case one went unnoticed.
 */
public final class RuleKeeper {
  /** Of all rules together. Each takes about 150 bytes besides its copy. */
  static final int MAX_BLOCKS = 500_000;

  private static final long SHORTEST_PAUSE_MILLIS = 500;
  private static final long IDLE_PAUSE_MILLIS = 30_000;

  /** So walks take at most a twentieth of one thread, and less of the read lock. */
  private static final int PAUSES_IN_A_WALK = 19;

  /** What a walk depends on, besides the files. The capacity is in coarse steps. */
  private record Basis(OptionalLong epoch, Policy policy, long capacityStep) {}

  private final CoordinatorService coordinator;
  private final Directories directories;
  private final RuleTreeChanges changes;
  private final Clock clock;
  private final Counter walkSeconds;
  private volatile List<RuleScan.Result> results = List.of();
  private @Nullable Basis walked;
  private long endedMillis;
  private long tookMillis;

  public RuleKeeper(
      CoordinatorService coordinator,
      Directories directories,
      RuleTreeChanges changes,
      Clock clock,
      MeterRegistry meters) {
    this.coordinator = coordinator;
    this.directories = directories;
    this.changes = changes;
    this.clock = clock;
    walkSeconds = meters.counter("howdah.rules.walk.seconds");
    endedMillis = clock.monotonicMillis() - IDLE_PAUSE_MILLIS;
  }

  /** Call often, from one thread. */
  public void poll() throws IOException {
    long idleMillis = clock.monotonicMillis() - endedMillis;
    if (idleMillis < Math.max(SHORTEST_PAUSE_MILLIS, PAUSES_IN_A_WALK * tookMillis)) {
      return;
    }
    Basis basis =
        coordinator.ask(
            state ->
                new Basis(
                    state.epoch(),
                    state.policy(),
                    Math.round(20 * Math.log1p((double) state.capacityBytes()))));
    Policy policy = basis.policy();
    boolean idle = basis.epoch().isEmpty() || policy.mode() == Mode.DISABLED;
    if (idle || (policy.cacheRules().isEmpty() && results.isEmpty())) {
      results = List.of();
      walked = null;
    } else if (changes.take() || !basis.equals(walked) || idleMillis >= IDLE_PAUSE_MILLIS) {
      long startMillis = clock.monotonicMillis();
      try {
        walk(policy);
        walked = basis;
      } finally {
        endedMillis = clock.monotonicMillis();
        tookMillis = endedMillis - startMillis;
        walkSeconds.increment(tookMillis / 1e3);
      }
    }
  }

  /** The policy's rules, each with what its last walk found. Any thread may call. */
  public List<RuleReport.Rule> report(Policy policy) throws IOException {
    List<RuleReport.Rule> rules = new ArrayList<>();
    List<RuleScan.Result> latest = results;
    for (CacheRule rule : policy.cacheRules()) {
      RuleScan.Result found =
          latest.stream().filter(result -> result.rule().equals(rule)).findFirst().orElse(null);
      Coverage coverage = found == null ? null : coverageOf(found);
      String problem = found == null ? null : found.problem();
      if (problem == null && coverage != null && coverage.isSettled() && !coverage.isWhole()) {
        problem =
            policy.mode() == Mode.ACTIVE
                ? "Some blocks have found no room on their DataNodes, and are tried again. Run hdfs cacheadmin -explain on the path."
                : "Nothing is cached until the mode is active.";
      }
      rules.add(
          new RuleReport.Rule(
              rule.path().pattern(),
              Values.word(rule.keep()),
              rule.partitions() == 0 ? null : rule.partitions(),
              rule.time().isZero() ? null : Units.formatDuration(rule.time()),
              found == null ? 0 : found.files(),
              coverage,
              problem));
    }
    return rules;
  }

  /** Those of the last walk that keep less than they say for lack of room, or of time. */
  public long rulesCutShort() {
    return results.stream().filter(result -> result.blockIds().size() < result.blocks()).count();
  }

  private Coverage coverageOf(RuleScan.Result found) throws IOException {
    Coverage kept =
        coordinator.ask(state -> state.coverageOfKept(found.blockIds(), found.blockBytes()));
    return new Coverage(
        found.blocks(),
        found.bytes(),
        kept.cachedBlocks(),
        kept.cachedBytes(),
        kept.blocksUnderWay(),
        0);
  }

  private void walk(Policy policy) throws IOException {
    RuleScan.Budget budget =
        new RuleScan.Budget(coordinator.ask(Coordinator::capacityBytes), MAX_BLOCKS);
    List<RuleScan.Result> found = new ArrayList<>();
    LongArrayList blockIds = new LongArrayList();
    LongArrayList blockBytes = new LongArrayList();
    for (CacheRule rule : policy.cacheRules()) {
      RuleScan.Result result =
          RuleScan.of(
              directories::list, rule, policy.exclusions(), budget, clock.currentTimeMillis());
      found.add(result);
      if (policy.mode() == Mode.ACTIVE) {
        blockIds.addAll(result.blockIds());
        blockBytes.addAll(result.blockBytes());
      }
    }
    // The rules may have changed meanwhile, and then another walk follows.
    coordinator.tell(
        state -> {
          if (state.isActive() && state.policy().mode() == policy.mode()) {
            state.keep(blockIds, blockBytes);
          }
        });
    results = found;
  }
}
