package dev.howdah.namenode.coordinator;

import com.carrotsearch.hppc.LongArrayList;
import dev.howdah.api.CacheStatus;
import dev.howdah.api.Coverage;
import dev.howdah.api.DaemonFacts;
import dev.howdah.api.GainTimeline;
import dev.howdah.api.SizingForecast;
import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.namenode.applications.Applications;
import dev.howdah.namenode.coordinator.agents.AccessProcessor;
import dev.howdah.namenode.coordinator.agents.AgentManager;
import dev.howdah.namenode.coordinator.agents.CacheInspector;
import dev.howdah.namenode.coordinator.agents.OperatorCommands;
import dev.howdah.namenode.coordinator.agents.Term;
import dev.howdah.namenode.coordinator.exclusion.ExclusionChecker;
import dev.howdah.namenode.coordinator.readahead.ReadAheadManager;
import dev.howdah.namenode.coordinator.stats.CoordinatorMetrics;
import dev.howdah.namenode.coordinator.stats.Timeline;
import dev.howdah.namenode.coordinator.yarn.SchedulerSessions;
import dev.howdah.namenode.locations.BlockLocationEventQueue;
import dev.howdah.namenode.locations.BlockLocationEventQueue.BlockLocationEvent;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.namenode.locations.CachedBlocksMap;
import dev.howdah.namenode.usage.PendingUsage;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.cache.QuotaChange;
import dev.howdah.policy.cache.Sizing;
import dev.howdah.policy.document.Values;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.SchedulerCommand;
import dev.howdah.proto.SchedulerMessage;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the blocks that agents report, and tells them what to fill and evict. It wires the parts
 * together, and hands each event to them inside the {@link EventBoundary}.
 *
 * <p>One thread makes every call, those of its conversations included. Events come in and commands
 * go out, with no I/O between. All its state is soft: agents stay connected to a standby, which
 * asks for their full reports when it becomes active.
 */
public final class Coordinator {
  /**
   * What a coordinator is given.
   *
   * @param leastTimedBytes the shortest read whose duration follows its task's speed
   */
  public record Surroundings(
      CachedBlocksMap view,
      BlockLocationEventQueue locationEvents,
      int maxTrackedBlocks,
      long leastTimedBytes,
      MeterRegistry meters) {}

  private static final long MIN_MILLIS_BETWEEN_REBUILDS = 600_000;

  private final Surroundings surroundings;
  private final NameNodeLookup nameNode;
  private final LongSupplier clockMillis;
  private final EventBoundary events;
  private final CoordinatorMetrics metrics;
  private final AccessProcessor accesses;
  private final Timeline timeline;
  private final ExclusionChecker exclusions;
  private final Applications applications;
  private final ReadAheadManager readAhead;
  private final AgentManager agents;
  private final OperatorCommands operator;
  private final SchedulerSessions schedulers;
  private Policy policy = Policy.DEFAULT;
  private @Nullable Term term;
  private long nextRebuildMillis;

  /**
   * Makes a coordinator that stands by.
   *
   * @param clockMillis never goes back
   * @param faults is told what each failed event was about, and what it threw
   */
  public Coordinator(
      Surroundings surroundings,
      NameNodeLookup nameNode,
      LongSupplier clockMillis,
      BiConsumer<String, Throwable> faults) {
    this.surroundings = surroundings;
    this.nameNode = nameNode;
    this.clockMillis = clockMillis;
    events = new EventBoundary(this::endEvent, faults);
    metrics = new CoordinatorMetrics(surroundings.meters());

    timeline = new Timeline(metrics, clockMillis.getAsLong());
    exclusions =
        new ExclusionChecker(
            (blockIds, rules, answer) -> nameNode.findExcluded(blockIds, rules, asEvent(answer)),
            this::onExcluded,
            surroundings.meters());
    applications = new Applications(surroundings.leastTimedBytes(), nameNode.serviceUsers());
    readAhead =
        new ReadAheadManager(surroundings.view(), applications, exclusions, surroundings.meters());
    accesses = new AccessProcessor(applications, exclusions, metrics, clockMillis);
    agents =
        new AgentManager(
            clockMillis,
            surroundings.view(),
            exclusions,
            accesses,
            readAhead,
            metrics,
            this::catchUp);
    operator =
        new OperatorCommands(
            agents,
            exclusions,
            surroundings.view(),
            (blockIds, answer) -> nameNode.findReplicas(blockIds, asEvent(answer)),
            clockMillis);
    schedulers = new SchedulerSessions(applications, surroundings.view().load(), clockMillis);
  }

