package dev.howdah.policy.cache;

import dev.howdah.policy.ranking.Ranking;
import dev.howdah.policy.ranking.Read;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/**
 * Predicts what caches of other sizes would gain, by running the shipped planner on them with no
 * data.
 *
 * <p>A small cluster is followed in full, node by node. In a larger one these shadow caches see
 * only the blocks of a {@link BlockSample}, and pool that same part of all capacity, which bounds
 * their memory and time.
 *
 * <p>A shadow counts a hit wherever it has a copy that was filled when the read began. Not every
 * reader gets to a copy, so the predictions are scaled by the share that does in the real cache,
 * once that has been measured.
 */
public final class Sizing {
  /** Of the capacity. */
  public static final List<Double> FACTORS = List.of(0.25, 0.5, 1.0, 2.0, 4.0, 8.0);

  /** A cluster of more nodes is pooled. */
  public static final int MAX_NODES_APART = 64;

  private static final int REAL_SIZE = FACTORS.indexOf(1.0);
  private static final int TRACKED_PER_FACTOR = 4 * BlockSample.MAX_COPIES;
  private static final long REVIEW_MILLIS = 60_000;
  private static final String POOL = "";

  /** A hard disk's, from which a block is filled or read ahead. */
  private static final long BYTES_PER_MILLI = 100_000;

  /** An agent holds a block that was read ahead for this long. */
  private static final long LONGEST_LEAD_MILLIS = 300_000;

  private static final long SHORTEST_LEAD_MILLIS = 1_000;

  /** Sums that were made at a capacity this far from today's, for this long, start again. */
  private static final double CAPACITY_DRIFT = 1.5;

  private static final long DRIFT_MILLIS = 600_000;

  /** The sums are then halved, so that they follow a workload that changes. */
  private static final long LONGEST_MEMORY_MILLIS = Duration.ofDays(14).toMillis();

  /**
   * What one size would have got of the reads so far.
   *
   * @param readAheadShare of all bytes, those that would have missed and been read ahead
   * @param taskTimeSavedShare of the time that tasks would have taken over those reads, uncached
   */
  public record Prediction(
      double factor,
      long capacityBytes,
      double hitShare,
      long hitBytes,
      double readAheadShare,
      double taskTimeSavedShare,
      double taskSecondsSaved) {}

  private final Supplier<Ranking> rankings;
  private final List<Shadow> shadows = new ArrayList<>();
  private final BlockSample sample = new BlockSample();

  /** When each block was last listed, until it is read. The oldest is first. */
  private final Map<Long, Long> listedMillis = new LinkedHashMap<>();

  private List<Double> quotas;
  private SizingTotals totals = new SizingTotals();
  private Map<String, Long> capacities = Map.of();
  private long capacityBytes;
  private boolean pooled;
  private long reviewedMillis;
  private long likeCapacityMillis;
  private long nowMillis;

  public Sizing(Supplier<Ranking> rankings, List<Double> quotas, long nowMillis) {
    this.rankings = rankings;
    this.quotas = quotas;
    this.nowMillis = nowMillis;
    likeCapacityMillis = nowMillis;
  }

  /** Says how much each node has, when that may have changed. Shadows that overflow start again. */
  public void setCapacities(Map<String, Long> bytesByNode, long atMillis) {
    advanceTo(atMillis);
    capacities = bytesByNode;
    capacityBytes = bytesByNode.values().stream().mapToLong(Long::longValue).sum();
    reviewedMillis = nowMillis;
    forgetOtherCapacities();
    boolean changed =
        sample.review(capacityBytes, shadows.stream().anyMatch(Shadow::isCrowded), nowMillis);
    // Nodes that come and go at the limit must not restart the shadows each time.
    boolean pool =
        (pooled && !changed) || sample.bits() > 0 || bytesByNode.size() > MAX_NODES_APART;
    if (shadows.isEmpty() || changed || pool != pooled) {
      pooled = pool;
      shadows.clear();
      FACTORS.forEach(factor -> shadows.add(new Shadow(factor)));
    }
    Map<String, Long> sampled = pooled ? Map.of(POOL, capacityBytes >> sample.bits()) : bytesByNode;
    shadows.forEach(shadow -> shadow.resize(sampled));
  }

