package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import org.junit.jupiter.api.Test;

class ModeTest extends OnCluster {
  @Test
  void observeReportsButNeitherServesNorFills() throws Exception {
    TestFile file = cluster.writeAndFill(1000);
    coordinator.lead(Mode.MODE_OBSERVE);
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_NONE);
    assertThat(coordinator.tryFill(cluster.write(1000).blockId()).hasFillFailed()).isTrue();

    coordinator.lead(Mode.MODE_ACTIVE);
    assertThat(cluster.sourceOf(file)).isEqualTo(Tier.TIER_DRAM);
  }

  @Test
  void disabledDropsEveryCopyAndReportsNoAccess() throws Exception {
    TestFile file = cluster.writeAndFill(1000);
    coordinator.sendMode(Mode.MODE_DISABLED);
    assertThat(coordinator.awaitRemoval(file.blockId())).isEqualTo(Reason.REASON_EVICTED);
    Waiting.until("the unlink", () -> cluster.copyFiles().isEmpty());
    file.verify();

    coordinator.lead(Mode.MODE_ACTIVE);
    cluster.sourceOf(cluster.write(7));
    assertThat(coordinator.missBytes).hasValue(7);
  }

  @Test
  void copiesAreServedWithNoCoordinatorAndReportedToTheNext() throws Exception {
    TestFile file = cluster.writeAndFill(MIB);
    coordinator.stop();
    int opens = cluster.disk.opens.get();
    file.verify();
    file.verify();
    assertThat(cluster.disk.opens).hasValue(opens);

    coordinator.copies.clear();
    coordinator.resume();
    coordinator.lead(Mode.MODE_ACTIVE);
    assertThat(coordinator.awaitAccesses(2)).allMatch(access -> access.getTier() == Tier.TIER_DRAM);
    coordinator.resync();
    dev.howdah.proto.Copy copy = coordinator.copies.get(file.blockId());
    assertThat(copy.getGenerationStamp()).isEqualTo(file.block().getGenerationStamp());
    assertThat(copy.getRecentReads()).isCloseTo(3f, within(0.2f));
    assertThat(coordinator.hello.getDatanodeUuid()).isEqualTo(cluster.dataNode().getDatanodeUuid());
  }
}