  /** Runs any other work as one event. Returns false after a fault. */
  boolean handle(String subject, Runnable event) {
    return events.run(subject, event);
  }

  <I> Conversation<I> guard(String subject, Peer<?> peer, Conversation<I> conversation) {
    return events.guard(subject, peer, conversation);
  }

  public Conversation<AgentMessage> acceptAgent(Peer<AgentCommand> peer) {
    return events.guard("an agent's stream", peer, agents.accept(peer));
  }

  public Conversation<SchedulerMessage> acceptScheduler(Peer<SchedulerCommand> peer) {
    return events.guard("a scheduler's stream", peer, schedulers.accept(peer));
  }

  /** Begins a term, with no history: each agent is asked for its copies and their ranks. */
  public void activate(long epoch, String blockPool) {
    events.run("a new term", () -> begin(epoch, blockPool));
  }

  /** Ends the term, and its agents' streams, so that they stop following this NameNode. */
  public void standBy() {
    events.run(
        "the end of a term",
        () -> {
          if (term != null) {
            term = null;
            schedulers.standBy();
            operator.forgetOrders();
            agents.standBy();
            readAhead.startOver();
          }
        });
  }

  public void setPolicy(Policy changed) {
    events.run("a new policy", () -> apply(changed));
  }

  /** Call about once a second. Each step is an event, so a fault in one skips no other. */
  public void tick() {
    long now = clockMillis.getAsLong();
    events.run("its rebuilding", () -> rebuildAfterFault(now));
    events.run(
        "its planner's tick",
        () -> {
          if (term != null) {
            term.planner().tick(policy.mode() == Mode.ACTIVE, now);
          }
        });
    events.run(
        "its records' tick",
        () -> {
          exclusions.tick(now);
          applications.tick(now);
          timeline.tick(now);
        });
    catchUp();
    events.run("its agents' tick", () -> agents.tick(now));
    events.run("its reading ahead", () -> readAhead.tick(now));
    events.run(
        "the DataNodes' states", () -> agents.setOutOfService(nameNode.dataNodesOutOfService()));
    events.run(
        "its leases' tick",
        () -> {
          if (term != null) {
            operator.tick(policy.mode() == Mode.ACTIVE, term.planner());
          }
        });
  }

  /** Takes in the opens and listings, which must be known before the next accesses. */
  public void catchUp() {
    Term current = term;
    if (current != null) { // An observer's events are for the active NameNode.
      events.run(
          "the lens's events",
          () -> surroundings.locationEvents().drain(event -> onLocations(event, current)));
    }
  }

  /**
   * Caches the blocks whole, spread evenly over their nodes, and holds them for a time.
   *
   * @param owner null if an operator gave the order
   * @return why nothing was done, if the owner would pass their quota
   */
  public Optional<String> warm(List<BlockReplicas> blocks, Duration hold, @Nullable String owner) {
    Optional<String> refusal =
        owner == null || term == null
            ? Optional.empty()
            : operator.refusal(owner, blocks, term.planner());
    if (refusal.isEmpty()) {
      events.run(
          "an order to warm",
          () -> {
            catchUp();
            agents.setOutOfService(nameNode.dataNodesOutOfService());
            operator.warm(blocks, hold, owner);
          });
    }
    return refusal;
  }

