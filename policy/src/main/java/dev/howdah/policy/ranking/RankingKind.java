package dev.howdah.policy.ranking;

import java.time.Duration;

/** The rankings that a policy can name. */
public enum RankingKind {
  /** Learns how soon each class of block comes back. The window sets only its scale of time. */
  ADAPTIVE,
  /** The published one: the sum of the affinities of the accesses in a moving window. */
  WINDOW,
  /** Recency alone, as a baseline. It heeds neither affinity nor the window. */
  LRU;

  public Ranking create(Duration window) {
    return switch (this) {
      case ADAPTIVE -> new AdaptiveRanking(window);
      case WINDOW -> new WindowRanking(window);
      case LRU -> new LruRanking();
    };
  }
}
