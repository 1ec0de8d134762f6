package dev.howdah.namenode.coordinator.agents;

import dev.howdah.api.CacheStatus;
import dev.howdah.api.DaemonFacts;
import dev.howdah.api.SizingForecast;
import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.namenode.coordinator.exclusion.ExclusionChecker;
import dev.howdah.namenode.coordinator.readahead.ReadAheadManager;
import dev.howdah.namenode.coordinator.stats.CoordinatorMetrics;
import dev.howdah.namenode.locations.CachedBlocksMap;
import dev.howdah.policy.Policy;
import dev.howdah.policy.cache.Sizing;
import dev.howdah.policy.cache.TierView;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The connected agents, one for each DataNode, and what concerns them all. */
public final class AgentManager {
  private static final int MAX_NAME_LENGTH = 255;
  private static final int AGENTS_IN_A_GAP_STEP = 100;
  private static final int GAP_STEP_MILLIS = 200;

  /** An agent reports this often even when it is idle. */
  private static final int MAX_GAP_MILLIS = 2_000;

  private final AgentSession.Parts parts;
  private final Runnable beforeReport;
  private final Map<String, AgentSession> sessions = new HashMap<>();
  private final LenderMatcher lenderMatcher = new LenderMatcher();
  private Policy policy = Policy.DEFAULT;
  private Set<String> outOfService = Set.of();
  private @Nullable Term term;
  private boolean capacitiesChanged;

  /**
   * Makes a manager that stands by.
   *
   * @param beforeReport takes in the opens that the report's reads will have followed
   */
  public AgentManager(
      LongSupplier clockMillis,
      CachedBlocksMap view,
      ExclusionChecker exclusions,
      AccessProcessor accesses,
      ReadAheadManager readAhead,
      CoordinatorMetrics metrics,
      Runnable beforeReport) {
    this.beforeReport = beforeReport;
    parts =
        new AgentSession.Parts(
            clockMillis, view, exclusions, accesses, readAhead, metrics, new Outbox());
  }

  public Conversation<AgentMessage> accept(Peer<AgentCommand> peer) {
    return new Conversation<>() {
      private @Nullable AgentSession session;
      private boolean greeted;

      @Override
      public void onMessage(AgentMessage message) {
        if (session != null) {
          deliver(message, session);
        } else if (message.hasHello() && !greeted) {
          greeted = true;
          session = greet(message, peer);
        }
      }

      @Override
      public void onClosed() {
        if (session != null) {
          sessions.remove(session.uuid(), session);
          session.leave();
        }
      }
    };
  }

  public void lead(Term begun) {
    term = begun;
    capacitiesChanged = true;
    all().forEach(session -> session.join(begun, reportGapMillis()));
  }

  /** Takes every copy out of the planner and the view. The streams stay. */
  public void leaveTerm() {
    all().forEach(AgentSession::leave);
  }

  /** The same without touching the planner or the view, which are not to be trusted. */
  public void abandonTerm() {
    parts.outbox().discard();
    all().forEach(AgentSession::abandon);
  }

  public void standBy() {
    term = null;
    parts.outbox().discard();
    List<AgentSession> ending = all();
    sessions.clear();
    ending.forEach(session -> session.close("the NameNode is not active"));
  }

  public void setPolicy(Policy changed) {
    policy = changed;
    capacitiesChanged = true;
    all().forEach(session -> session.setPolicy(changed));
  }

  /**
   * Readers are sent to these DataNodes last or never, so a copy there would keep out a useful one.
   */
  public void setOutOfService(Set<String> uuids) {
    if (!uuids.equals(outOfService)) {
      outOfService = uuids;
      all().forEach(session -> session.setInService(!uuids.contains(session.uuid())));
    }
  }

  public void tick(long nowMillis) {
    if (term != null) {
      resizeShadows(term); // Which also lets them check their own size.
    }
    all().forEach(session -> session.tick(reportGapMillis(), nowMillis));
    lenderMatcher.tick(all().stream().flatMap(session -> session.toIntroduce().stream()).toList());
  }

