package dev.howdah.namenode.coordinator.agents;

import com.carrotsearch.hppc.LongHashSet;
import dev.howdah.policy.cache.PlannedCopy;
import dev.howdah.policy.cache.Planner;
import dev.howdah.policy.cache.Verdict;
import dev.howdah.policy.ranking.Read;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The copies that one node keeps whatever their goodness: pins, which its agent makes for stock
 * directives, and the leases of blocks that were warmed or that a rule keeps.
 */
final class PinsAndLeases {
  /** Warming keeps this many fills under way, so that an agent's queue never overflows. */
  private static final int FILLS_AT_ONCE = 16;

  private final Planner planner;
  private final DatanodeTiers tiers;
  private final LongHashSet pinned = new LongHashSet();
  private final Map<Long, Lease> leases = new HashMap<>();
  private final Map<Long, Lease> waiting = new LinkedHashMap<>();
  private long promisedBytes;

  PinsAndLeases(Planner planner, DatanodeTiers tiers) {
    this.planner = planner;
    this.tiers = tiers;
  }

  boolean isPinned(long blockId) {
    return pinned.contains(blockId);
  }

  boolean isLeased(long blockId) {
    return !leases.isEmpty() && leases.containsKey(blockId);
  }

  @Nullable Lease leaseOf(long blockId) {
    return leases.get(blockId);
  }

  boolean isWaiting(long blockId) {
    return waiting.containsKey(blockId);
  }

  int waitingCount() {
    return waiting.size();
  }

  /** The bytes that are leased, or wait to be. */
  long promisedBytes() {
    return promisedBytes;
  }

  /** Queues a block to be filled whole, and held. */
  void warm(Lease lease) {
    attach(lease, waiting);
  }

  /** Holds a copy that is there already. */
  void hold(Lease lease, PlannedCopy copy, long nowMillis) {
    attach(lease, leases);
    planner.setHeld(copy, true, nowMillis);
    if (copy.isReadable()) {
      lease.onCached(copy);
    }
  }

  /** Its copy, if it has one, stays and competes as any other. */
  void release(Lease lease, long nowMillis) {
    detach(lease);
    PlannedCopy copy = planner.copyOn(tiers.fastest(), lease.blockId);
    if (copy != null) {
      planner.setHeld(copy, isPinned(lease.blockId), nowMillis);
    }
  }

  void releaseAll(long nowMillis) {
    List.copyOf(waiting.values()).forEach(this::detach);
    List.copyOf(leases.values()).forEach(lease -> release(lease, nowMillis));
  }

  void refuseWaiting() {
    List.copyOf(waiting.values()).forEach(this::refuse);
  }

  /** Admits the next blocks that wait. */
  void advance(long nowMillis) {
    while (!waiting.isEmpty() && tiers.fillsUnderWay() < FILLS_AT_ONCE) {
      Lease lease = waiting.values().iterator().next();
      attach(lease, leases); // First, so that the order says to fill it whole.
      Read read = new Read(lease.blockId, lease.chargeBytes, 1, 1, Read.UNKNOWN_APPLICATION);
      OptionalInt tenant =
          lease.owner == null || lease.keptByRule
              ? OptionalInt.empty()
              : OptionalInt.of(lease.owner.tenant);
      Verdict verdict = planner.warm(read, tenant, tiers.fastest(), nowMillis);
      PlannedCopy copy = planner.copyOn(tiers.fastest(), lease.blockId);
      if (copy != null) {
        hold(lease, copy, nowMillis);
      } else if (verdict == Verdict.ALREADY_CACHED) {
        detach(lease); // Another node has admitted it meanwhile, and the lease will follow.
      } else {
        refuse(lease);
      }
    }
  }

  void onConfirmed(PlannedCopy copy, boolean isPinned, long nowMillis) {
    if (isPinned) {
      pinned.add(copy.blockId());
    } else {
      pinned.remove(copy.blockId());
    }
    Lease lease = leases.isEmpty() ? null : leases.get(copy.blockId());
    if (lease != null) {
      lease.onCached(copy);
    }
    planner.setHeld(copy, isPinned || lease != null, nowMillis);
  }

  void onGone(PlannedCopy copy) {
    pinned.remove(copy.blockId());
    Lease lease = leases.isEmpty() ? null : leases.get(copy.blockId());
    if (lease != null) {
      detach(lease);
    }
  }

  private void refuse(Lease lease) {
    detach(lease);
    lease.onRefused();
  }

  private void attach(Lease lease, Map<Long, Lease> into) {
    detach(lease);
    into.put(lease.blockId, lease);
    promisedBytes += lease.blockBytes;
    lease.node = this;
    lease.lastNode = this;
  }

  private void detach(Lease lease) {
    if (leases.remove(lease.blockId) != null || waiting.remove(lease.blockId) != null) {
      promisedBytes -= lease.blockBytes;
    }
    lease.node = null;
  }
}
