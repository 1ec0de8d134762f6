package dev.howdah.policy.learning;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Compares cold samples with warm ones of like size that were taken at other times. Each met a load
 * of its own, so the interval comes from how much samples of one kind differ.
 *
 * <p>The latest of each kind are kept, so that a long series of one never forgets the other.
 */
public final class Samples {
  /** Of each kind and of like size, before there is an estimate. */
  public static final int LEAST = 3;

  private static final int REMEMBERED = 12;

  /** A few samples may agree by chance, so each kind has one more that is this far off. */
  private static final double ASSUMED_DEVIATION_LOG = 0.15;

  /** The means of the samples of one kind, and the variance of {@code costLog}. */
  private record Mean(int count, double sizeLog, double hitShare, double costLog, double variance) {
    double uncertaintyOfVariance() {
      return variance * variance / count;
    }
  }

  /** The oldest first. */
  private final List<Sample> all;

  Samples(@Nullable List<Sample> stored) {
    all = stored == null ? List.of() : stored;
  }

  Samples with(Sample sample) {
    List<Sample> kept = new ArrayList<>(all);
    if (count(sample.isWarm(), null) >= REMEMBERED) {
      int oldest = 0;
      while (kept.get(oldest).isWarm() != sample.isWarm()) {
        oldest++;
      }
      kept.remove(oldest);
    }
    kept.add(sample);
    return new Samples(kept);
  }

  /** Null if there are none, which takes no room in the store. */
  @Nullable List<Sample> toStore() {
    return all.isEmpty() ? null : all;
  }

  Optional<Estimate> estimate() {
    Sample usual = usual();
    if (usual == null || ofEachKind(usual) < LEAST) {
      return Optional.empty();
    }
    Mean cold = mean(false, usual);
    Mean warm = mean(true, usual);
    double variance = cold.variance + warm.variance;
    double degreesOfFreedom = // Welch's, since misses vary more than hits.
        variance * variance / (cold.uncertaintyOfVariance() + warm.uncertaintyOfVariance());
    return Optional.of(
        Estimate.of(
            warm.costLog - cold.costLog,
            warm.sizeLog - cold.sizeLog,
            Estimate.margin(variance, degreesOfFreedom),
            cold.hitShare,
            warm.hitShare));
  }

  /** Whether their sizes leave fewer to compare than there are, and than are needed. */
  public boolean areUnlike() {
    return ofEachKind(usual()) < Math.min(LEAST, ofEachKind(null));
  }

  /** Whether there are enough cold ones, and the latest is one more. */
  public boolean stayCold() {
    return count(false, null) >= LEAST && !all.get(all.size() - 1).isWarm();
  }

  /** The latest of those whose size leaves the most to compare. */
  private @Nullable Sample usual() {
    Sample best = null;
    int most = 0;
    for (Sample sample : all) {
      int cold = count(false, sample);
      int warm = count(true, sample);
      int score = 2 * REMEMBERED * Math.min(cold, warm) + cold + warm;
      if (score >= most) {
        best = sample;
        most = score;
      }
    }
    return best;
  }

  private int ofEachKind(@Nullable Sample like) {
    return Math.min(count(false, like), count(true, like));
  }

  private int count(boolean warm, @Nullable Sample like) {
    int count = 0;
    for (Sample sample : all) {
      count += sample.isWarm() == warm && (like == null || sample.isLike(like)) ? 1 : 0;
    }
    return count;
  }

  private Mean mean(boolean warm, Sample like) {
    int count = 0;
    double sizes = 0;
    double shares = 0;
    double costs = 0;
    double squares = ASSUMED_DEVIATION_LOG * ASSUMED_DEVIATION_LOG;
    for (Sample sample : all) {
      if (sample.isWarm() == warm && sample.isLike(like)) {
        double cost = sample.cost() / Sample.SCALE;
        count++;
        sizes += sample.size() / Sample.SCALE;
        shares += sample.hitPercent() / Sample.SCALE;
        costs += cost;
        squares += cost * cost;
      }
    }
    double variance = (squares - costs * costs / count) / count / count;
    return new Mean(count, sizes / count, shares / count, costs / count, variance);
  }
}
