package dev.howdah.namenode.coordinator.agents;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.policy.Policy;
import dev.howdah.policy.cache.PlannedCopy;
import dev.howdah.policy.cache.Planner;
import dev.howdah.policy.cache.TierView;
import dev.howdah.policy.ranking.Read;
import dev.howdah.proto.Introduction;
import dev.howdah.proto.Tier;
import dev.howdah.proto.TierStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

class LenderMatcherTest {
  private static final long BLOCK_BYTES = 128 << 20;

  private final Planner planner = Term.begin(1, "pool", Policy.DEFAULT, 1000, 0).planner();
  private final LenderMatcher lenderMatcher = new LenderMatcher();
  private final List<LenderMatcher.Node> nodes = new ArrayList<>();
  private long blockIds;

  @Test
  void fullNodeHearsOfEveryOtherLenderInTurn() {
    List<String> heard = node("full", 2, 0, BLOCK_BYTES);
    node("one", 0, 0, BLOCK_BYTES);
    node("other", 0, 0, BLOCK_BYTES);
    tick(3);
    assertThat(heard).hasSize(3).containsOnly("one", "other");
  }

  @Test
  void nodeWithRoomOfItsOwnOrBorrowedHearsOfNone() {
    List<String> own = node("own", 1, 0, 0);
    List<String> borrowed = node("borrowed", 2, BLOCK_BYTES, 0);
    node("idle", 0, 0, BLOCK_BYTES);
    tick(3);
    assertThat(own).isEmpty();
    assertThat(borrowed).isEmpty();
  }

  @Test
  void lessThanACopyIsNoIdleMemory() {
    List<String> heard = node("full", 2, 0, 0);
    node("nearly full", 0, 0, BLOCK_BYTES - 1);
    tick(3);
    assertThat(heard).isEmpty();
  }

  /** Adds a node with DRAM for two blocks, and returns the hosts that it will be told of. */
  private List<String> node(String host, int copies, long offeredBytes, long lendableBytes) {
    DatanodeTiers tiers =
        new DatanodeTiers(
            planner,
            new TierView.Orders() {
              @Override
              public void fill(PlannedCopy copy, double affinity) {}

              @Override
              public void evict(PlannedCopy victim) {}
            });
    tiers.onStatus(
        List.of(
            TierStatus.newBuilder()
                .setTier(Tier.TIER_DRAM)
                .setCapacityBytes(2 * BLOCK_BYTES)
                .setLendableBytes(lendableBytes)
                .build(),
            TierStatus.newBuilder()
                .setTier(Tier.TIER_BORROWED)
                .setCapacityBytes(offeredBytes)
                .build()));
    tiers.fit(0);
    for (int count = 0; count < copies; count++) {
      planner.warm(
          new Read(blockIds++, BLOCK_BYTES, 1, 1, 0), OptionalInt.empty(), tiers.fastest(), 0);
    }
    List<String> heard = new ArrayList<>();
    Introduction own = Introduction.newBuilder().setHost(host).setPort(9831).build();
    nodes.add(new LenderMatcher.Node(own, tiers, lender -> heard.add(lender.getHost())));
    return heard;
  }

  private void tick(int times) {
    for (int count = 0; count < times; count++) {
      lenderMatcher.tick(nodes);
    }
  }
}
