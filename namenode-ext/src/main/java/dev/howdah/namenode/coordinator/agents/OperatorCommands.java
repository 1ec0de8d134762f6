package dev.howdah.namenode.coordinator.agents;

import com.carrotsearch.hppc.LongArrayList;
import dev.howdah.api.Coverage;
import dev.howdah.namenode.coordinator.exclusion.ExclusionChecker;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.namenode.locations.CachedBlocksMap;
import dev.howdah.policy.Policy;
import dev.howdah.policy.cache.PlannedCopy;
import dev.howdah.policy.cache.Planner;
import dev.howdah.policy.cache.TierView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Orders to warm and to evict, and the blocks that the policy's rules keep.
 *
 * <p>A {@link Lease} belongs to its block and not to a node. When its copy goes, because the
 * replica has moved or the node has left, it is placed again where the block is then.
 */
public final class OperatorCommands {
  private static final int MAX_WAITING_ON_A_NODE = 100_000;
  private static final int MAX_LOOKUPS_IN_A_TICK = 2048;

  private final AgentManager agents;
  private final ExclusionChecker exclusions;
  private final CachedBlocksMap view;
  private final BiConsumer<List<Long>, Consumer<Optional<List<BlockReplicas>>>> findReplicas;
  private final LongSupplier clockMillis;
  private final Map<Long, Lease> leases = new LinkedHashMap<>();
  private final OwnerHolds owners = new OwnerHolds();
  private boolean asking;

  /**
   * Makes one with no leases.
   *
   * @param findReplicas answers later, with the blocks that still exist, or nothing if it failed
   */
  public OperatorCommands(
      AgentManager agents,
      ExclusionChecker exclusions,
      CachedBlocksMap view,
      BiConsumer<List<Long>, Consumer<Optional<List<BlockReplicas>>>> findReplicas,
      LongSupplier clockMillis) {
    this.agents = agents;
    this.exclusions = exclusions;
    this.view = view;
    this.findReplicas = findReplicas;
    this.clockMillis = clockMillis;
  }

  public void setPolicy(Policy changed) {
    owners.setPolicy(changed);
  }

  /** Why an owner may not warm these blocks, if that is so. */
  public Optional<String> refusal(String owner, List<BlockReplicas> blocks, Planner planner) {
    return owners.refusal(owner, blocks, leases, planner);
  }

  /**
   * The caller has left out excluded files. A new order replaces the block's last.
   *
   * @param owner null for an operator
   */
  public void warm(List<BlockReplicas> blocks, Duration hold, @Nullable String owner) {
    long untilMillis = clockMillis.getAsLong() + hold.toMillis();
    for (BlockReplicas block : blocks) {
      exclusions.letIn(block.blockId());
      Lease lease = new Lease(block.blockId(), block.bytes());
      lease.holdUntil(untilMillis);
      Lease last = leases.put(block.blockId(), lease);
      lease.keptByRule = last != null && last.keptByRule;
      lease.owner = owner == null ? null : owners.named(owner);
      release(last);
      place(lease, block.nodes());
    }
    agents.advanceWarming();
  }

  /**
   * Takes over a hold from before a failover. Its blocks go on looking for a place till it ends.
   */
  public void holdAgain(List<BlockReplicas> blocks, Duration left, @Nullable String owner) {
    if (owner != null && !owners.hasRoomFor(owner, blocks, leases)) {
      return;
    }
    for (BlockReplicas block : blocks) {
      Lease lease =
          leases.computeIfAbsent(block.blockId(), blockId -> new Lease(blockId, block.bytes()));
      lease.holdUntil(clockMillis.getAsLong() + left.toMillis());
      lease.owner = owner == null ? null : owners.named(owner);
      lease.persist();
      exclusions.audit(block.blockId());
    }
  }

  /** Makes these the blocks that rules keep. The next ticks find places for the new ones. */
  public void keep(LongArrayList blockIds, LongArrayList blockBytes) {
    leases.values().forEach(lease -> lease.keptByRule = false);
    for (int i = 0; i < blockIds.size(); i++) {
      long blockId = blockIds.get(i);
      Lease lease = leases.get(blockId);
      if (lease == null) {
        lease = new Lease(blockId, blockBytes.get(i));
        leases.put(blockId, lease);
        exclusions.liftBars(blockId);
      }
      lease.keptByRule = true;
    }
  }

  /** What a rule keeps stays, as a pin does. */
  public void evict(List<BlockReplicas> blocks, Duration keepOut) {
    for (BlockReplicas block : blocks) {
      long blockId = block.blockId();
      Lease lease = leases.get(blockId);
      if (lease != null && lease.keptByRule) {
        lease.holdUntil(Long.MIN_VALUE);
        lease.owner = null;
        lease.suspended = false;
      } else {
        endLease(blockId);
        exclusions.keepOut(blockId, keepOut, clockMillis.getAsLong());
        cachesOf(block.nodes()).forEach(node -> node.expel(blockId));
      }
    }
    agents.advanceWarming();
  }