  /** Takes over an order to warm that an earlier NameNode was given. */
  public void holdAgain(List<BlockReplicas> blocks, Duration left, @Nullable String owner) {
    events.run("an earlier order to warm", () -> operator.holdAgain(blocks, left, owner));
  }

  /** Replaces the blocks that the policy's rules keep. The first are placed first. */
  public void keep(LongArrayList blockIds, LongArrayList blockBytes) {
    events.run("the rules' blocks", () -> operator.keep(blockIds, blockBytes));
  }

  /** Evicts the blocks, but for pins and what rules keep, and admits none of them for a time. */
  public void evict(List<BlockReplicas> blocks, Duration keepOut) {
    events.run(
        "an order to evict",
        () -> {
          catchUp(); // An open from before the order must not pass for a new one.
          operator.evict(blocks, keepOut);
        });
  }

  /** Whether an owner may keep so many more blocks out. */
  public boolean hasRoomToKeepOut(int blocks) {
    return exclusions.hasRoomToKeepOut(blocks);
  }

  public Coverage coverage(List<BlockReplicas> blocks) {
    return inspection().orElseThrow().coverage(blocks);
  }

  /** Of some blocks that the rules want. One that they have no room for counts as not cached. */
  public Coverage coverageOfKept(LongArrayList blockIds, LongArrayList blockBytes) {
    return operator.coverageOfKept(blockIds, blockBytes);
  }

  public boolean isActive() {
    return term != null;
  }

  /** Empty while standing by. */
  public OptionalLong epoch() {
    return term == null ? OptionalLong.empty() : OptionalLong.of(term.epoch());
  }

  int reportGapMillis() {
    return agents.reportGapMillis();
  }

  public Policy policy() {
    return policy;
  }

  public Applications applications() {
    return applications;
  }

  /** The reads since the last call. */
  public PendingUsage takeUsage() {
    PendingUsage taken = accesses.takeUsage();
    taken.setEpoch(epoch());
    return taken;
  }

  /** Empty while standing by. It is another object whenever the sums start again. */
  public Optional<Sizing> sizing() {
    return Optional.ofNullable(term).map(Term::sizing);
  }

  /** Of all tiers; 0 while standing by. */
  public long capacityBytes() {
    return term == null ? 0 : term.planner().capacityBytes();
  }

  /** Empty while standing by. */
  public Optional<CacheInspector> inspection() {
    return Optional.ofNullable(term)
        .map(
            current ->
                new CacheInspector(
                    agents,
                    operator,
                    current.planner(),
                    applications,
                    exclusions,
                    clockMillis.getAsLong()));
  }

  public GainTimeline timeline(Duration span) {
    return timeline.view(span, clockMillis.getAsLong());
  }

  /** Those that are connected, by host. */
  public List<DaemonFacts> agentFacts() {
    return agents.facts();
  }

  public List<DaemonFacts> schedulerFacts() {
    return schedulers.facts();
  }

  /** Whether some agent's first full report is on its way, so that an order would miss copies. */
  public boolean awaitsFullReports() {
    return agents.awaitsFullReports();
  }

  /** Empty while standing by. */
  public Optional<CacheStatus> status() {
    if (term == null) {
      return Optional.empty();
    }
    List<CacheStatus.Node> nodes = agents.status();
    List<CacheStatus.Tier> tiers = nodes.stream().flatMap(node -> node.tiers().stream()).toList();
    return Optional.of(
        new CacheStatus(
            Values.word(policy.mode()),
            clockMillis.getAsLong() / 1000,
            metrics.hitBytes(),
            metrics.missBytes(),
            metrics.shortCircuitHits(),
            metrics.shortCircuitMisses(),
            readAhead.totals(),
            tiers.stream().mapToLong(CacheStatus.Tier::usedBytes).sum(),
            tiers.stream()
                .filter(tier -> !tier.isBorrowed())
                .mapToLong(CacheStatus.Tier::capacityBytes)
                .sum(),
            tiers.stream().mapToLong(CacheStatus.Tier::copies).sum(),
            agents.fillsUnderWay() + exclusions.waitingOffers(),
            schedulers.count(),
            term.planner().trackedBlocks(),
            nodes));
  }

