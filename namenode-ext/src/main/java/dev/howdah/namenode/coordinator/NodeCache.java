package dev.howdah.namenode.coordinator;

import com.carrotsearch.hppc.LongHashSet;
import dev.howdah.policy.cache.Copy;
import dev.howdah.policy.cache.Planner;
import dev.howdah.policy.cache.RememberedRank;
import dev.howdah.policy.cache.TierView;
import dev.howdah.proto.Contents;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Tier;
import dev.howdah.proto.TierStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the coordinator believes of one DataNode's cache. It keeps the planner and the lens's view
 * in step with what the agent says, for the agent is the truth about its contents.
 */
final class NodeCache implements TierView.Orders {
  private final Planner planner;
  private final CacheView view;
  private final List<String> holder;
  private final OrderBatch orders;
  private final TierView dram;
  private TierStatus dramStatus = TierStatus.getDefaultInstance();
  private long fillsUnderWay;

  /** The blocks in the pages so far, while contents are arriving. */
  private @Nullable LongHashSet listed;

  NodeCache(Planner planner, CacheView view, String uuid, OrderBatch orders) {
    this.planner = planner;
    this.view = view;
    this.orders = orders;
    holder = List.of(uuid);
    dram = planner.addTier(0, this);
  }

  @Override
  public void fill(Copy copy, double affinity) {
    fillsUnderWay++;
    orders.fill(
        Fill.newBuilder()
            .setBlockId(copy.blockId())
            .setTier(Tier.TIER_DRAM)
            .setAffinity((float) affinity)
            .build());
  }

  @Override
  public void evict(Copy victim) {
    unlist(victim);
    if (victim.isFilled()) {
      orders.evict(victim.blockId());
    } else {
      orders.cancelFill(victim.blockId());
    }
  }

  /** The tier to offer a block to, if it admits. */
  @Nullable TierView admittingTier() {
    return listed == null && dramStatus.getProblem().isEmpty() ? dram : null;
  }

  void onTiers(List<TierStatus> tiers, long nowMillis) {
    dramStatus =
        tiers.stream()
            .filter(tier -> tier.getTier() == Tier.TIER_DRAM)
            .findAny()
            .orElse(TierStatus.getDefaultInstance());
    if (listed == null) {
      fit(nowMillis);
    }
  }

  /** Returns whether that completed the contents. */
  boolean onContents(Contents page, long nowMillis) {
    if (page.getFirstPage()) {
      listed = new LongHashSet();
      orders.forgetCancellations();
      onTiers(page.getTiersList(), nowMillis);
    }
    LongHashSet seen = listed;
    if (seen == null) {
      return false; // The first page was lost; the gap has asked for all of them again.
    }
    for (dev.howdah.proto.Copy copy : page.getCopiesList()) {
      if (confirm(copy, nowMillis)) {
        seen.add(copy.getBlockId());
      }
    }
    if (page.getLastPage()) {
      listed = null;
      dram.copies().stream()
          .filter(copy -> !seen.contains(copy.blockId()))
          .toList()
          .forEach(this::drop);
      fit(nowMillis);
    }
    return page.getLastPage();
  }

  void onFilled(dev.howdah.proto.Copy copy, long nowMillis) {
    if (orders.acceptAnswer(copy.getBlockId()) && confirm(copy, nowMillis) && listed != null) {
      listed.add(copy.getBlockId());
    }
  }

  void onFillFailed(long blockId) {
    Copy copy = planner.copyIn(dram, blockId);
    if (orders.acceptAnswer(blockId) && copy != null && !copy.isFilled()) {
      drop(copy);
    }
  }

  void onRemoved(long blockId) {
    Copy copy = planner.copyIn(dram, blockId);
    // One that is not filled yet was ordered after the one that this is about.
    if (copy != null && copy.isFilled()) {
      drop(copy);
    }
  }

  /** Evicts whatever passes the capacity, such as a copy that the agent had and we did not plan. */
  private void fit(long nowMillis) {
    planner.resize(dram, Math.max(0, dramStatus.getCapacityBytes()), nowMillis);
  }

  /** Forgets every copy, and orders nothing. The blocks keep their history. */
  void clear() {
    List.copyOf(dram.copies()).forEach(this::drop);
  }

  long fillsUnderWay() {
    return fillsUnderWay;
  }

  List<Status.Tier> status() {
    if (dramStatus.getTier() != Tier.TIER_DRAM) {
      return List.of();
    }
    return List.of(
        new Status.Tier(
            "dram",
            dram.capacityBytes(),
            dramStatus.getUsedBytes(),
            dram.copies().size() - fillsUnderWay,
            dramStatus.getProblem().isEmpty() ? null : dramStatus.getProblem()));
  }

  /** Returns whether the copy is kept. */
  private boolean confirm(dev.howdah.proto.Copy reported, long nowMillis) {
    long blockId = reported.getBlockId();
    if (reported.getTier() != Tier.TIER_DRAM || !Sizes.isPlausible(reported.getChargeBytes())) {
      return false;
    }
    Copy planned = planner.copyIn(dram, blockId);
    if (planned != null && !planned.isFilled()) {
      fillsUnderWay--;
    }
    Copy copy =
        planner.confirm(dram, blockId, reported.getChargeBytes(), rank(reported), nowMillis);
    if (copy == null) {
      orders.evict(blockId);
      return false;
    }
    if (planned == null && planner.hasOtherCopy(copy)) {
      planner.drop(copy); // It was cached elsewhere while this node was away.
      orders.evict(blockId);
      return false;
    }
    view.add(blockId, holder);
    return true;
  }

  private void drop(Copy copy) {
    planner.drop(copy);
    unlist(copy);
  }

  private void unlist(Copy copy) {
    if (copy.isFilled()) {
      view.remove(copy.blockId(), holder);
    } else {
      fillsUnderWay--;
    }
  }

  private static RememberedRank rank(dev.howdah.proto.Copy copy) {
    return new RememberedRank(
        within(copy.getAffinity(), 1),
        within(copy.getRecentReads(), 1e4),
        (long) within((double) copy.getIdleMillis(), 1e12));
  }

  private static double within(double value, double most) {
    return value > 0 ? Math.min(value, most) : 0; // So NaN is 0.
  }
}
