package dev.howdah.agent;

import dev.howdah.proto.Tier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a class's tests once for each tier. PMem and SSD are ordinary folders here. */
@ParameterizedClass
@EnumSource(names = {"TIER_DRAM", "TIER_PMEM", "TIER_SSD"})
abstract class OnEveryTier extends OnCluster {
  @Parameter Tier tier;

  @BeforeEach
  final void aim() {
    coordinator.tier = tier;
  }
}
