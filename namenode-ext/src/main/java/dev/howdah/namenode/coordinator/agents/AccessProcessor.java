package dev.howdah.namenode.coordinator.agents;

import dev.howdah.namenode.applications.ApplicationRun;
import dev.howdah.namenode.applications.Applications;
import dev.howdah.namenode.coordinator.exclusion.Clearance;
import dev.howdah.namenode.coordinator.exclusion.ExclusionChecker;
import dev.howdah.namenode.coordinator.stats.BlockGains;
import dev.howdah.namenode.coordinator.stats.CoordinatorMetrics;
import dev.howdah.policy.cache.Offer;
import dev.howdah.policy.cache.Sizing;
import dev.howdah.policy.cache.TierView;
import dev.howdah.policy.cache.Verdict;
import dev.howdah.policy.ranking.Read;
import dev.howdah.proto.Access;
import dev.howdah.proto.Tier;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Takes each reported access to its application, the planner and the shadow caches. */
public final class AccessProcessor {
  /** The DataNode that served some accesses. */
  interface Source {
    Term term();

    String uuid();

    /** Its fastest tier; null unless blocks may be offered to it now. */
    @Nullable TierView admittingNode();
  }

  /** A hit's time stands for at most ten times as long a miss. */
  private static final double MIN_SHARE_OF_MISS_TIME = 0.1;

  private final Applications applications;
  private final ExclusionChecker exclusions;
  private final CoordinatorMetrics metrics;
  private final BlockGains gains;
  private final LongSupplier clockMillis;

  public AccessProcessor(
      Applications applications,
      ExclusionChecker exclusions,
      CoordinatorMetrics metrics,
      BlockGains gains,
      LongSupplier clockMillis) {
    this.applications = applications;
    this.exclusions = exclusions;
    this.metrics = metrics;
    this.gains = gains;
    this.clockMillis = clockMillis;
  }

  void process(List<Access> accesses, Source source, long nowMillis) {
    long[] blockIds = new long[accesses.size()];
    for (int i = 0; i < blockIds.length; i++) {
      blockIds[i] = accesses.get(i).getBlockId();
    }
    source.term().planner().warmCpuCache(blockIds);
    TierView node = exclusions.isBackedUp() ? null : source.admittingNode();
    for (Access access : accesses) {
      if (ReportedSizes.isPlausible(access.getReadBytes())
          && ReportedSizes.isPlausible(wantedBytes(access))
          && ReportedSizes.isPlausible(access.getChargeBytes())) {
        ApplicationRun reader = applications.readerOf(access);
        rank(access, reader, source, node, nowMillis);
        credit(access, reader, nowMillis);
      }
    }
  }

  private void rank(
      Access access, ApplicationRun reader, Source source, @Nullable TierView node, long now) {
    Term term = source.term();
    Sizing sizing = term.sizing();
    long blockId = access.getBlockId();
    long readBytes = access.getReadBytes();
    long missBytes = isHit(access) ? 0 : readBytes;
    Clearance clearance = exclusions.clearanceOf(blockId);
    if (reader.isExcluded() || clearance == Clearance.EXCLUDED) {
      if (sizing.samples(blockId)) {
        sizing.bypass(readBytes, secondsOnMiss(access, reader));
      }
      count(Verdict.EXCLUDED, reader, missBytes);
      return;
    }
    Read read =
        new Read(
            blockId,
            access.getChargeBytes(),
            Math.min(1, (double) readBytes / wantedBytes(access)),
            applications.affinityFor(reader, access),
            reader.recurringNumber());
    // A client that is handed the replica's files gains only from the replica's own pages.
    Offer offer = new Offer(reader.tenant(), node, access.getShortCircuit());
    Verdict verdict = term.planner().access(read, offer, clearance == Clearance.ALLOWED, now);
    if (verdict == null) {
      exclusions.check(new WaitingOffer(source, read, reader, offer.firstTierOnly(), missBytes));
    } else {
      count(verdict, reader, missBytes);
    }

    if (sizing.samples(blockId)) {
      double seconds = secondsOnMiss(access, reader);
      sizing.access(read, reader.tenant(), source.uuid(), readBytes, seconds, now);
      if (clearance == Clearance.UNKNOWN && verdict != null && verdict != Verdict.ALREADY_CACHED) {
        exclusions.audit(blockId); // Excluded files must stay out of the predictions too.
      }
    }
  }

  private void credit(Access access, ApplicationRun reader, long nowMillis) {
    if (isHit(access)) {
      double savedSeconds = secondsOnMiss(access, reader) - seconds(access);
      gains.add(access.getBlockId(), access.getReadBytes(), savedSeconds);
      metrics.saved(savedSeconds);
      if (access.getRemote()) {
        metrics.remoteHit(access.getReadBytes());
      }
      applications.onHit(reader, access.getReadBytes(), savedSeconds);
    }
    applications.learnFromRead(reader, access, nowMillis);
  }

  private void count(Verdict verdict, ApplicationRun reader, long missBytes) {
    metrics.offer(verdict);
    if (missBytes > 0) {
      applications.onMiss(reader, missBytes, verdict);
    }
  }

  private static boolean isHit(Access access) {
    return access.getTier() != Tier.TIER_NONE;
  }

  private static long wantedBytes(Access access) {
    return access.getWantedBytes() == 0 ? access.getBlockBytes() : access.getWantedBytes();
  }

  private static double seconds(Access access) {
    return Math.max(0, access.getDurationMicros()) / 1e6;
  }

  private static double secondsOnMiss(Access access, ApplicationRun reader) {
    return isHit(access)
        ? seconds(access) / Math.max(MIN_SHARE_OF_MISS_TIME, 1 - reader.affinity())
        : seconds(access);
  }

  /** A block that stands to be admitted, and evicts nothing until its path is known. */
  private final class WaitingOffer implements ExclusionChecker.PathCheck {
    private final Source source;
    private final Read read;
    private final ApplicationRun reader;
    private final boolean firstTierOnly;
    private final long missBytes;

    WaitingOffer(
        Source source, Read read, ApplicationRun reader, boolean firstTierOnly, long missBytes) {
      this.source = source;
      this.read = read;
      this.reader = reader;
      this.firstTierOnly = firstTierOnly;
      this.missBytes = missBytes;
    }

    @Override
    public long blockId() {
      return read.blockId();
    }

    @Override
    public void settle(Clearance clearance) {
      TierView node = source.admittingNode();
      Verdict verdict = Verdict.NO_TIER;
      if (clearance == Clearance.EXCLUDED) {
        verdict = Verdict.EXCLUDED;
      } else if (clearance == Clearance.ALLOWED && node != null) {
        // The quotas may have changed meanwhile.
        Offer offer = new Offer(applications.tenantOf(reader), node, firstTierOnly);
        verdict = source.term().planner().offerCleared(read, offer, clockMillis.getAsLong());
      }
      count(verdict, reader, missBytes);
    }
  }
}
