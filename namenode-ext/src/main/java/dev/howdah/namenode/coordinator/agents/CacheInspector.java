package dev.howdah.namenode.coordinator.agents;

import dev.howdah.api.CachedCopy;
import dev.howdah.api.Coverage;
import dev.howdah.namenode.applications.Applications;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.coordinator.exclusion.ExclusionChecker;
import dev.howdah.namenode.explain.BlockState;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.policy.cache.BlockFacts;
import dev.howdah.policy.cache.PlannedCopy;
import dev.howdah.policy.cache.Planner;
import dev.howdah.policy.cache.Refusal;
import dev.howdah.policy.cache.TierView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Looks at the coordinator for one request, and changes nothing. Only its thread calls. */
public record CacheInspector(
    AgentManager agents,
    OperatorCommands operator,
    Planner planner,
    Applications applications,
    ExclusionChecker exclusions,
    long nowMillis) {
  /** The map names the hosts of DataNodes, by their UUIDs. */
  public BlockState of(BlockReplicas block, Viewer viewer, Map<String, String> hosts) {
    Optional<BlockFacts> facts = planner.describe(block.blockId(), nowMillis);
    Refusal refusal = facts.flatMap(BlockFacts::refusal).orElse(null);
    BlockState.Rival rival = null;
    List<String> obstacles = new ArrayList<>();
    for (String uuid : block.nodes()) {
      AgentSession session = agents.sessionOf(uuid).orElse(null);
      DatanodeCacheState node = session == null ? null : session.cache().orElse(null);
      if (session == null || node == null) {
        obstacles.add(hosts.getOrDefault(uuid, uuid) + " has no agent connected");
        continue;
      }
      if (node.tiers.views().stream().noneMatch(TierView::admits)) {
        obstacles.add(session.obstacle(node));
      }
      if (refusal != null && node.tiers.views().contains(refusal.rival().tier())) {
        rival =
            new BlockState.Rival(
                refusal.rival().blockId(),
                session.host(),
                node.tiers.nameOf(refusal.rival().tier()),
                refusal.rivalGoodness(),
                refusal.bid());
      }
    }
    return new BlockState(
        copiesOf(block),
        facts.orElse(null),
        facts
            .flatMap(known -> applications.recurringName(known.lastApplication(), viewer))
            .orElse(null),
        operator.isAwaited(block.blockId()),
        exclusions.isKeptOut(block.blockId()),
        obstacles.size() == block.nodes().size() ? obstacles : List.of(),
        rival);
  }

  public Coverage coverage(List<BlockReplicas> blocks) {
    Coverage sum = Coverage.NONE;
    for (BlockReplicas block : blocks) {
      sum =
          sum.plus(
              Coverage.of(block.bytes(), copiesOf(block), operator.isAwaited(block.blockId())));
    }
    return sum;
  }

  private List<CachedCopy> copiesOf(BlockReplicas block) {
    List<CachedCopy> copies = new ArrayList<>();
    for (String uuid : block.nodes()) {
      AgentSession session = agents.sessionOf(uuid).orElse(null);
      DatanodeCacheState node = session == null ? null : session.cache().orElse(null);
      PlannedCopy copy = node == null ? null : node.copyOf(block.blockId());
      if (session != null && node != null && copy != null) {
        Lease lease = node.holds.leaseOf(block.blockId());
        long bytes = copy.isPartial() ? Math.min(copy.chargeBytes(), block.bytes()) : block.bytes();
        copies.add(
            new CachedCopy(
                session.host(),
                node.tiers.nameOf(copy.tier()),
                copy.isReadable() ? bytes : 0,
                copy.isReadable(),
                copy.isPartial(),
                node.holds.isPinned(block.blockId()),
                lease != null && (!lease.keptByRule || lease.isHeld(nowMillis)),
                lease != null && lease.keptByRule));
      }
    }
    return copies;
  }
}
