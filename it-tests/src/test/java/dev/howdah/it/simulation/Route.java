package dev.howdah.it.simulation;

import dev.howdah.link.Conversation;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;

/**
 * The network between one DataNode and one NameNode, and the dialling that keeps a stream open on
 * it. The two ends of a stream learn of its end at different times.
 */
final class Route {
  private final World world;
  private final DataNode dataNode;
  private final NameNode nameNode;
  private long upCutUntilMillis;
  private long downCutUntilMillis;
  private Stream stream;

  Route(World world, DataNode dataNode, NameNode nameNode) {
    this.world = world;
    this.dataNode = dataNode;
    this.nameNode = nameNode;
    world.after(world.lateness(2000), this::dial);
  }

  boolean touches(Object node) {
    return node == dataNode || node == nameNode;
  }

  /** Holds messages back, in one direction or both. A long cut fails the keep-alive. */
  void cut(long millis, boolean up, boolean down) {
    long untilMillis = world.nowMillis() + millis;
    upCutUntilMillis = Math.max(upCutUntilMillis, up ? untilMillis : 0);
    downCutUntilMillis = Math.max(downCutUntilMillis, down ? untilMillis : 0);
    long patienceMillis = 10_000L + world.below(10_000);
    Stream current = stream;
    if (current != null && millis > patienceMillis) {
      world.after(patienceMillis, current::snap);
    }
  }

  /** Holds messages back, as a peer does that reads nothing but still answers the keep-alive. */
  void freeze(long millis) {
    upCutUntilMillis = world.nowMillis() + millis;
    downCutUntilMillis = upCutUntilMillis;
  }

  int heldMessages() {
    return stream == null ? 0 : stream.up.heldMessages();
  }

  void heal() {
    upCutUntilMillis = 0;
    downCutUntilMillis = 0;
  }

  void snap() {
    if (stream != null) {
      stream.snap();
    }
  }

  /** The process at one end is gone. */
  void lose(Object node) {
    if (stream != null) {
      stream.up.end();
      stream.down.end();
      (node == dataNode ? stream.down : stream.up).discard();
      stream.snap();
    }
  }

  private void dial() {
    if (!nameNode.isRunning()
        || Math.max(upCutUntilMillis, downCutUntilMillis) > world.nowMillis()) {
      world.after(2500 + world.below(2500), this::dial);
    } else {
      stream = new Stream();
    }
  }

  private final class Stream {
    final String upName = dataNode.name + " > " + nameNode.name;
    final String downName = dataNode.name + " < " + nameNode.name;
    final Pipe<AgentMessage> up =
        new Pipe<>(
            world, Weather.GARBLED_REPORTS, () -> upCutUntilMillis, this::toNameNode, this::hangUp);
    final Pipe<AgentCommand> down =
        new Pipe<>(
            world, Weather.GARBLED_COMMANDS, () -> downCutUntilMillis, this::toAgent, this::refuse);
    Conversation<AgentMessage> coordinator = nameNode.accept(down);
    Conversation<AgentCommand> agent = dataNode.greet(up);
    boolean snapped;

    void toNameNode(AgentMessage message) {
      if (!down.hasEnded()) {
        world.trace(upName, message);
        coordinator.onMessage(message);
      }
      if (message.hasContents()) {
        dataNode.agent.wake(); // It may have more pages.
      }
    }

    void toAgent(AgentCommand command) {
      if (!up.hasEnded()) {
        world.trace(downName, command);
        agent.onMessage(command);
      }
    }

    void hangUp() {
      up.end();
      snap();
    }

    void refuse() {
      down.end();
      snap();
    }

    void snap() {
      if (!snapped) {
        snapped = true;
        world.after(up.hasEnded() ? 0 : world.lateness(20_000), this::endAtAgent);
        world.after(down.hasEnded() ? 0 : world.lateness(20_000), this::endAtNameNode);
      }
    }

    void endAtAgent() {
      world.trace(downName, "closed");
      up.end();
      down.discard();
      agent.onClosed();
      stream = null;
      world.after(100 + world.lateness(5000), Route.this::dial);
    }

    void endAtNameNode() {
      world.trace(upName, "closed");
      down.end();
      up.discard();
      coordinator.onClosed();
    }
  }
}
