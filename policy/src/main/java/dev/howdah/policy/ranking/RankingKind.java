package dev.howdah.policy.ranking;

import java.time.Duration;

/** The rankings that a policy can name. */
public enum RankingKind {
  /** The published one: the sum of the affinities of the accesses in a moving window. */
  WINDOW;

  public Ranking create(Duration window) {
    return switch (this) {
      case WINDOW -> new WindowRanking(window);
    };
  }
}
