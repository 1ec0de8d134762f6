package dev.howdah.agent.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.base.host.MemoryLimit;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A simulated node of 100 GB, of which 10 are to stay free, with a tier of 8 to 40 that is always
 * wanted.
 */
class ElasticityTest {
  private static final long GB = 1_000_000_000;
  private static final long LOOK_NANOS = Duration.ofMillis(100).toNanos();

  private final Elasticity elasticity = new Elasticity(8 * GB, 40 * GB, 10);
  private long nowNanos = Long.MAX_VALUE - 1000 * LOOK_NANOS; // A clock may wrap.
  private long looks;
  private long capacityBytes;
  private long heldBytes;
  private long evictedBytes;

  @Test
  void shrinksAtTheFirstLookNeverBelowTheFloorAndGrowsOnlyAfterAWait() {
    run(Duration.ofMinutes(2), () -> 20 * GB);
    assertThat(heldBytes).isEqualTo(40 * GB);

    run(Duration.ofMillis(100), () -> 60 * GB);
    assertThat(capacityBytes).as("the room of 30, less the margin").isEqualTo(26 * GB);
    run(Duration.ofMinutes(1), () -> 89 * GB);
    assertThat(heldBytes).isEqualTo(8 * GB);

    run(Duration.ofSeconds(4), () -> 20 * GB);
    assertThat(capacityBytes).isEqualTo(8 * GB);
    run(Duration.ofSeconds(2), () -> 20 * GB);
    assertThat(capacityBytes).isEqualTo(40 * GB);
  }

  @Test
  void tierInThePageCacheTakesThreeQuartersOfWhatTheTightestLimitLeaves() {
    Elasticity resident = new Elasticity(0, 100 * GB, 10);
    MemoryLimit machine = new MemoryLimit(100 * GB, 80 * GB);
    assertThat(resident.capacityInPageCache(List.of(machine), 0, 0)).isEqualTo(60 * GB);
    assertThat(resident.capacityInPageCache(List.of(machine), 60 * GB, 1)).isEqualTo(60 * GB);
    MemoryLimit cgroup = new MemoryLimit(32 * GB, 20 * GB);
    assertThat(resident.capacityInPageCache(List.of(machine, cgroup), 60 * GB, 2))
        .isEqualTo(15 * GB);
  }

  @Test
  void ownFillsAndEvictionsChangeNothing() {
    run(Duration.ofHours(1), () -> 65 * GB);
    assertThat(heldBytes).isEqualTo(21 * GB);
    assertThat(evictedBytes).isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 4, 9, 16})
  void noiseSmallOrLargeCostsNothing(long swing) {
    Random random = new Random(swing);
    LongSupplier others = () -> 55 * GB + random.nextLong(swing * GB);
    run(Duration.ofMinutes(10), others);
    evictedBytes = 0;
    run(Duration.ofHours(3), others);
    assertThat(evictedBytes).isZero();
    assertThat(heldBytes).isGreaterThanOrEqualTo((35 - swing - 6) * GB);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 20, 120, 900})
  void jobThatComesAndGoesIsFollowedOnlyAFewTimes(int periodSeconds) {
    long periodLooks = periodSeconds * 10L;
    run(Duration.ofHours(6), () -> looks % periodLooks < periodLooks / 2 ? 30 * GB : 70 * GB);
    assertThat(evictedBytes).as("at most five swings of 24").isLessThanOrEqualTo(5 * 24 * GB);

    run(Duration.ofMinutes(11), () -> 30 * GB);
    assertThat(capacityBytes).isEqualTo(40 * GB);

    run(Duration.ofMinutes(11), () -> 30 * GB);
    run(Duration.ofSeconds(1), () -> 70 * GB);
    run(Duration.ofSeconds(6), () -> 30 * GB);
    assertThat(capacityBytes).as("the wait is short again").isEqualTo(40 * GB);
  }

  @Test
  void tightestLimitIsTheOneWithLeastToSpareAndAFloorAboveTheCapacityIsTheCapacity() {
    MemoryLimit machine = new MemoryLimit(100 * GB, 11 * GB);
    MemoryLimit cgroup = new MemoryLimit(10 * GB, 3 * GB);
    assertThat(elasticity.tightest(List.of(cgroup, machine))).isEqualTo(machine);
    assertThat(new Elasticity(9 * GB, 4 * GB, 10).capacityAfter(machine, 0, 0)).isEqualTo(4 * GB);
  }

  /** The tier fills at 0.5 GB a second, and empties at 5. */
  private void run(Duration time, LongSupplier othersBytes) {
    for (long left = time.toNanos(); left > 0; left -= LOOK_NANOS) {
      nowNanos += LOOK_NANOS;
      looks++;
      MemoryLimit node = new MemoryLimit(100 * GB, 100 * GB - othersBytes.getAsLong() - heldBytes);
      capacityBytes = elasticity.capacityAfter(node, heldBytes, nowNanos);
      long changeBytes = Math.max(-GB / 2, Math.min(GB / 20, capacityBytes - heldBytes));
      heldBytes += changeBytes;
      evictedBytes += Math.max(0, -changeBytes);
    }
  }
}
