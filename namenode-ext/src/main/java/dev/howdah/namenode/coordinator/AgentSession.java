package dev.howdah.namenode.coordinator;

import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.link.Wire;
import dev.howdah.policy.Mode;
import dev.howdah.policy.cache.TierView;
import dev.howdah.proto.Access;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.Change;
import dev.howdah.proto.Hello;
import dev.howdah.proto.Report;
import dev.howdah.proto.Resync;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One agent's stream.
 *
 * <p>Whenever the coordinator's belief may be wrong, it asks for the agent's contents and admits
 * nothing there until they come: after a gap in the sequence, after a silence, and every so often
 * in any case.
 */
final class AgentSession implements Conversation<AgentMessage> {
  static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);
  static final Duration AUDIT_INTERVAL = Duration.ofMinutes(30);

  private static final int MAX_NAME_LENGTH = 255;

  private final Coordinator coordinator;
  private final Peer<AgentCommand> peer;
  private @Nullable Hello hello;
  private @Nullable Link link;
  private long nextSequence;
  private long hitBytes;
  private long missBytes;

  /** The session's part of a term. */
  private final class Link {
    final Term term;
    final OrderBatch orders = new OrderBatch(batch -> send(command().setOrders(batch)));
    final NodeCache cache;
    boolean everListed;
    boolean inStep;
    long heardMillis;
    long askedMillis;

    Link(Term term, String uuid) {
      this.term = term;
      cache = new NodeCache(term.planner(), coordinator.view(), uuid, orders);
    }

    AgentCommand.Builder command() {
      return AgentCommand.newBuilder().setEpoch(term.epoch()).setBlockPool(term.blockPool());
    }
  }

  AgentSession(Coordinator coordinator, Peer<AgentCommand> peer) {
    this.coordinator = coordinator;
    this.peer = peer;
  }

  @Override
  public void onMessage(AgentMessage message) {
    boolean gap = message.getSequence() != nextSequence;
    nextSequence = message.getSequence() + 1;
    if (message.hasHello() && hello == null) {
      greet(message.getHello());
      return;
    }
    Link current = link;
    if (current == null) {
      return;
    }
    long now = coordinator.nowMillis();
    current.heardMillis = now;
    if (gap) {
      resync(current, "gap");
    }
    if (message.hasContents() && current.cache.onContents(message.getContents(), now)) {
      current.everListed = true;
      current.inStep = true;
    } else if (message.hasReport()) {
      onReport(current, message.getReport(), now);
    }
    current.orders.flush();
  }

  @Override
  public void onClosed() {
    leave();
    if (hello != null) {
      coordinator.depart(hello.getDatanodeUuid(), this);
    }
  }

  void join(Term term) {
    leave();
    if (hello != null) {
      Link joined = new Link(term, hello.getDatanodeUuid());
      link = joined;
      sendSettings();
      resync(joined, "connected");
    }
  }

  void close(String reason) {
    leave();
    peer.close(reason);
  }

  void sendSettings() {
    if (link != null) {
      send(link.command().setSettings(Wire.agentSettings(coordinator.policy())));
    }
  }

  void tick(long nowMillis) {
    Link current = link;
    if (current == null) {
      return;
    }
    long waitedMillis = nowMillis - current.askedMillis;
    long patienceMillis = LONGEST_SILENCE.toMillis();
    // Spread over the interval, so that a thousand agents do not all answer at once.
    long auditMillis = AUDIT_INTERVAL.toMillis();
    auditMillis += Math.floorMod(Objects.hashCode(hello), auditMillis);
    if (waitedMillis > patienceMillis
        && (!current.inStep || nowMillis - current.heardMillis > patienceMillis)) {
      sendSettings();
      resync(current, "silence");
    } else if (waitedMillis > auditMillis) {
      resync(current, "audit");
    }
  }

  /** Empty until the agent has sent its contents. */
  Optional<Status.Node> status() {
    if (hello == null || link == null || !link.everListed) {
      return Optional.empty();
    }
    return Optional.of(
        new Status.Node(
            hello.getHost(), hello.getDatanodeUuid(), hitBytes, missBytes, link.cache.status()));
  }

  long fillsUnderWay() {
    return link == null ? 0 : link.cache.fillsUnderWay();
  }

  private void greet(Hello greeting) {
    String uuid = greeting.getDatanodeUuid();
    if (uuid.isEmpty() || Math.max(uuid.length(), greeting.getHost().length()) > MAX_NAME_LENGTH) {
      peer.close("a DataNode's UUID and host must have 1 to " + MAX_NAME_LENGTH + " characters");
      return;
    }
    hello = greeting;
    coordinator.arrive(uuid, this);
  }

  private void onReport(Link current, Report report, long now) {
    Tallies tallies = coordinator.tallies();
    NodeCache cache = current.cache;
    for (Change change : report.getChangesList()) {
      if (change.hasFilled()) {
        cache.onFilled(change.getFilled(), now);
      } else if (change.hasFillFailed()) {
        cache.onFillFailed(change.getFillFailed().getBlockId());
        tallies.fillFailed(change.getFillFailed().getReason());
      } else if (change.hasRemoved()) {
        cache.onRemoved(change.getRemoved().getBlockId());
        tallies.removed(change.getRemoved().getReason());
      }
    }
    cache.onTiers(report.getTiersList(), now);
    Mode mode = coordinator.policy().mode();
    if (mode != Mode.DISABLED) {
      TierView tier = current.inStep && mode == Mode.ACTIVE ? cache.admittingTier() : null;
      for (Access access : report.getAccessesList()) {
        coordinator.onAccess(current.term, access, tier, now);
      }
    }
    hitBytes += report.getHitBytes();
    missBytes += report.getMissBytes();
    tallies.endOfReport(report.getHitBytes(), report.getMissBytes(), report.getDroppedAccesses());
  }

  private void resync(Link current, String cause) {
    current.inStep = false;
    current.askedMillis = coordinator.nowMillis();
    coordinator.tallies().resync(cause);
    send(current.command().setResync(Resync.getDefaultInstance()));
  }

  private void leave() {
    if (link != null) {
      link.cache.clear();
      link = null;
    }
  }

  private void send(AgentCommand.Builder command) {
    peer.send(command.build());
  }
}
