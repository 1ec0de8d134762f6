package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.howdah.api.CacheStatus;
import dev.howdah.api.SizingForecast;
import dev.howdah.namenode.locations.BlockLocationEventQueue.BlockLocationEvent;
import dev.howdah.policy.cache.Sizing.Prediction;
import dev.howdah.proto.Report;
import dev.howdah.proto.Tier;
import dev.howdah.proto.VolumeStatus;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizingTest {
  private static final long BLOCK_BYTES = 128 << 20;

  @ParameterizedTest(name = "{0}, {1} nodes of {2} blocks")
  @CsvSource({"window,4,10", "adaptive,4,10", "window,20,128", "adaptive,20,128"})
  void observingPredictsWhatActiveGets(String ranking, int nodes, int blocksOnEach) {
    int blocks = nodes * blocksOnEach;
    FakeCluster observed = work("observe", ranking, nodes, blocksOnEach, blocks);
    CacheStatus active = work("active", ranking, nodes, blocksOnEach, blocks).status();
    double hitShare = (double) active.hitBytes() / (active.hitBytes() + active.missBytes());

    SizingForecast forecast = observed.coordinator.forecast().orElseThrow();
    assertThat(observed.agents).allMatch(agent -> agent.fills == 0);
    assertThat(forecast.sampleShare() < 1).isEqualTo(nodes > 4);
    assertThat(hitShare).isBetween(0.2, 0.8);
    assertThat(forecast.sizes().get(2).hitShare()).isCloseTo(hitShare, within(0.05));
    assertThat(forecast.sizes()).map(Prediction::hitShare).isSorted();
  }

  @Test
  void withNoTierACapacityIsAssumedAndSaidToBe() {
    SizingForecast forecast =
        work("observe", "adaptive", 2, 0, 256).coordinator.forecast().orElseThrow();
    assertThat(forecast.capacityAssumed()).isTrue();
    assertThat(forecast.capacityBytes()).isEqualTo(32L << 30);
    assertThat(forecast.sizes().get(2).hitShare()).isGreaterThan(0.2);
  }

  @Test
  void readersThatMissTheCopiesLowerThePredictionToWhatIsMeasured() {
    FakeCluster cluster = new FakeCluster(1000, 100 * BLOCK_BYTES, 100 * BLOCK_BYTES);
    cluster.setPolicy("{mode: active, maxCopies: 1}");
    cluster.settle();
    for (int scan = 0; scan < 11; scan++) {
      cluster.pass(Duration.ofMinutes(1));
      for (long block = 0; block < 20; block++) {
        cluster.agents.get(scan % 2).read(block, BLOCK_BYTES, BLOCK_BYTES, "");
      }
      cluster.settle();
    }

    SizingForecast forecast = cluster.coordinator.forecast().orElseThrow();
    assertThat(forecast.reachShare()).isEqualTo(0.5);
    assertThat(forecast.measured().hitShare()).isEqualTo(5 / 11.0);
    assertThat(forecast.sizes().get(2).hitShare()).isEqualTo(5 / 11.0);
    assertThat(forecast.tooLittleData()).isNull();
  }

  @Test
  void readsThatBeginBeforeACopyCouldBeFilledAreNoHitsAndFewAreTooLittleData() {
    FakeCluster cluster = new FakeCluster(1000, 100 * BLOCK_BYTES);
    cluster.setPolicy("mode: observe");
    for (int task = 0; task < 5; task++) {
      cluster.agents.get(0).read(1, BLOCK_BYTES, BLOCK_BYTES, "");
    }
    cluster.settle();

    SizingForecast forecast = cluster.coordinator.forecast().orElseThrow();
    assertThat(forecast.sizes()).allMatch(size -> size.hitBytes() == 0);
    assertThat(forecast.measured()).isNull();
    assertThat(forecast.tooLittleData()).contains("100 reads", "There have been 5 in 0 s");
  }

  @Test
  void copiesFromBeforeAFailoverCountAtOnce() {
    FakeCluster cluster = new FakeCluster(1000, 100 * BLOCK_BYTES);
    cluster.agents.get(0).read(1, BLOCK_BYTES, BLOCK_BYTES, "");
    cluster.settle();
    cluster.startCoordinator();
    cluster.agents.get(0).read(1, BLOCK_BYTES, BLOCK_BYTES, "");
    cluster.settle();

    assertThat(cluster.coordinator.forecast().orElseThrow().sizes())
        .map(Prediction::hitShare)
        .containsExactly(0.25, 0.5, 1.0, 1.0, 1.0, 1.0);
  }

  @Test
  void observingTakesBlocksThatWereListedInTimeOnHardDisksToBeReadAhead() {
    FakeCluster cluster = new FakeCluster(1000, 100 * BLOCK_BYTES);
    cluster.setPolicy("mode: observe");
    cluster.settle();
    FakeAgent node = cluster.agents.get(0);
    node.report(
        Report.newBuilder()
            .addVolumes(
                VolumeStatus.newBuilder()
                    .setStorageId("disk")
                    .setSeeks(true)
                    .setBytesPerSecond(1 << 27)));
    cluster.locationEvents.add(
        new BlockLocationEvent(new long[] {1, 2}, true, "alice", "", false, "/data", "", null));
    node.read(1, BLOCK_BYTES, BLOCK_BYTES, "");
    cluster.settle();
    cluster.pass(Duration.ofSeconds(10));
    LongStream.of(2, 3, 4).forEach(block -> node.read(block, BLOCK_BYTES, BLOCK_BYTES, ""));
    cluster.settle();

    SizingForecast forecast = cluster.coordinator.forecast().orElseThrow();
    assertThat(forecast.readAheadMeasured()).isFalse();
    assertThat(forecast.sizes().get(2).readAheadShare()).isEqualTo(0.25);
  }

  @Test
  void sumsOfAnotherCapacityAreDroppedOnceTheChangeHasLasted() {
    FakeCluster cluster = work("observe", "adaptive", 2, 10, 20);
    cluster.agents.forEach(agent -> agent.capacities.put(Tier.TIER_DRAM, 40 * BLOCK_BYTES));
    for (int minute = 0; minute < 12; minute++) {
      assertThat(cluster.coordinator.forecast().orElseThrow().readBytes() > 0)
          .isEqualTo(minute < 10);
      cluster.agents.forEach(agent -> agent.report(Report.newBuilder()));
      cluster.settle();
      cluster.pass(Duration.ofMinutes(1));
    }
  }

  /** Jobs on 40 files of skewed popularity, together four times as large as the cache. */
  private static FakeCluster work(
      String mode, String ranking, int nodes, int blocksOnEach, int cacheBlocks) {
    long[] capacities = new long[nodes];
    Arrays.fill(capacities, blocksOnEach * BLOCK_BYTES);
    FakeCluster cluster = new FakeCluster(100_000, capacities);
    cluster.setPolicy(
        FakeCluster.POLICY.replace("ranking: window", "ranking: " + ranking) + "mode: " + mode);
    cluster.settle();
    List<String> clients = List.of(cluster.submit("grep"), cluster.submit("wordcount"));
    Random random = new Random(3);
    int fileBlocks = cacheBlocks / 10;
    for (int job = 0; job < 100; job++) {
      int file = (int) (40 * Math.pow(random.nextDouble(), 3));
      cluster.nowMillis += 20_000;
      for (long block = (long) file * fileBlocks; block < (file + 1L) * fileBlocks; block++) {
        FakeAgent node = cluster.agents.get((int) (7 * block + random.nextInt(3)) % nodes);
        for (String holder : cluster.view.holdersOf(block)) {
          node = cluster.agents.get(Integer.parseInt(holder.substring("node".length())));
        }
        node.read(block, BLOCK_BYTES, BLOCK_BYTES, clients.get(file % 2));
      }
      cluster.settle();
    }
    return cluster;
  }
}