  public Coverage coverageOfKept(LongArrayList blockIds, LongArrayList blockBytes) {
    long bytes = 0;
    long cached = 0;
    long cachedBytes = 0;
    long underWay = 0;
    for (int i = 0; i < blockIds.size(); i++) {
      Lease lease = leases.get(blockIds.get(i));
      boolean whole =
          !view.holdersOf(blockIds.get(i)).isEmpty() && (lease == null || lease.node != null);
      bytes += blockBytes.get(i);
      cached += whole ? 1 : 0;
      cachedBytes += whole ? blockBytes.get(i) : 0;
      underWay += !whole && lease != null && (lease.node != null || lease.isAwaited()) ? 1 : 0;
    }
    return new Coverage(blockIds.size(), bytes, cached, cachedBytes, underWay, 0);
  }

  /** Whether the block is wanted by order, and its turn has not come. */
  boolean isAwaited(long blockId) {
    Lease lease = leases.get(blockId);
    return lease != null && lease.isAwaited();
  }

  public Set<Long> leasedBlocks() {
    return leases.keySet();
  }

  public void endLease(long blockId) {
    release(leases.remove(blockId));
  }

  /** Holds and keep-outs alike, for when the planner is about to be thrown away. */
  public void forgetOrders() {
    leases.clear();
    exclusions.liftAllBars();
  }

  /** For a new planner, which knows no lease. */
  public void unplaceLeases() {
    for (Lease lease : leases.values()) {
      lease.node = null;
      lease.lastNode = null;
    }
  }

  /**
   * Ends the leases that are over and, if copies may be made, places those that have lost theirs.
   */
  public void tick(boolean mayFill, Planner planner) {
    long now = clockMillis.getAsLong();
    boolean searching = mayFill && !asking && !leases.isEmpty() && !agents.awaitsFullReports();
    owners.account(leases.values(), planner);
    List<Long> lost = new ArrayList<>();
    for (Iterator<Lease> each = leases.values().iterator(); each.hasNext(); ) {
      Lease lease = each.next();
      if (lease.isOver(now)) {
        each.remove();
        release(lease);
      } else if (lease.suspended) {
        release(lease);
      } else if (lease.node == null
          && !holdExisting(lease, view.holdersOf(lease.blockId))
          && searching
          && lost.size() < MAX_LOOKUPS_IN_A_TICK
          && lease.takeTurn(now)) {
        lost.add(lease.blockId);
      }
    }

    if (!lost.isEmpty()) {
      findReplicas.accept(lost, answer -> follow(lost, answer));
      asking = true;
    }
  }

  private void follow(List<Long> asked, Optional<List<BlockReplicas>> answer) {
    asking = false;
    if (answer.isEmpty()) {
      return;
    }
    Map<Long, List<String>> replicas = new HashMap<>();
    answer.get().forEach(block -> replicas.put(block.blockId(), block.nodes()));
    for (long blockId : asked) {
      Lease lease = leases.get(blockId);
      List<String> nodes = replicas.get(blockId);
      if (nodes == null) {
        endLease(blockId); // Its file has been deleted.
      } else if (lease != null && lease.node == null) {
        exclusions.audit(blockId);
        place(lease, nodes);
      }
    }
    agents.advanceWarming();
  }

  private void place(Lease lease, List<String> uuids) {
    if (holdExisting(lease, uuids)) {
      return;
    }
    cachesOf(uuids).forEach(node -> node.expel(lease.blockId)); // It has only a part.
    // The node that has just lost the copy, or failed to make it, comes last.
    Comparator<DatanodeCacheState> order =
        Comparator.<DatanodeCacheState, Boolean>comparing(node -> node.holds.equals(lease.lastNode))
            .thenComparingDouble(
                node ->
                    (double) (node.holds.promisedBytes() + lease.blockBytes)
                        / node.tiers.capacityBytes());
    uuids.stream()
        .flatMap(uuid -> agents.sessionOf(uuid).stream())
        .filter(AgentSession::isActive)
        .flatMap(session -> session.cache().stream())
        .filter(node -> node.tiers.views().stream().anyMatch(TierView::admits))
        .filter(node -> node.holds.waitingCount() < MAX_WAITING_ON_A_NODE)
        .min(order)
        .ifPresentOrElse(node -> node.holds.warm(lease), lease::onRefused);
  }

  /** Returns whether one of these nodes has a whole copy, or is filling one. */
  private boolean holdExisting(Lease lease, List<String> uuids) {
    for (DatanodeCacheState node : cachesOf(uuids)) {
      PlannedCopy copy = node.copyOf(lease.blockId);
      if (copy != null && !copy.isPartial() && copy.tier().capacityBytes() > 0) {
        node.holds.hold(lease, copy, clockMillis.getAsLong());
        return true;
      }
    }
    return false;
  }

  private void release(@Nullable Lease lease) {
    if (lease != null && lease.node != null) {
      lease.node.release(lease, clockMillis.getAsLong());
    }
  }

  private List<DatanodeCacheState> cachesOf(List<String> uuids) {
    return uuids.stream()
        .flatMap(uuid -> agents.sessionOf(uuid).flatMap(AgentSession::cache).stream())
        .toList();
  }
}
