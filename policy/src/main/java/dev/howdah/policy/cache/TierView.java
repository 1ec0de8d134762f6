package dev.howdah.policy.cache;

import dev.howdah.policy.ranking.VictimOrder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One tier of one node, as its {@link Planner} sees it. A node's fastest tier stands for the node.
 */
public final class TierView {
  /** Carries out the planner's decisions. It must not call the planner. */
  public interface Orders {
    /** Makes a new copy, or adds chunks to a partial one. */
    void fill(PlannedCopy copy, double affinity);

    void evict(PlannedCopy victim);

    /** Replaces a filled copy by one in another tier of the same node. */
    default void move(PlannedCopy from, PlannedCopy to, double affinity) {
      evict(from);
      fill(to, affinity);
    }
  }

  final Orders orders;
  final TierView fastest;

  /** Each tenant's copies, but for those that are held. */
  List<VictimOrder<PlannedCopy>> byTenant;

  final Set<PlannedCopy> held = new LinkedHashSet<>();
  @Nullable TierView slower;
  boolean paused;
  boolean borrowed;
  long capacityBytes;
  long usedBytes;

  // The last search for victims that failed part of the way: the copy that stopped it, the bytes
  // found before that, and how many more offers may be refused on its word.
  @Nullable PlannedCopy obstacle;
  long bytesBeforeObstacle;
  int refusalsLeft;

  TierView(Orders orders, List<VictimOrder<PlannedCopy>> byTenant, @Nullable TierView faster) {
    this.orders = orders;
    this.byTenant = byTenant;
    fastest = faster == null ? this : faster.fastest;
  }

  public long capacityBytes() {
    return capacityBytes;
  }

  /** Counts the copies that are still being filled. */
  public long usedBytes() {
    return usedBytes;
  }

  /** A paused tier keeps its copies and admits no more. */
  public void setPaused(boolean paused) {
    this.paused = paused;
  }

  /** Says, while it has no capacity, that its room is other tiers', which quotas have counted. */
  public void markBorrowed() {
    borrowed = true;
  }

  public boolean isFastest() {
    return fastest == this;
  }

  public boolean admits() {
    return !paused && capacityBytes > 0;
  }

  /** What must leave before this many more bytes fit; not positive if they fit already. */
  long lackingBytes(long moreBytes) {
    return usedBytes + moreBytes - capacityBytes;
  }

  public int copyCount() {
    return held.size() + byTenant.stream().mapToInt(order -> order.members().size()).sum();
  }

  /** A new list of the copies, in no order. */
  public List<PlannedCopy> copies() {
    List<PlannedCopy> all = new ArrayList<>(held);
    byTenant.forEach(order -> all.addAll(order.members()));
    return all;
  }

  VictimOrder<PlannedCopy> orderOf(PlannedCopy copy) {
    return byTenant.get(copy.tenant);
  }
}
