package dev.howdah.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.DrivenAgent;
import dev.howdah.link.Conversation;
import dev.howdah.proto.AgentCommand;
import java.util.List;

/**
 * Checks that a deposed NameNode changes nothing in one agent. It is deposed there from when the
 * agent hears of a successor, until that one has been gone for as long as the docs say.
 */
final class Succession {
  /** The agent reads its clock only when it ticks. */
  private static final long SLACK_MILLIS = 2000;

  private final World world;
  private final DrivenAgent agent;
  private long highestEpoch;
  private Object speaker;
  private long lostMillis;

  Succession(World world, DrivenAgent agent) {
    this.world = world;
    this.agent = agent;
  }

  Conversation<AgentCommand> watch(Conversation<AgentCommand> shipped) {
    return new Conversation<>() {
      @Override
      public void onMessage(AgentCommand command) {
        if (isDeposed(command.getEpoch())) {
          world.count("commands of the deposed");
          List<Object> before = agent.state();
          shipped.onMessage(command);
          assertThat(agent.state()).as("after a deposed NameNode's %s", command).isEqualTo(before);
        } else {
          if (command.getEpoch() >= highestEpoch) {
            highestEpoch = command.getEpoch();
            speaker = this;
          }
          shipped.onMessage(command);
        }
        agent.wake();
      }

      @Override
      public void onClosed() {
        if (speaker == this) {
          speaker = null;
          lostMillis = world.nowMillis();
        }
        shipped.onClosed();
      }
    };
  }

  private boolean isDeposed(long epoch) {
    long goneMillis = speaker == null ? world.nowMillis() - lostMillis : 0;
    return epoch < highestEpoch && goneMillis < DrivenAgent.FENCE_MEMORY.toMillis() - SLACK_MILLIS;
  }
}