  /** Empty while standing by. */
  public Optional<SizingForecast> forecast() {
    return Optional.ofNullable(term).map(agents::forecast);
  }

  private void begin(long epoch, String blockPool) {
    if (term == null) {
      applications.endSpell();
    }
    Term begun =
        Term.begin(
            epoch, blockPool, policy, surroundings.maxTrackedBlocks(), clockMillis.getAsLong());
    term = begun;
    operator.unplaceLeases();
    readAhead.startOver();
    agents.lead(begun);
    schedulers.lead(epoch, blockPool, policy);
  }

  private void apply(Policy changed) {
    Policy before = policy;
    policy = changed;
    applications.setPolicy(changed);
    operator.setPolicy(changed);
    exclusions.setExclusions(changed.exclusions());
    readAhead.setPolicy(changed);
    boolean switchedOff = changed.mode() == Mode.DISABLED && before.mode() != Mode.DISABLED;
    if (switchedOff) {
      operator.forgetOrders();
    }
    Term current = term;
    if (current == null) {
      agents.setPolicy(changed);
      return;
    }
    if (switchedOff
        || changed.ranking() != before.ranking()
        || !changed.window().equals(before.window())) {
      agents.leaveTerm();
      agents.setPolicy(changed);
      begin(current.epoch(), current.blockPool());
    } else {
      QuotaChange quotas = new QuotaChange(before.quotas(), changed.quotas());
      current.planner().setQuotas(quotas, agents.tiers(), clockMillis.getAsLong());
      current.sizing().setQuotas(quotas, clockMillis.getAsLong());
      current.planner().allowCopies(changed.maxCopies(), changed.window());
      agents.setPolicy(changed);
      schedulers.lead(current.epoch(), current.blockPool(), changed);
    }
    if (!changed.exclusions().paths().equals(before.exclusions().paths())) {
      agents.tiers().forEach(tier -> tier.copies().forEach(c -> exclusions.audit(c.blockId())));
      operator.leasedBlocks().forEach(exclusions::audit);
    }
  }

  /** Throws the planner away without touching it, and asks every agent for a full report. */
  private void rebuildAfterFault(long nowMillis) {
    Term current = term;
    if (current != null && nowMillis >= nextRebuildMillis && events.takeFault()) {
      nextRebuildMillis = nowMillis + MIN_MILLIS_BETWEEN_REBUILDS;
      agents.abandonTerm();
      surroundings.view().clear();
      begin(current.epoch(), current.blockPool());
      sizing().ifPresent(fresh -> fresh.totals().add(current.sizing().totals()));
    }
  }

  private void onLocations(BlockLocationEvent event, Term current) {
    if (event.announced() != null) {
      readAhead.onAnnounced(event, event.announced(), clockMillis.getAsLong());
    }
    if (!event.listed()) {
      applications.onOpen(event);
      exclusions.onOpen(event.blockIds(), event.path());
      return;
    }
    applications.onListing(event);
    if (event.narrowed()) {
      schedulers.onNarrowed(event);
    }
    long now = clockMillis.getAsLong();
    current.planner().warmCpuCache(event.blockIds());
    for (long blockId : event.blockIds()) {
      current.planner().announce(blockId, now);
      current.sizing().announce(blockId, now);
    }
  }

  private void onExcluded(long blockId) {
    Term current = term;
    if (current != null) {
      operator.endLease(blockId);
      current.planner().exclude(blockId);
      current.sizing().exclude(blockId);
    }
  }

  private void endEvent() {
    exclusions.flush();
    agents.flush();
    readAhead.flush();
    schedulers.flush();
  }

  private <T> Consumer<T> asEvent(Consumer<T> answer) {
    return result -> events.run("the answer to a lookup", () -> answer.accept(result));
  }
}
