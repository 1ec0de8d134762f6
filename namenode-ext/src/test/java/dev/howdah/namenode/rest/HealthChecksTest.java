package dev.howdah.namenode.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.api.CacheStatus;
import dev.howdah.api.ReadAheadBytes;
import java.util.List;
import org.junit.jupiter.api.Test;

class HealthChecksTest {
  @Test
  void warnsOfTheNodesWhosePinsTakeNearlyAllOfTheirOwnTiers() {
    List<CacheStatus.Node> nodes =
        List.of(
            node("full", tier("dram", 8, 7), tier("borrowed", 64, 0)),
            node("roomy", tier("dram", 8, 8), tier("ssd", 64, 0)),
            node("bare"));
    HealthChecks checks = new HealthChecks();

    checks.checkPins(
        new CacheStatus("active", 0, 0, 0, 0, 0, ReadAheadBytes.NONE, 0, 0, 0, 0, 0, 0, nodes));

    assertThat(checks.list()).hasSize(1);
    assertThat(checks.list().get(0).hosts()).containsExactly("full");
    assertThat(checks.list().get(0).message()).contains("pin 7.0 MiB of these nodes' 8.0 MiB");
    assertThat(checks.isHealthy()).isTrue();
  }

  private static CacheStatus.Node node(String host, CacheStatus.Tier... tiers) {
    return new CacheStatus.Node(host, host, 0, 0, 0, 0, 0, ReadAheadBytes.NONE, List.of(tiers));
  }

  private static CacheStatus.Tier tier(String kind, long capacityMib, long pinnedMib) {
    return new CacheStatus.Tier(
        kind, capacityMib << 20, pinnedMib << 20, 1, pinnedMib << 20, null, 0, 0, 0, null, null);
  }
}
