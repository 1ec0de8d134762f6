package dev.howdah.agent.fill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.cache.PendingFill;
import dev.howdah.agent.format.Layout;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.replica.VolumeLoad;
import dev.howdah.agent.tier.CacheTiers;
import dev.howdah.agent.tier.TestTiers;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Tier;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FillThrottleTest {

  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final BlockPoolCache pool = TestTiers.pool("BP", meters);
  private final VolumeLoad load = new VolumeLoad();
  private CacheTiers tiers;

  @BeforeEach
  void makeTiers(@TempDir Path base) {
    Configuration site = new Configuration(false);
    site.set("howdah.tier.dram.kind", "copied");
    for (String tier : List.of("dram", "ssd")) {
      site.set("howdah.tier." + tier + ".capacity", "1m");
      site.set("howdah.tier." + tier + ".dirs", base.resolve(tier).toString());
    }
    tiers = TestTiers.of(site, "uuid", new Faults(meters));
    tiers.all().forEach(tier -> tier.probe(false));
  }

  @Test
  void onlyAFillThatNeedsTheDiskYieldsToItsReadersAndItIsNotStarved() {
    FillThrottle throttle = new FillThrottle(0, load, Clock.SYSTEM);
    TestTiers.addCopy(pool, 2, tiers.find(Tier.TIER_SSD).orElseThrow());
    FillTask warming = started(1, true);
    assertThat(throttle.mustYield(warming, 0, () -> false)).as("an idle disk").isFalse();

    load.of("volume").enter();
    assertThat(throttle.mustYield(started(1, false), 0, () -> false)).as("just read").isFalse();
    assertThat(throttle.mustYield(started(2, true), 0, () -> false)).as("from a copy").isFalse();
    assertThat(throttle.mustYield(warming, 0, () -> true)).as("in the page cache").isFalse();
    assertThat(throttle.mustYield(warming, 0, () -> false)).isTrue();
    assertThat(throttle.mustYield(warming, 1000, () -> false)).as("within the same MiB").isFalse();
  }

  @Test
  void fillsOfOneTierShareItsRate() {
    FillThrottle throttle = new FillThrottle(1, load, Clock.SYSTEM);

    throttle.rateNanos(started(1, false), 3600);

    assertThat(Duration.ofNanos(throttle.rateNanos(started(2, false), 1)))
        .isGreaterThan(Duration.ofMinutes(50));
  }

  private FillTask started(long blockId, boolean whole) {
    Fill order = Fill.newBuilder().setBlockId(blockId).setWhole(whole).build();
    ReplicaVersion replica = new ReplicaVersion(pool.id(), blockId, 1, 1);
    FillTask task =
        new FillTask(
            new PendingFill(pool, order, tiers.dram(), tiers),
            replica,
            "volume",
            Layout.of(replica, 4),
            Clock.SYSTEM.nanoTime(),
            null,
            Clock.SYSTEM);
    assertThat(task.tryStart()).isTrue();
    return task;
  }
}
