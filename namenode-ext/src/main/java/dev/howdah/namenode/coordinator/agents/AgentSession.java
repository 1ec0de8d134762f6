package dev.howdah.namenode.coordinator.agents;

import dev.howdah.api.CacheStatus;
import dev.howdah.api.DaemonFacts;
import dev.howdah.link.Peer;
import dev.howdah.link.PolicyMessages;
import dev.howdah.namenode.coordinator.exclusion.ExclusionChecker;
import dev.howdah.namenode.coordinator.readahead.DatanodeDisks;
import dev.howdah.namenode.coordinator.readahead.ReadAheadManager;
import dev.howdah.namenode.coordinator.stats.CoordinatorMetrics;
import dev.howdah.namenode.locations.CachedBlocksMap;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.cache.PlannedCopy;
import dev.howdah.policy.cache.ServedRead;
import dev.howdah.policy.cache.TierView;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.AgentSettings;
import dev.howdah.proto.Change;
import dev.howdah.proto.Daemon;
import dev.howdah.proto.Hello;
import dev.howdah.proto.Introduction;
import dev.howdah.proto.Report;
import dev.howdah.proto.Resync;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One agent's stream, from its hello on.
 *
 * <p>Whenever the coordinator's belief may be wrong, it asks for a full report and admits nothing
 * there until that comes: after a gap in the sequence, after a silence, and every so often in any
 * case.
 */
public final class AgentSession {
  /** What all sessions share. */
  record Parts(
      LongSupplier clockMillis,
      CachedBlocksMap view,
      ExclusionChecker exclusions,
      AccessProcessor accesses,
      ReadAheadManager readAhead,
      CoordinatorMetrics metrics,
      Outbox outbox) {}