  public boolean samples(long blockId) {
    return sample.has(blockId);
  }

  /** Shows the shadows a read of a block that is {@linkplain #samples sampled}. */
  public void access(Read read, int tenant, ServedRead served, long atMillis) {
    advanceTo(atMillis);
    count(served);
    double weight = Math.scalb(1.0, sample.bits());
    double bytes = weight * served.bytes();
    boolean listedInTime = wasListedInTime(read, served);
    for (int i = 0; i < shadows.size(); i++) {
      double share = shadows.get(i).hitShareOf(read, tenant, served);
      totals.hitBytes[i] += share * bytes;
      totals.savedSeconds[i] += share * weight * served.savedSeconds();
      totals.listedBytes[i] += listedInTime ? (1 - share) * bytes : 0;
      if (i == REAL_SIZE && share > 0 && served.server().active()) {
        totals.activePredictedBytes += bytes;
        if (served.hadCopy()) {
          totals.reachableReads++;
          totals.reachableBytes += bytes;
          totals.reachedBytes += served.hit() ? bytes : 0;
        }
      }
    }
    sample.noteRead(read.chargeBytes(), nowMillis);
    if (nowMillis - reviewedMillis >= REVIEW_MILLIS) {
      setCapacities(capacities, nowMillis);
    }
  }

  /** Counts a read of a sampled block that brings nothing into a cache, though it may have hit. */
  public void bypass(ServedRead served) {
    count(served);
    if (served.hit()) {
      double bytes = Math.scalb((double) served.bytes(), sample.bits());
      totals.activePredictedBytes += bytes;
      for (int i = 0; i < FACTORS.size(); i++) {
        totals.hitBytes[i] += Math.min(1, FACTORS.get(i)) * bytes;
      }
    }
  }

  public void announce(long blockId, long atMillis) {
    if (samples(blockId)) {
      shadows.forEach(shadow -> shadow.planner.announce(blockId, atMillis));
      listedMillis.remove(blockId);
      listedMillis.put(blockId, atMillis);
      trim(listedMillis, TRACKED_PER_FACTOR);
    }
  }

  /** Takes out a block that turns out to be excluded. */
  public void exclude(long blockId) {
    if (samples(blockId)) {
      shadows.forEach(shadow -> shadow.planner.exclude(blockId));
    }
  }

  public void setQuotas(QuotaChange change, long atMillis) {
    advanceTo(atMillis);
    quotas = change.shares();
    shadows.forEach(shadow -> shadow.planner.setQuotas(change, shadow.tiers.values(), nowMillis));
  }

  public long capacityBytes() {
    return capacityBytes;
  }

  /** Those of an earlier NameNode may be added to them. */
  public SizingTotals totals() {
    return totals;
  }

  public double sampleShare() {
    return Math.scalb(1.0, -sample.bits());
  }

  public List<Prediction> predictions() {
    double reach = totals.reachShare().orElse(1);
    OptionalDouble aheadShare = totals.aheadShareOfMisses();
    List<Prediction> all = new ArrayList<>();
    for (int i = 0; i < FACTORS.size(); i++) {
      double hitBytes = reach * totals.hitBytes[i];
      double aheadBytes =
          aheadShare.isPresent()
              ? aheadShare.getAsDouble() * (totals.readBytes - hitBytes)
              : totals.listedBytes[i];
      double savedSeconds = reach * totals.savedSeconds[i];
      all.add(
          new Prediction(
              FACTORS.get(i),
              (long) (FACTORS.get(i) * capacityBytes),
              shareOf(hitBytes, totals.readBytes),
              Math.round(hitBytes),
              shareOf(aheadBytes, totals.readBytes),
              shareOf(savedSeconds, totals.uncachedSeconds),
              savedSeconds));
    }
    return all;
  }

  private void advanceTo(long atMillis) {
    totals.observedMillis += atMillis - nowMillis;
    nowMillis = atMillis;
    if (totals.observedMillis > LONGEST_MEMORY_MILLIS) {
      totals.halve();
    }
  }

