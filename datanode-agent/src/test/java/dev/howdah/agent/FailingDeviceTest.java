package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.tier.DeviceFaults;
import dev.howdah.proto.Change;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The faults are injected above the file system, on all three tiers at once. */
class FailingDeviceTest extends OnCluster {
  private final Map<Tier, TestFile> cached = new EnumMap<>(Tier.class);

  @BeforeEach
  void fillEveryTier() throws IOException {
    for (Tier tier : Cluster.TIERS) {
      coordinator.tier = tier;
      cached.put(tier, cluster.writeAndFill(MIB));
    }
  }

  @AfterEach
  void noVolumeHasFailed() {
    assertThat(cluster.dataNode().getFSDataset().getNumFailedVolumes()).isZero();
  }

  @Test
  void errorsOnATenthOfOperationsFailNoReadAndShowAsDegraded() throws Exception {
    Random random = new Random(5);
    DeviceFaults.inject(
        folder -> {
          if (random.nextInt(10) == 0) {
            throw new IOException("Input/output error");
          }
        });
    for (Tier tier : Cluster.TIERS) {
      coordinator.tier = tier;
      TestFile file = cached.get(tier);
      Waiting.until(
          tier + " to be degraded",
          () -> {
            file.verify();
            coordinator.tryFill(file.blockId());
            return coordinator.status().getProblem().matches(".*degraded.*I/O errors.*");
          });
    }
  }

  @Test
  void hungDevicesAreWalkedAwayFromAndReturnWithTheirContents() throws Exception {
    long other = cluster.write(1000).blockId();
    AtomicBoolean hung = new AtomicBoolean(true);
    AtomicInteger ssdSteps = new AtomicInteger();
    DeviceFaults.inject(
        folder -> {
          // The SSD hangs in the middle of a read.
          if (!folder.toString().contains("ssd-") || ssdSteps.incrementAndGet() > 8) {
            Waiting.until("the test", () -> !hung.get());
          }
        });
    try {
      int answered = coordinator.answers().size();
      coordinator.tier = Tier.TIER_DRAM;
      coordinator.order(List.of(), List.of(other), 0.5f);
      assertThat(cluster.sourceOf(cached.get(Tier.TIER_SSD))).isEqualTo(Tier.TIER_NONE);
      // The first fill finds one folder hung, and the next the other.
      coordinator.order(List.of(other), List.of(other), 0.5f);
      assertThat(coordinator.awaitAnswers(answered, 2)).allMatch(Change::hasFillFailed);
      assertThat(coordinator.status().getProblem()).contains("degraded", "hung");
      assertThat(cluster.sourceOf(cached.get(Tier.TIER_DRAM))).isEqualTo(Tier.TIER_NONE);
      cluster.mini.triggerHeartbeats();
    } finally {
      hung.set(false);
    }
    assertAllReturn();
  }

  @Test
  void slowDevicesShedFillsAndReturnWithTheirContents() throws Exception {
    long other = cluster.write(1000).blockId();
    DeviceFaults.inject(
        folder -> {
          long endNanos = System.nanoTime() + Duration.ofMillis(101).toNanos();
          while (endNanos - System.nanoTime() > 0) {
            LockSupport.parkNanos(endNanos - System.nanoTime());
          }
        });
    for (Tier tier : List.of(Tier.TIER_PMEM, Tier.TIER_SSD)) { // Each has one folder.
      coordinator.tier = tier;
      cached.get(tier).verify();
      Waiting.until("the status", () -> coordinator.status().getProblem().contains("slow"));
      assertThat(coordinator.tryFill(other).hasFillFailed()).isTrue();
    }
    DeviceFaults.mend();
    assertAllReturn();
  }

  private void assertAllReturn() {
    for (Tier tier : Cluster.TIERS) {
      Waiting.until("hits from " + tier, () -> cluster.sourceOf(cached.get(tier)) == tier);
    }
    assertThat(coordinator.changes).noneMatch(Change::hasRemoved);
  }
}
