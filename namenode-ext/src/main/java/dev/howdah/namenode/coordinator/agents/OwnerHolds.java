package dev.howdah.namenode.coordinator.agents;

import com.carrotsearch.hppc.LongHashSet;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.policy.Application;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Units;
import dev.howdah.policy.cache.Planner;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the owners of files hold by their own orders. That counts towards their quota, which it may
 * not pass. Owners with no quota share a part of what the quotas leave, since an order to hold
 * beats any ranking and everybody owns some file.
 */
final class OwnerHolds {
  /** Small files take heap long before they take room. */
  static final int MAX_BLOCKS = 200_000;

  static final int MAX_BLOCKS_OF_ONE = 50_000;

  private static final double SHARE_WITHOUT_QUOTA = 0.25;

  /** One user. All their leases share it, so a change of quotas reaches them at once. */
  static final class Owner {
    final String user;
    int tenant;

    private Owner(String user, int tenant) {
      this.user = user;
      this.tenant = tenant;
    }
  }

  private final Map<String, Owner> owners = new HashMap<>();
  private Policy policy = Policy.DEFAULT;

  void setPolicy(Policy changed) {
    policy = changed;
    owners.values().forEach(owner -> owner.tenant = tenantOf(owner.user));
  }

  Owner named(String user) {
    return owners.computeIfAbsent(user, any -> new Owner(user, tenantOf(user)));
  }

  /** Why the user may not hold these blocks too, if that is so. */
  Optional<String> refusal(
      String user, List<BlockReplicas> blocks, Map<Long, Lease> leases, Planner planner) {
    int tenant = tenantOf(user);
    LongHashSet ordered = new LongHashSet();
    long orderedBytes = 0;
    for (BlockReplicas block : blocks) {
      orderedBytes += ordered.add(block.blockId()) ? Lease.chargeFor(block.bytes()) : 0;
    }
    long heldBytes = 0;
    for (Lease lease : leases.values()) {
      if (lease.owner != null && lease.owner.tenant == tenant && !ordered.contains(lease.blockId)) {
        heldBytes += lease.chargeBytes;
      }
    }
    long allowedBytes = allowedBytes(tenant, planner);
    if (heldBytes + orderedBytes > allowedBytes) {
      return Optional.of(
          "the path takes %s, but %s %s, of which %s is held already; warm a part of it, evict something, or ask an operator"
              .formatted(
                  Units.formatBytes(orderedBytes),
                  tenant == 0 ? "owners with no quota may hold" : user + "'s quota is",
                  Units.formatBytes(allowedBytes),
                  Units.formatBytes(heldBytes)));
    }
    return hasRoomFor(user, blocks, leases)
        ? Optional.empty()
        : Optional.of(
            "an owner may hold %s blocks, and all of them %s; ask an operator"
                .formatted(MAX_BLOCKS_OF_ONE, MAX_BLOCKS));
  }

  /** By the count of blocks alone. */
  boolean hasRoomFor(String user, List<BlockReplicas> blocks, Map<Long, Lease> leases) {
    long own = 0;
    long all = 0;
    for (Lease lease : leases.values()) {
      own += lease.isOf(user) ? 1 : 0;
      all += lease.owner == null ? 0 : 1;
    }
    long more =
        blocks.stream()
            .map(block -> leases.get(block.blockId()))
            .filter(lease -> lease == null || !lease.isOf(user))
            .count();
    return own + more <= MAX_BLOCKS_OF_ONE && all + more <= MAX_BLOCKS;
  }

  /**
   * Suspends the latest leases of a tenant who is beyond the limit, and tells the planner what each
   * holds. A block can grow and a quota shrink, and a hold from before a failover was never checked
   * here.
   */
  void account(Collection<Lease> leases, Planner planner) {
    if (owners.isEmpty()) {
      return;
    }
    owners.clear();
    long[] wantedBytes = new long[policy.quotas().size() + 1];
    long[] heldBytes = new long[wantedBytes.length];
    for (Lease lease : leases) {
      Owner owner = lease.owner;
      if (owner != null) {
        owners.put(owner.user, owner);
        long bytes = lease.keptByRule ? 0 : lease.chargeBytes;
        lease.suspended =
            bytes > 0 && wantedBytes[owner.tenant] + bytes > allowedBytes(owner.tenant, planner);
        if (!lease.suspended) {
          wantedBytes[owner.tenant] += bytes;
          boolean placed = lease.node != null && lease.node.isLeased(lease.blockId);
          heldBytes[owner.tenant] += placed ? bytes : 0;
        }
      }
    }
    for (int tenant = 0; tenant < heldBytes.length; tenant++) {
      planner.setHeldBytes(tenant, heldBytes[tenant]);
    }
  }

  private static long allowedBytes(int tenant, Planner planner) {
    return (long) ((tenant == 0 ? SHARE_WITHOUT_QUOTA : 1) * planner.quotaBytes(tenant));
  }

  private int tenantOf(String user) {
    return policy.tenantOf(Application.ofUser(user));
  }
}
