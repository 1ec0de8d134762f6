package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.Rank;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.agent.tier.Tiers;
import dev.howdah.base.Faults;
import dev.howdah.proto.Fill;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PoolTest {
  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private final Pool pool = new Pool("BP", new Meters(registry));

  @Test
  void twoCopiesThatSwapTiersDoNotBothWaitForTheOther(@TempDir Path folder) {
    Configuration site = new Configuration(false);
    site.set("howdah.tier.dram.kind", "copied");
    for (String tier : List.of("dram", "ssd")) {
      site.set("howdah.tier." + tier + ".capacity", "1m");
      site.set("howdah.tier." + tier + ".dirs", folder.resolve(tier).toString());
    }
    List<FileTier> tiers = Tiers.of(site, "uuid", new Faults(registry));
    tiers.forEach(tier -> tier.probe(false));
    FileTier dram = tiers.get(0);
    FileTier ssd = tiers.get(2);

    FillJob down = move(1, dram, ssd);
    FillJob up = move(2, ssd, dram);

    assertThat(pool.expectsRoomFor(up)).isTrue();
    assertThat(pool.expectsRoomFor(down)).isFalse();
    assertThat(pool.expectsRoomFor(new FillJob(pool, Fill.getDefaultInstance(), ssd, null)))
        .isTrue();
  }

  private FillJob move(long blockId, FileTier from, FileTier to) {
    ReplicaVersion replica = new ReplicaVersion(pool.id(), blockId, 1, 1);
    Copy source =
        new Copy(
            new CopyHeader(replica, new byte[7], 4), new Rank(1, 1, 0), from.reserve(replica, 1));
    FillJob job = new FillJob(pool, Fill.newBuilder().setBlockId(blockId).build(), to, source);
    pool.fills().put(blockId, job);
    return job;
  }
}
