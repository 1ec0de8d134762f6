package dev.howdah.base.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DramSettingsTest {
  @ParameterizedTest
  @CsvSource({
    // kind, capacity, elastic; then resident, whether there is a tier, whether it follows memory
    "'', '', '', true, true, true",
    "'', ' Auto ', '', true, true, true",
    "'', 16g, '', true, true, false",
    "'', 0, '', true, false, false",
    "resident, 16g, true, true, true, true",
    "'', 16g, true, false, true, true",
    "copied, 16g, '', false, true, false",
    "copied, '', '', false, false, false",
    "locked, '', '', false, false, false"
  })
  void onlyAResidentTierExistsUnasked(
      String kind,
      String capacity,
      String elastic,
      boolean resident,
      boolean exists,
      boolean follows) {
    Configuration site = new Configuration(false);
    site.set("howdah.tier.dram.kind", kind);
    site.set("howdah.tier.dram.capacity", capacity);
    site.set("howdah.tier.dram.elastic", elastic);
    DramSettings dram = DramSettings.in(site);
    assertThat(dram.isResident()).isEqualTo(resident);
    assertThat(dram.capacityBytes() > 0).isEqualTo(exists);
    assertThat(dram.followsMemory()).isEqualTo(follows);
    site.set("howdah.lending.capacity", "1g");
    DramSettings lender = DramSettings.in(site);
    assertThat(lender.takesFixedMemory()).isNotEqualTo(lender.followsMemory());
  }
}