  public static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);

  /** More than two missed reports. After that another stream may take the DataNode's place. */
  private static final Duration SILENCE_THAT_YIELDS = Duration.ofSeconds(5);

  private static final Duration AUDIT_INTERVAL = Duration.ofMinutes(30);
  private static final Duration TIME_FOR_A_FULL_REPORT = Duration.ofSeconds(5);

  private final Peer<AgentCommand> peer;
  private final Parts parts;
  private final String uuid;
  private final String host;
  private final int lendingPort;
  private final DaemonFacts installed;
  private Policy policy;
  private Mode mode;
  private boolean inService = true;
  private @Nullable Membership membership;
  private int reportGapMillis;
  private long nextSequence;
  private long hitBytes;
  private long missBytes;
  private long shortCircuitHits;
  private long shortCircuitMisses;

  /** The session's part in a term. */
  private final class Membership implements AccessProcessor.Source {
    final Term term;
    final DatanodeCacheState cache;
    final DatanodeDisks disks;
    final long joinedMillis = nowMillis();
    boolean hasReportedInFull;
    boolean inStep;
    long heardMillis = joinedMillis;
    long askedMillis;

    Membership(Term term) {
      this.term = term;
      AgentOrders orders = new AgentOrders(parts.outbox(), all -> send(command().setOrders(all)));
      cache =
          new DatanodeCacheState(term.planner(), parts.view(), parts.exclusions(), uuid, orders);
      disks = parts.readAhead().join(uuid, loads -> send(command().setLoads(loads)));
    }

    @Override
    public Term term() {
      return term;
    }

    @Override
    public ServedRead.Server server() {
      return new ServedRead.Server(uuid, mode == Mode.ACTIVE, disks.seekingVolumes() > 0);
    }

    @Override
    public @Nullable PlannedCopy copyOf(long blockId) {
      return cache.copyOf(blockId);
    }

    @Override
    public @Nullable TierView admittingNode() {
      return inStep && mode == Mode.ACTIVE && cache.isOpen() ? cache.tiers.fastest() : null;
    }

    AgentCommand.Builder command() {
      return AgentCommand.newBuilder().setEpoch(term.epoch()).setBlockPool(term.blockPool());
    }
  }

  /** Keeps only bounded parts of the hello. */
  AgentSession(AgentMessage first, Peer<AgentCommand> peer, Parts parts, Policy policy) {
    this.peer = peer;
    this.parts = parts;
    this.policy = policy;
    Hello hello = first.getHello();
    Daemon daemon = hello.getDaemon();
    uuid = hello.getDatanodeUuid();
    host = hello.getHost();
    lendingPort = hello.getLendingPort();
    installed =
        new DaemonFacts(
            host,
            uuid,
            daemon.getHowdahVersion(),
            daemon.getHadoopVersion(),
            daemon.getSiteProblemsList(),
            null);
    mode = policy.modeOn(host);
    nextSequence = first.getSequence() + 1;
  }

  void onMessage(AgentMessage message) {
    boolean gap = message.getSequence() != nextSequence;
    nextSequence = message.getSequence() + 1;
    Membership current = membership;
    if (current == null) {
      return;
    }
    long now = nowMillis();
    current.heardMillis = now;
    if (gap) {
      resync(current, "gap");
    }
    if (message.hasContents() && message.getContents().getFirstPage()) {
      current.disks.forget();
    }
    if (message.hasContents() && current.cache.onFullReport(message.getContents(), now)) {
      current.hasReportedInFull = true;
      current.inStep = true;
    } else if (message.hasReport()) {
      onReport(current, message.getReport(), now);
    }
    advanceWarming();
  }

  void join(Term term, int gapMillis) {
    leave();
    Membership joined = new Membership(term);
    membership = joined;
    reportGapMillis = gapMillis;
    setLimits(joined);
    sendSettings(joined);
    resync(joined, "connected");
  }

  /** Takes its copies out of the planner and the view. */
  void leave() {
    Membership current = membership;
    abandon();
    if (current != null) {
      current.cache.clear(nowMillis());
      current.disks.forget();
    }
  }

  /** Lets go of a term without touching its planner. */
  void abandon() {
    if (membership != null) {
      membership.inStep = false; // For the offers that still wait for their paths.
      membership = null;
    }
  }

  void close(String reason) {
    peer.close(reason);
    leave();
  }

  /**
   * A standby hears nothing from its agents, so there a stream counts until it ends. A dead peer's
   * does at the link's next probe.
   */
  boolean stillAnswers() {
    return membership == null
        || nowMillis() - membership.heardMillis <= SILENCE_THAT_YIELDS.toMillis();
  }

  void setPolicy(Policy changed) {
    policy = changed;
    mode = changed.modeOn(host);
    if (membership != null) {
      sendSettings(membership);
    }
    applyLimits();
  }

  void setInService(boolean changed) {
    if (inService != changed) {
      inService = changed;
      applyLimits();
    }
  }

  void advanceWarming() {
    Membership current = membership;
    if (current != null && current.admittingNode() != null) {
      current.cache.holds.advance(nowMillis());
    } else if (current != null && mode != Mode.ACTIVE) {
      current.cache.holds.refuseWaiting();
    }
  }

  void tick(int gapMillis, long nowMillis) {
    Membership current = membership;
    if (current == null) {
      return;
    }
    current.disks.tick(nowMillis);
    boolean gapChanged = reportGapMillis != gapMillis;
    reportGapMillis = gapMillis;
    long waitedMillis = nowMillis - current.askedMillis;
    long timeoutMillis = LONGEST_SILENCE.toMillis();
    // Spread over the interval, so that a thousand agents do not all answer at once.
    long auditMillis = AUDIT_INTERVAL.toMillis();
    auditMillis += Math.floorMod(uuid.hashCode(), auditMillis);
    if (waitedMillis > timeoutMillis
        && (!current.inStep || nowMillis - current.heardMillis > timeoutMillis)) {
      sendSettings(current);
      resync(current, "silence");
    } else if (waitedMillis > auditMillis) {
      sendSettings(current);
      resync(current, "audit");
    } else if (gapChanged) {
      sendSettings(current);
    }
  }

  String uuid() {
    return uuid;
  }

  String host() {
    return host;
  }

  /** Empty until the agent has sent a full report. */
  Optional<DatanodeCacheState> cache() {
    return membership == null || !membership.hasReportedInFull
        ? Optional.empty()
        : Optional.of(membership.cache);
  }

  List<TierView> tiers() {
    return membership == null ? List.of() : membership.cache.tiers.views();
  }

  boolean isActive() {
    return mode == Mode.ACTIVE;
  }

  /** Why none of its tiers admits blocks. */
  String obstacle(DatanodeCacheState cache) {
    if (policy.disables(host)) {
      return host + " is in the policy's disabledNodes";
    }
    if (!inService) {
      return host + " is decommissioned or in maintenance, or on its way there";
    }
    return cache
        .tiers
        .firstProblem()
        .map(problem -> host + ": " + problem)
        .orElse(host + " has no capacity");
  }

  /** Empty until the agent has sent a full report. */
  Optional<CacheStatus.Node> status() {
    return Optional.ofNullable(membership)
        .filter(current -> current.hasReportedInFull)
        .map(
            current ->
                new CacheStatus.Node(
                    host,
                    uuid,
                    hitBytes,
                    missBytes,
                    shortCircuitHits,
                    shortCircuitMisses,
                    current.disks.seekingVolumes(),
                    current.disks.totals(),
                    current.cache.tiers.status()));
  }

  /** Whether it has just joined a term, and its copies are still to come. */
  boolean awaitsFirstFullReport() {
    return membership != null
        && !membership.hasReportedInFull
        && nowMillis() - membership.joinedMillis < TIME_FOR_A_FULL_REPORT.toMillis();
  }

  /** Empty unless copies may be made there now. */
  Optional<LenderMatcher.Node> toIntroduce() {
    Membership current = membership;
    if (current == null || !inService || current.admittingNode() == null) {
      return Optional.empty();
    }
    return Optional.of(
        new LenderMatcher.Node(
            Introduction.newBuilder().setHost(host).setPort(lendingPort).build(),
            current.cache.tiers,
            lender -> send(current.command().setIntroduction(lender))));
  }

  DaemonFacts facts() {
    return new DaemonFacts(
        host,
        uuid,
        installed.howdahVersion(),
        installed.hadoopVersion(),
        installed.siteProblems(),
        membership == null ? null : (nowMillis() - membership.heardMillis) / 1000);
  }

  long fillsUnderWay() {
    return membership == null
        ? 0
        : membership.cache.tiers.fillsUnderWay() + membership.cache.holds.waitingCount();
  }

  private void onReport(Membership current, Report report, long now) {
    CoordinatorMetrics metrics = parts.metrics();
    DatanodeCacheState cache = current.cache;
    for (Change change : report.getChangesList()) {
      if (change.hasFilled()) {
        cache.onFilled(change.getFilled(), change.getOrderId(), now);
      } else if (change.hasFillFailed()) {
        cache.onFillFailed(change.getFillFailed().getBlockId(), change.getOrderId());
        metrics.fillFailed(change.getFillFailed().getReason());
      } else if (change.hasRemoved()) {
        cache.onRemoved(change.getRemoved().getBlockId());
        metrics.removed(change.getRemoved().getReason());
      }
    }
    cache.onTiers(report.getTiersList(), now);
    current.disks.onReport(report, now);
    if (mode != Mode.DISABLED) {
      parts.accesses().process(report.getAccessesList(), current, now);
    }
    hitBytes += report.getHitBytes();
    missBytes += report.getMissBytes();
    shortCircuitHits += report.getShortCircuitHits();
    shortCircuitMisses += report.getShortCircuitMisses();
    metrics.endOfReport(report);
  }

  private void applyLimits() {
    Membership current = membership;
    if (current != null) {
      setLimits(current);
      current.cache.fit(nowMillis());
      advanceWarming();
    }
  }

  private void setLimits(Membership current) {
    current.cache.tiers.setLimits(policy, host, inService);
    current.disks.allow(mode == Mode.ACTIVE && inService, policy.firstReads().memory());
  }

  private void sendSettings(Membership current) {
    AgentSettings.Builder settings =
        PolicyMessages.agentSettings(policy.withMode(mode), host).toBuilder();
    send(current.command().setSettings(settings.setReportGapMillis(reportGapMillis)));
  }

  private void resync(Membership current, String cause) {
    current.inStep = false;
    current.askedMillis = nowMillis();
    parts.metrics().resync(cause);
    send(current.command().setResync(Resync.getDefaultInstance()));
  }

  private void send(AgentCommand.Builder command) {
    peer.send(command.build());
  }

  private long nowMillis() {
    return parts.clockMillis().getAsLong();
  }
}
