package dev.howdah.namenode.coordinator;

import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.link.Wire;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.cache.TierView;
import dev.howdah.policy.document.Values;
import dev.howdah.policy.ranking.Read;
import dev.howdah.proto.Access;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.SchedulerCommand;
import dev.howdah.proto.SchedulerMessage;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Ranks the blocks that agents report, and tells them what to fill and evict.
 *
 * <p>One thread makes every call, those of its conversations included. Events come in and commands
 * go out, with no I/O between. All its state is soft: agents stay connected to a standby, which
 * asks for their contents when it becomes active.
 */
public final class Coordinator {
  private final CacheView view;
  private final int maxTrackedBlocks;
  private final LongSupplier clockMillis;
  private final Tallies tallies;
  private final Applications applications = new Applications();
  private final Map<String, AgentSession> agents = new HashMap<>();
  private final Set<Peer<SchedulerCommand>> schedulers = new HashSet<>();
  private Policy policy = Policy.DEFAULT;
  private @Nullable Term term;

  /**
   * Makes a coordinator that stands by.
   *
   * @param clockMillis never goes back
   */
  public Coordinator(
      CacheView view, int maxTrackedBlocks, LongSupplier clockMillis, MeterRegistry meters) {
    this.view = view;
    this.maxTrackedBlocks = maxTrackedBlocks;
    this.clockMillis = clockMillis;
    tallies = new Tallies(meters);
  }

  public Conversation<AgentMessage> acceptAgent(Peer<AgentCommand> peer) {
    return new AgentSession(this, peer);
  }

  public Conversation<SchedulerMessage> acceptScheduler(Peer<SchedulerCommand> peer) {
    schedulers.add(peer);
    sendSettings(peer);
    return new Conversation<>() {
      @Override
      public void onMessage(SchedulerMessage message) {
        message.getApplicationsList().forEach(applications::add);
      }

      @Override
      public void onClosed() {
        schedulers.remove(peer);
      }
    };
  }

  /** Begins a term, with no history: each agent is asked for its contents and their ranks. */
  public void activate(long epoch, String blockPool) {
    Term begun = Term.begin(epoch, blockPool, policy, maxTrackedBlocks);
    term = begun;
    List.copyOf(agents.values()).forEach(agent -> agent.join(begun));
    List.copyOf(schedulers).forEach(this::sendSettings);
  }

  /** Ends the term, and its agents' streams, so that they stop following this NameNode. */
  public void standBy() {
    if (term != null) {
      term = null;
      List.copyOf(agents.values()).forEach(agent -> agent.close("the NameNode is not active"));
    }
  }

  public void setPolicy(Policy changed) {
    boolean historyIsVoid =
        changed.ranking() != policy.ranking()
            || !changed.window().equals(policy.window())
            || (changed.mode() == Mode.DISABLED && policy.mode() != Mode.DISABLED);
    policy = changed;
    applications.setAffinities(changed.affinities());
    if (term != null && historyIsVoid) {
      activate(term.epoch(), term.blockPool());
    } else {
      List.copyOf(agents.values()).forEach(AgentSession::sendSettings);
      List.copyOf(schedulers).forEach(this::sendSettings);
    }
  }

  /** Call about once a second. */
  public void tick() {
    long now = nowMillis();
    List.copyOf(agents.values()).forEach(agent -> agent.tick(now));
  }

  /** Empty while standing by. */
  public Optional<Status> status() {
    if (term == null) {
      return Optional.empty();
    }
    List<Status.Node> nodes =
        agents.values().stream()
            .flatMap(agent -> agent.status().stream())
            .sorted(Comparator.comparing(Status.Node::host).thenComparing(Status.Node::uuid))
            .toList();
    List<Status.Tier> tiers = nodes.stream().flatMap(node -> node.tiers().stream()).toList();
    return Optional.of(
        new Status(
            Values.word(policy.mode()),
            tallies.hitBytes(),
            tallies.missBytes(),
            tiers.stream().mapToLong(Status.Tier::usedBytes).sum(),
            tiers.stream().mapToLong(Status.Tier::capacityBytes).sum(),
            tiers.stream().mapToLong(Status.Tier::copies).sum(),
            agents.values().stream().mapToLong(AgentSession::fillsUnderWay).sum(),
            schedulers.size(),
            term.planner().trackedBlocks(),
            nodes));
  }

  void onAccess(Term current, Access access, @Nullable TierView tier, long nowMillis) {
    if (access.getReadBytes() <= 0
        || !Sizes.isPlausible(access.getBlockBytes())
        || !Sizes.isPlausible(access.getChargeBytes())) {
      return;
    }
    Applications.Reader reader = applications.readerOf(access.getClient());
    Read read =
        new Read(
            access.getBlockId(),
            access.getChargeBytes(),
            Math.min(1, (double) access.getReadBytes() / access.getBlockBytes()),
            reader.affinity(),
            reader.recurring());
    tallies.offer(current.planner().access(read, tier, nowMillis));
  }

  void arrive(String uuid, AgentSession agent) {
    AgentSession earlier = agents.put(uuid, agent);
    if (earlier != null) {
      earlier.close("the same DataNode has connected again");
    }
    if (term != null) {
      agent.join(term);
    }
  }

  void depart(String uuid, AgentSession agent) {
    agents.remove(uuid, agent);
  }

  long nowMillis() {
    return clockMillis.getAsLong();
  }

  Policy policy() {
    return policy;
  }

  CacheView view() {
    return view;
  }

  Tallies tallies() {
    return tallies;
  }

  private void sendSettings(Peer<SchedulerCommand> scheduler) {
    if (term != null) {
      scheduler.send(
          SchedulerCommand.newBuilder()
              .setEpoch(term.epoch())
              .setBlockPool(term.blockPool())
              .setSettings(Wire.schedulerSettings(policy))
              .build());
    }
  }
}