  /** Sends every order that has been planned. */
  public void flush() {
    parts.outbox().flush();
  }

  /**
   * A report costs the NameNode far more than an access in it, so a thousand agents are held to
   * about 500 reports a second. The gap moves in steps, because every agent must be told.
   */
  public int reportGapMillis() {
    return Math.min(MAX_GAP_MILLIS, sessions.size() / AGENTS_IN_A_GAP_STEP * GAP_STEP_MILLIS);
  }

  public boolean awaitsFullReports() {
    return sessions.values().stream().anyMatch(AgentSession::awaitsFirstFullReport);
  }

  /** All that the planner has. */
  public List<TierView> tiers() {
    return sessions.values().stream().flatMap(session -> session.tiers().stream()).toList();
  }

  public long fillsUnderWay() {
    return sessions.values().stream().mapToLong(AgentSession::fillsUnderWay).sum();
  }

  /** By host. */
  public List<DaemonFacts> facts() {
    return sessions.values().stream()
        .map(AgentSession::facts)
        .sorted(Comparator.comparing(DaemonFacts::host))
        .toList();
  }

  /** By host. */
  public List<CacheStatus.Node> status() {
    return sessions.values().stream()
        .flatMap(session -> session.status().stream())
        .sorted(Comparator.comparing(CacheStatus.Node::host).thenComparing(CacheStatus.Node::uuid))
        .toList();
  }

  public SizingForecast forecast(Term current) {
    boolean capacityAssumed = resizeShadows(current);
    return SizingForecast.of(current.sizing(), capacityAssumed);
  }

  Optional<AgentSession> sessionOf(String uuid) {
    return Optional.ofNullable(sessions.get(uuid));
  }

  /** Goes on with the warming that an operator has ordered. */
  void advanceWarming() {
    all().forEach(AgentSession::advanceWarming);
  }

  private @Nullable AgentSession greet(AgentMessage hello, Peer<AgentCommand> peer) {
    String uuid = hello.getHello().getDatanodeUuid();
    if (uuid.isEmpty()
        || Math.max(uuid.length(), hello.getHello().getHost().length()) > MAX_NAME_LENGTH) {
      peer.close("a DataNode's UUID and host must have 1 to " + MAX_NAME_LENGTH + " characters");
      return null;
    }
    AgentSession earlier = sessions.get(uuid);
    if (earlier != null && earlier.stillAnswers()) {
      peer.close("another agent of this DataNode is connected, and still answers");
      return null;
    }
    AgentSession session = new AgentSession(hello, peer, parts, policy);
    session.setInService(!outOfService.contains(uuid));
    sessions.put(uuid, session);
    if (earlier != null) {
      earlier.close("the same DataNode has connected again");
    }
    if (term != null) {
      session.join(term, reportGapMillis());
    }
    return session;
  }

  private void deliver(AgentMessage message, AgentSession session) {
    if (message.hasReport() && term != null) {
      // In a large cluster the next tick is soon enough.
      if (capacitiesChanged && sessions.size() <= Sizing.MAX_NODES_APART) {
        resizeShadows(term);
      }
      beforeReport.run();
    }
    capacitiesChanged |= message.hasContents();
    session.onMessage(message);
  }

  /** Returns whether no node has a tier, so that a capacity had to be assumed. */
  private boolean resizeShadows(Term current) {
    capacitiesChanged = false;
    Map<String, Long> bytesByNode = new HashMap<>();
    sessions.forEach(
        (uuid, session) ->
            session.cache().ifPresent(cache -> bytesByNode.put(uuid, cache.tiers.capacityBytes())));
    boolean assumed = bytesByNode.values().stream().allMatch(bytes -> bytes == 0);
    if (assumed) {
      bytesByNode.replaceAll((uuid, none) -> SizingForecast.ASSUMED_NODE_BYTES);
    }
    current.sizing().setCapacities(bytesByNode, parts.clockMillis().getAsLong());
    return assumed;
  }

  /** A copy, since a stream may end while it is spoken to. */
  private List<AgentSession> all() {
    return List.copyOf(sessions.values());
  }
}
