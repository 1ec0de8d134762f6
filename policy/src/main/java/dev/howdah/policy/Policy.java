package dev.howdah.policy;

import dev.howdah.policy.ranking.RankingKind;
import java.time.Duration;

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
    Scheduling scheduling,
    Steering steering) {

  /** That of a new install. */
  public static final Policy DEFAULT =
      new Policy(
          Mode.OBSERVE,
          RankingKind.ADAPTIVE,
          Duration.ofMinutes(30),
          Affinities.DEFAULT,
          Scheduling.DEFAULT,
          Steering.DEFAULT);

  public Policy withMode(Mode changed) {
    return new Policy(changed, ranking, window, affinities, scheduling, steering);
  }

  public Policy withAffinities(Affinities changed) {
    return new Policy(mode, ranking, window, changed, scheduling, steering);
  }
}
