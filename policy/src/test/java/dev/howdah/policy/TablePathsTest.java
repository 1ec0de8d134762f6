package dev.howdah.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TablePathsTest {
  @ParameterizedTest
  @CsvSource({
    "/warehouse/db.db/sales/000000_0, /warehouse/db.db/sales",
    "/warehouse/sales/day=2026-01-31/country=de/part-0.orc, /warehouse/sales",
    "/warehouse/acid/delta_0000001_0000001_0000/bucket_00000, /warehouse/acid",
    "/warehouse/acid/day=1/base_0000005/bucket_00000, /warehouse/acid",
    "/warehouse/ice/data/00002-2-fa77c1d0-0-00001.parquet, /warehouse/ice",
    "/warehouse/ice/data/ts_day=2026-01-31/00002-2-fa77c1d0-0-00001.parquet, /warehouse/ice",
    "/warehouse/ice/data/0101/0110/1001/10110010/00000-0-5affc076.parquet, /warehouse/ice",
    "/warehouse/ice/data/20260131_101500_00001_abcde-5affc076.parquet, /warehouse/ice",
    "/warehouse/ice/metadata/v3.metadata.json, /warehouse/ice",
    "/warehouse/delta/_delta_log/00000000000000000001.json, /warehouse/delta",
    "/logs/web/2026/01/31/access.log, /logs/web",
    "/archive/2025/sales/part-0, /archive/2025/sales",
    "/user/alice/data/notes.txt, /user/alice/data",
    "/data/00002-2-fa77.parquet, /data",
    "/2026/file, /2026",
    "/a=b/c=d/file, /a=b",
    "/file, /"
  })
  void fileBelongsToItsTable(String file, String table) {
    assertThat(TablePaths.tableOfFile(file)).isEqualTo(table);
  }

  @Test
  void partitionsAreOrderedByTheValuesOfTheirNumbers() {
    assertThat(
            TablePaths.newestFirst(
                List.of("d=2026-1-9", "d=2026-1-10", "d=2025-12-31", "d=2026-02-01")))
        .containsExactly("d=2026-02-01", "d=2026-1-10", "d=2026-1-9", "d=2025-12-31");
    assertThat(List.of("day=1", "2026", "day=__HIVE_DEFAULT_PARTITION__", "region=eu", "data"))
        .map(TablePaths::isOrderedPartition)
        .containsExactly(true, true, false, false, false);
  }
}
