package dev.howdah.policy.learning;

import java.util.Optional;

/**
 * Sums over the groups of hits and misses that {@linkplain Pairs began together}. Each group gives
 * one ratio of a hit to a miss, and the interval comes from how much those differ. It is stored, so
 * the names are fixed.
 *
 * @param pairs how many pairs of a hit and a miss the groups are worth, which weights the rest
 * @param costLogs the logarithms of the ratios of time per byte
 * @param squares the squares of those
 * @param sizeLogs the logarithms of the ratios of size
 */
public record PairTimes(float groups, float pairs, float costLogs, float squares, float sizeLogs) {
  static final PairTimes NONE = new PairTimes(0, 0, 0, 0, 0);

  private static final int LEAST_GROUPS = 5;

  /** A few groups may agree by chance, so there is one more pair that is this far off. */
  private static final double ASSUMED_DEVIATION_LOG = 0.4;

  PairTimes with(double weight, double costLog, double sizeLog) {
    return new PairTimes(
        groups + 1,
        (float) (pairs + weight),
        (float) (costLogs + weight * costLog),
        (float) (squares + weight * costLog * costLog),
        (float) (sizeLogs + weight * sizeLog));
  }

  /** Forgets evenly whatever is beyond so many pairs. */
  PairTimes atMost(int keptPairs) {
    float kept = pairs > keptPairs ? keptPairs / pairs : 1;
    return new PairTimes(
        kept * groups, kept * pairs, kept * costLogs, kept * squares, kept * sizeLogs);
  }

  /** False of some that were damaged in the store. */
  public boolean isPossible() {
    return groups >= 0 && pairs >= groups && Float.isFinite(pairs + costLogs + squares + sizeLogs);
  }

  double costLog() {
    return pairs > 0 ? costLogs / pairs : 0;
  }

  Optional<Estimate> estimate() {
    if (groups < LEAST_GROUPS) {
      return Optional.empty();
    }
    double scatter =
        Math.max(0, squares - costLogs * costLog()) + ASSUMED_DEVIATION_LOG * ASSUMED_DEVIATION_LOG;
    double margin = Estimate.margin(scatter / groups / pairs, groups);
    return Optional.of(Estimate.of(costLog(), sizeLogs / pairs, margin, 0, 1));
  }
}
