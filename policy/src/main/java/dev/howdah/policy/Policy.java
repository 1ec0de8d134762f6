package dev.howdah.policy;

import dev.howdah.policy.ranking.RankingKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Everything that an operator can change while the cluster runs.
 *
 * @param window how long an access counts in the window ranking, and the adaptive ranking's scale
 *     of time
 * @param maxCopies the most nodes that cache one block, pins aside
 * @param disabledNodes the host names of DataNodes that are switched off, whatever the mode
 */
public record Policy(
    Mode mode,
    List<String> disabledNodes,
    RankingKind ranking,
    Duration window,
    int maxCopies,
    Affinities affinities,
    Exclusions exclusions,
    List<CacheRule> cacheRules,
    List<Quota> quotas,
    List<TierLimit> limits,
    Scheduling scheduling,
    Steering steering,
    FirstReads firstReads) {

  /** That of a new install. */
  public static final Policy DEFAULT =
      new Policy(
          Mode.OBSERVE,
          List.of(),
          RankingKind.ADAPTIVE,
          Duration.ofMinutes(30),
          3,
          Affinities.DEFAULT,
          Exclusions.DEFAULT,
          List.of(),
          List.of(),
          List.of(),
          Scheduling.DEFAULT,
          Steering.DEFAULT,
          FirstReads.DEFAULT);

  public Policy {
    disabledNodes = List.copyOf(disabledNodes);
    cacheRules = List.copyOf(cacheRules);
    quotas = List.copyOf(quotas);
    limits = List.copyOf(limits);
  }

  /** One more than the place of the first quota that matches; 0 if none does. */
  public int tenantOf(Application application) {
    for (int i = 0; i < quotas.size(); i++) {
      if (quotas.get(i).match().matches(application)) {
        return i + 1;
      }
    }
    return 0;
  }

  public boolean disables(String host) {
    return disabledNodes.stream().anyMatch(host::equalsIgnoreCase);
  }

  public Mode modeOn(String host) {
    return disables(host) ? Mode.DISABLED : mode;
  }

  /** Nothing is done for first reads unless the mode is active. */
  public FirstReads firstReadsInForce() {
    return mode == Mode.ACTIVE ? firstReads : FirstReads.OFF;
  }

  /** The first limit that matches; with none, the largest long. A disabled node holds nothing. */
  public long limitBytes(TierKind tier, String host) {
    if (disables(host)) {
      return 0;
    }
    return limits.stream()
        .filter(limit -> limit.tier() == tier && limit.node().matches(host))
        .mapToLong(TierLimit::capacityBytes)
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  public Policy withMode(Mode changed) {
    return new Policy(
        changed,
        disabledNodes,
        ranking,
        window,
        maxCopies,
        affinities,
        exclusions,
        cacheRules,
        quotas,
        limits,
        scheduling,
        steering,
        firstReads);
  }

  /** Switches one node off, or returns it to the cluster's mode. */
  public Policy withNode(String host, boolean disabled) {
    if (disables(host) == disabled) {
      return this;
    }
    List<String> changed = new ArrayList<>(disabledNodes);
    if (disabled) {
      changed.add(host);
    } else {
      changed.removeIf(host::equalsIgnoreCase);
    }
    return new Policy(
        mode,
        changed,
        ranking,
        window,
        maxCopies,
        affinities,
        exclusions,
        cacheRules,
        quotas,
        limits,
        scheduling,
        steering,
        firstReads);
  }

  /** Every pattern in it. */
  public Stream<Glob> globs() {
    Stream<Glob> ofApplications =
        Stream.of(
                affinities.rules().stream().map(Affinities.Rule::match),
                exclusions.readers().stream(),
                quotas.stream().map(Quota::match))
            .flatMap(matches -> matches)
            .flatMap(match -> Stream.of(match.name(), match.user(), match.queue(), match.type()));
    return Stream.of(
            ofApplications,
            exclusions.paths().stream(),
            cacheRules.stream().map(CacheRule::path),
            limits.stream().map(TierLimit::node),
            steering.globs())
        .flatMap(globs -> globs);
  }
}
