package dev.howdah.policy.cache;

import dev.howdah.policy.ranking.VictimOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One tier of one node, as its {@link Planner} sees it. */
public final class TierView {
  /** Carries out the planner's decisions. It must not call the planner. */
  public interface Orders {
    void fill(Copy copy, double affinity);

    void evict(Copy victim);
  }

  final Orders orders;
  final VictimOrder<Copy> order;
  long capacityBytes;
  long usedBytes;

  // The last search for victims that failed part of the way: the copy that stopped it, the bytes
  // found before that, and how many more offers may be refused on its word.
  @Nullable Copy obstacle;
  long bytesBeforeObstacle;
  int refusalsLeft;

  TierView(Orders orders, VictimOrder<Copy> order, long capacityBytes) {
    this.orders = orders;
    this.order = order;
    this.capacityBytes = capacityBytes;
  }

  public long capacityBytes() {
    return capacityBytes;
  }

  /** Counts the copies that are still being filled. */
  public long usedBytes() {
    return usedBytes;
  }

  /** A view of the copies, in no order. */
  public List<Copy> copies() {
    return order.members();
  }
}