  private void count(ServedRead served) {
    double weight = Math.scalb(1.0, sample.bits());
    double bytes = weight * served.bytes();
    totals.reads++;
    totals.readBytes += bytes;
    totals.capacityTimesBytes += bytes * capacityBytes;
    totals.uncachedSeconds += weight * served.secondsOnMiss();
    if (served.server().active()) {
      totals.activeReads++;
      totals.activeBytes += bytes;
      totals.activeHitBytes += served.hit() ? bytes : 0;
      totals.activeAheadBytes += weight * served.aheadBytes();
    }
  }

  private boolean wasListedInTime(Read read, ServedRead served) {
    Long listed =
        read.share() < Planner.MIN_SHARE_READ ? null : listedMillis.remove(read.blockId());
    long leadMillis = listed == null ? 0 : served.beganMillis() - listed;
    return served.server().seeks()
        && leadMillis >= SHORTEST_LEAD_MILLIS + read.chargeBytes() / BYTES_PER_MILLI
        && leadMillis <= LONGEST_LEAD_MILLIS;
  }

  /** The factors are of today's capacity, and the sums outlive the restarts that change it. */
  private void forgetOtherCapacities() {
    double before = shareOf(totals.capacityTimesBytes, totals.readBytes);
    if (before == 0
        || (before < CAPACITY_DRIFT * capacityBytes && capacityBytes < CAPACITY_DRIFT * before)) {
      likeCapacityMillis = nowMillis;
    } else if (nowMillis - likeCapacityMillis >= DRIFT_MILLIS) {
      totals = new SizingTotals();
    }
  }

  private static double shareOf(double part, double whole) {
    return whole == 0 ? 0 : part / whole;
  }

  private static void trim(Map<Long, Long> oldestFirst, int most) {
    if (oldestFirst.size() > most) {
      oldestFirst.remove(oldestFirst.keySet().iterator().next());
    }
  }

  private final class Shadow implements TierView.Orders {
    final double factor;
    final Planner planner;
    final Map<String, TierView> tiers = new HashMap<>();

    /** When the latest fills would have ended. */
    final Map<Long, Long> filledMillis = new LinkedHashMap<>();

    int copies;

    Shadow(double factor) {
      this.factor = factor;
      planner =
          new Planner(rankings.get(), (int) (TRACKED_PER_FACTOR * Math.max(1, factor)), quotas);
    }

    double hitShareOf(Read read, int tenant, ServedRead served) {
      // The real copy is older than this shadow, as after a failover, or an operator's.
      boolean inherited = served.hit() && !planner.hasHistory(read.blockId());
      TierView tier = tiers.get(pooled ? POOL : served.server().uuid());
      Verdict verdict = planner.access(read, tenant, tier, nowMillis);
      if (inherited) {
        filledMillis.remove(read.blockId());
        return Math.min(1, factor);
      }
      long readyMillis = filledMillis.getOrDefault(read.blockId(), Long.MIN_VALUE);
      return verdict == Verdict.ALREADY_CACHED && served.beganMillis() >= readyMillis ? 1 : 0;
    }

    boolean isCrowded() {
      return copies > Math.max(1, factor) * BlockSample.MAX_COPIES;
    }

    void resize(Map<String, Long> bytesByNode) {
      bytesByNode
          .keySet()
          .forEach(node -> tiers.computeIfAbsent(node, any -> planner.addTier(0, this)));
      tiers.forEach(
          (node, tier) ->
              planner.resize(
                  tier, (long) (factor * bytesByNode.getOrDefault(node, 0L)), nowMillis));
      tiers.keySet().retainAll(bytesByNode.keySet());
    }

    @Override
    public void fill(PlannedCopy copy, double affinity) {
      copies++;
      filledMillis.put(copy.blockId(), nowMillis + copy.chargeBytes() / BYTES_PER_MILLI);
      trim(filledMillis, BlockSample.MAX_COPIES);
    }

    @Override
    public void evict(PlannedCopy victim) {
      copies--;
    }
  }
}
