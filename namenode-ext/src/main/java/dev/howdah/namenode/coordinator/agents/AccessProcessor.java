package dev.howdah.namenode.coordinator.agents;

import static dev.howdah.namenode.usage.ReadCost.isHit;

import dev.howdah.namenode.applications.ApplicationRun;
import dev.howdah.namenode.applications.Applications;
import dev.howdah.namenode.applications.CacheReason;
import dev.howdah.namenode.coordinator.exclusion.Clearance;
import dev.howdah.namenode.coordinator.exclusion.ExclusionChecker;
import dev.howdah.namenode.coordinator.stats.CoordinatorMetrics;
import dev.howdah.namenode.usage.PendingUsage;
import dev.howdah.namenode.usage.ReadCost;
import dev.howdah.policy.cache.Offer;
import dev.howdah.policy.cache.PlannedCopy;
import dev.howdah.policy.cache.ServedRead;
import dev.howdah.policy.cache.Sizing;
import dev.howdah.policy.cache.TierView;
import dev.howdah.policy.cache.Verdict;
import dev.howdah.policy.ranking.Read;
import dev.howdah.proto.Access;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Takes each reported access to its application, the planner and the shadow caches. */
public final class AccessProcessor {
  /** The DataNode that served some accesses. */
  interface Source {
    Term term();

    ServedRead.Server server();

    @Nullable PlannedCopy copyOf(long blockId);

    /** Its fastest tier; null unless blocks may be offered to it now. */
    @Nullable TierView admittingNode();
  }

  private final Applications applications;
  private final ExclusionChecker exclusions;
  private final CoordinatorMetrics metrics;
  private final LongSupplier clockMillis;
  private PendingUsage usage = new PendingUsage();

  public AccessProcessor(
      Applications applications,
      ExclusionChecker exclusions,
      CoordinatorMetrics metrics,
      LongSupplier clockMillis) {
    this.applications = applications;
    this.exclusions = exclusions;
    this.metrics = metrics;
    this.clockMillis = clockMillis;
  }

  /** The reads since the last call. */
  public PendingUsage takeUsage() {
    PendingUsage taken = usage;
    usage = new PendingUsage();
    return taken;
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
    if (reader.isExcluded() || clearance.excludes()) {
      if (sizing.samples(blockId)) {
        sizing.bypass(served(access, reader, source, false, now));
      }
      count(Verdict.EXCLUDED, whyExcluded(blockId, clearance), reader, missBytes);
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
    boolean hadCopy = verdict == Verdict.ALREADY_CACHED;
    if (verdict == null) {
      exclusions.check(new WaitingOffer(source, read, reader, offer.firstTierOnly(), missBytes));
    } else {
      CacheReason reason =
          hadCopy && missBytes > 0 ? whyCopyWasMissed(access, source) : CacheReason.of(verdict);
      count(verdict, reason, reader, missBytes);
    }
    if (sizing.samples(blockId)) {
      sizing.access(read, reader.tenant(), served(access, reader, source, hadCopy, now), now);
      if (clearance == Clearance.UNKNOWN && verdict != null && !hadCopy) {
        exclusions.audit(blockId); // Excluded files must stay out of the predictions too.
      }
    }
  }

  private void credit(Access access, ApplicationRun reader, long nowMillis) {
    double savedSeconds = isHit(access) ? ReadCost.savedSeconds(access, reader.affinity()) : 0;
    if (isHit(access)) {
      metrics.saved(savedSeconds);
      if (access.getRemote()) {
        metrics.remoteHit(access.getReadBytes());
      }
      applications.onHit(reader, access.getReadBytes(), savedSeconds);
    }
    if (!usage.add(access, reader.application(), savedSeconds)) {
      metrics.usageDropped();
    }
    applications.learnFromRead(reader, access, nowMillis);
  }

  private void count(Verdict verdict, CacheReason reason, ApplicationRun reader, long missBytes) {
    metrics.offer(verdict);
    if (missBytes > 0) {
      applications.onMiss(reader, missBytes, reason);
    }
  }

  private CacheReason whyExcluded(long blockId, Clearance clearance) {
    if (exclusions.isBarred(blockId)) {
      return CacheReason.KEPT_OUT;
    }
    return clearance == Clearance.STAGING ? CacheReason.STAGING : CacheReason.EXCLUDED;
  }

  private static CacheReason whyCopyWasMissed(Access access, Source source) {
    PlannedCopy here = source.copyOf(access.getBlockId());
    if (here != null && here.isPartial()) {
      return CacheReason.CACHED_IN_PART;
    }
    if (access.getShortCircuit() && (here == null || !here.tier().isFastest())) {
      return CacheReason.SHORT_CIRCUIT;
    }
    // A whole copy here has been filled since the read began, or is a further one that it earned.
    boolean servedElsewhere =
        source.term().planner().copiesOf(access.getBlockId()).stream()
            .anyMatch(copy -> copy.isReadable() && !copy.equals(here));
    return servedElsewhere ? CacheReason.CACHED_ELSEWHERE : CacheReason.NOT_YET_FILLED;
  }

  private static ServedRead served(
      Access access, ApplicationRun reader, Source source, boolean hadCopy, long nowMillis) {
    return new ServedRead(
        source.server(),
        access.getReadBytes(),
        nowMillis - Math.max(0, access.getDurationMicros()) / 1000,
        ReadCost.secondsOnMiss(access, reader.affinity()),
        ReadCost.savedSeconds(access, reader.affinity()),
        isHit(access),
        hadCopy,
        ReadCost.aheadBytes(access));
  }

  private static long wantedBytes(Access access) {
    return access.getWantedBytes() == 0 ? access.getBlockBytes() : access.getWantedBytes();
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
      if (clearance.excludes()) {
        verdict = Verdict.EXCLUDED;
      } else if (clearance == Clearance.ALLOWED && node != null) {
        // The quotas may have changed meanwhile.
        Offer offer = new Offer(applications.tenantOf(reader), node, firstTierOnly);
        verdict = source.term().planner().offerCleared(read, offer, clockMillis.getAsLong());
      }
      CacheReason reason =
          verdict == Verdict.ALREADY_CACHED ? CacheReason.NOT_YET_FILLED : CacheReason.of(verdict);
      count(verdict, reason, reader, missBytes);
    }
  }
}
