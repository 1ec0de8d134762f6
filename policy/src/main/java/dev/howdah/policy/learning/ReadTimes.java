package dev.howdah.policy.learning;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives an affinity from how long an application's reads stay open. A task's socket pushes back, so
 * a long read lasts as long as the task takes over those bytes, and the affinity is 1 - (time per
 * byte on hits) / (time per byte on misses). It is stored, so the names are fixed.
 *
 * <p>The estimate comes only from {@code together} and {@code batches}. Release 0.2.0 stores
 * neither, and makes its own from the four means before them, which give no interval.
 *
 * @param hitLog the typical logarithm of nanoseconds for each byte, as is {@code missLog}
 * @param pairs how many pairs of a hit and a miss {@code pairLog} is worth
 * @param pairLog the mean logarithm of a hit's time over that of a miss beside it
 * @param batches the typical hit and the typical miss of each of the latest runs
 */
public record ReadTimes(
    long hits,
    double hitLog,
    long misses,
    double missLog,
    double pairs,
    double pairLog,
    @Nullable PairTimes together,
    @Nullable List<Sample> batches) {
  public static final ReadTimes NONE = new ReadTimes(0, 0, 0, 0, 0, 0, null, null);

  public Samples samples() {
    return new Samples(batches);
  }

  public ReadTimes withoutSamples() {
    return new ReadTimes(hits, hitLog, misses, missLog, pairs, pairLog, null, null);
  }

  /**
   * Reads that began together come first. A job's cached tasks run before its others, so batches
   * can take a load that recurs in every run for an effect of the cache. They stand in only where
   * the reads that began together do not speak against them.
   */
  public Optional<Estimate> estimate() {
    Optional<Estimate> paired = together == null ? Optional.empty() : together.estimate();
    if (paired.isEmpty()) {
      return samples().estimate();
    }
    Estimate first = paired.get();
    if (first.isNarrow()) {
      return paired;
    }
    return samples()
        .estimate()
        .filter(apart -> apart.isNarrowerThan(first) && first.allows(apart.value()))
        .or(() -> paired);
  }
}
