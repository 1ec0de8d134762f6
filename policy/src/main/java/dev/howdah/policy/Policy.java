package dev.howdah.policy;

import dev.howdah.policy.ranking.RankingKind;
import java.time.Duration;
import java.util.List;

/**
 * Everything that an operator can change while the cluster runs.
 *
 * @param window how long an access counts in the window ranking, and the adaptive ranking's scale
 *     of time
 */
public record Policy(
    Mode mode,
    RankingKind ranking,
    Duration window,
    Affinities affinities,
    Exclusions exclusions,
    List<Quota> quotas,
    List<Limit> limits,
    Scheduling scheduling,
    Steering steering) {

  /** That of a new install. */
  public static final Policy DEFAULT =
      new Policy(
          Mode.OBSERVE,
          RankingKind.ADAPTIVE,
          Duration.ofMinutes(30),
          Affinities.DEFAULT,
          Exclusions.DEFAULT,
          List.of(),
          List.of(),
          Scheduling.DEFAULT,
          Steering.DEFAULT);

  public Policy {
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

  /** Whether it can matter who a reader outside YARN is. */
  public boolean matchesOnUsers() {
    return !exclusions.readers().isEmpty()
        || !quotas.isEmpty()
        || affinities.rules().stream().anyMatch(rule -> !rule.match().user().equals(Glob.ANY));
  }

  /** The first limit that matches; with none, the largest long. */
  public long limitBytes(TierKind tier, String host) {
    return limits.stream()
        .filter(limit -> limit.tier() == tier && limit.node().matches(host))
        .mapToLong(Limit::capacityBytes)
        .findFirst()
        .orElse(Long.MAX_VALUE);
  }

  public Policy withMode(Mode changed) {
    return new Policy(
        changed, ranking, window, affinities, exclusions, quotas, limits, scheduling, steering);
  }

  public Policy withAffinities(Affinities changed) {
    return new Policy(
        mode, ranking, window, changed, exclusions, quotas, limits, scheduling, steering);
  }
}
