package dev.howdah.it.simulation;

import dev.howdah.agent.DrivenAgent;
import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.Tier;
import java.util.EnumMap;
import java.util.Map;

/** A node, whose agent may be restarted. */
final class DataNode {
  final String name;
  final Map<Tier, Long> capacities = new EnumMap<>(Tier.class);
  DrivenAgent agent;

  private final World world;
  private Succession succession;

  DataNode(World world, String name) {
    this.world = world;
    this.name = name;
    capacities.put(Tier.TIER_DRAM, (5 + world.below(12)) * World.MIB);
    for (Tier tier : new Tier[] {Tier.TIER_PMEM, Tier.TIER_SSD, Tier.TIER_BORROWED}) {
      if (world.chance(0.35)) {
        capacities.put(tier, (3 + world.below(12)) * World.MIB);
      }
    }
    start();
  }

  void restart() {
    DrivenAgent earlier = agent;
    earlier.stop();
    start();
    agent.recover(earlier);
  }

  Conversation<AgentCommand> greet(Peer<AgentMessage> peer) {
    return succession.watch(agent.greet(peer));
  }

  private void start() {
    agent = new DrivenAgent(world, name, capacities);
    agent.allowDram(Long.MAX_VALUE);
    succession = new Succession(world, agent);
  }
}
