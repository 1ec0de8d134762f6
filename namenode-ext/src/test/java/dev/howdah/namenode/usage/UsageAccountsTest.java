package dev.howdah.namenode.usage;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.howdah.api.UsageReport;
import dev.howdah.api.UsageReport.By;
import dev.howdah.api.UsageReport.Row;
import dev.howdah.policy.Application;
import dev.howdah.proto.Access;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsageAccountsTest {
  private static final Application ALICE = new Application("job", "alice", "root.etl", "SPARK");
  private static final Duration WEEK = Duration.ofDays(7);

  private final Map<Long, String> paths = new HashMap<>();
  private final Set<String> deleted = new HashSet<>();
  private PendingUsage pending = new PendingUsage();
  private long nowMillis = 123_456;
  private final UsageAccounts accounts =
      new UsageAccounts(
          this::take,
          ids -> Maps.filterKeys(paths, Set.copyOf(ids)::contains),
          asked -> asked.stream().filter(deleted::contains).collect(Collectors.toSet()),
          () -> nowMillis,
          1 << 30);

  @Test
  void partitionsRollUpToTheirTableAndReadersToTheirQueueAndUser() throws IOException {
    pending.add(
        read(1, "/w/sales/day=1/a", 300).setTier(Tier.TIER_DRAM).setDurationMicros(1000).build(),
        ALICE,
        2);
    pending.add(
        read(2, "/w/sales/day=2/b", 100).setAheadBytes(40).setDurationMicros(2000).build(),
        ALICE,
        0);
    pending.add(
        read(2, "/w/sales/day=2/b", 999).setShortCircuit(true).build(),
        Application.ofUser("bob"),
        0);
    pending.add(Access.newBuilder().setBlockId(3).setReadBytes(7).build(), null, 0);
    accounts.catchUp();

    assertThat(report(By.TABLE, WEEK).rows())
        .containsExactly(new Row("/w/sales", 300, 100, 40, 2, 0, 1, 300_000L, 50_000L));
    assertThat(report(By.QUEUE, WEEK).rows())
        .containsExactly(new Row("root.etl", 300, 100, 40, 2, 0, 0, 300_000L, 50_000L));
    assertThat(report(By.USER, WEEK).rows())
        .map(Row::name)
        .containsExactlyInAnyOrder("alice", "bob");
    assertThat(report(By.FILE, WEEK).rows()).map(Row::name).containsExactly("/w/sales/day=1/a");
    assertThat(List.of(By.TABLE, By.QUEUE, By.USER))
        .allSatisfy(by -> assertThat(report(by, WEEK).all().missBytes()).isEqualTo(107));
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void periodHasExactlyTheReadsOfTheTimeThatItSaysItCovers(long seed) throws IOException {
    Random random = new Random(seed);
    NavigableMap<Long, Long> bytesByTime = new TreeMap<>();
    for (int step = 0; step < 600; step++) {
      nowMillis += 1000L * (1 + random.nextInt(random.nextInt(10) == 0 ? 40_000 : 600));
      if (random.nextBoolean()) {
        long bytes = 1L + random.nextInt(1000);
        bytesByTime.put(nowMillis, bytes);
        pending.add(read(1, "/w/t/f", bytes).build(), ALICE, 0);
        accounts.catchUp();
      }
      Duration period =
          Duration.ofSeconds((long) (WEEK.toSeconds() * Math.pow(random.nextDouble(), 4)));
      UsageReport report = report(By.TABLE, period);

      assertThat(report.seconds())
          .isBetween(
              Math.min(period.toSeconds(), (nowMillis - 123_456) / 1000),
              period.toSeconds()
                  + (period.toHours() < 1 ? 300 : period.toDays() < 1 ? 3600 : 86_400));
      assertThat(report.rows().stream().mapToLong(Row::missBytes).sum())
          .isEqualTo(
              bytesByTime.tailMap(nowMillis - 1000 * report.seconds()).values().stream()
                  .mapToLong(Long::longValue)
                  .sum());
    }
  }

  @Test
  void tenThousandTablesFitAndAFloodKeepsTheBusiestAndTheSum() throws IOException {
    for (int table = 0; table < 10_000; table++) {
      pending.add(read(table, "/warehouse/sales.db/table" + table + "/f", 1000).build(), ALICE, 0);
    }
    accounts.catchUp();
    assertThat(report(By.TABLE, WEEK).rows()).hasSize(10_000);
    assertThat(report(By.TABLE, WEEK).incomplete()).isFalse();

    for (int table = 0; table < 2 * PendingUsage.MAX_BLOCKS; table++) {
      pending.add(read(table + 10_000, "/tmp/query" + table + "/f", 1).build(), ALICE, 0);
    }
    accounts.catchUp();
    UsageReport flooded = report(By.TABLE, WEEK);
    assertThat(flooded.incomplete()).isTrue();
    assertThat(flooded.rows())
        .hasSizeLessThan(55_000)
        .filteredOn(row -> row.missBytes() == 1000)
        .hasSize(10_000);
    assertThat(flooded.all().missBytes()).isEqualTo(10_000_000 + 2 * PendingUsage.MAX_BLOCKS);
  }

  @Test
  void deletedFilesAndTablesAreForgottenUnasked() throws IOException {
    pending.add(read(1, "/scratch/f", 5).setTier(Tier.TIER_DRAM).build(), ALICE, 1);
    pending.add(read(2, "/live/f", 1).setTier(Tier.TIER_DRAM).build(), ALICE, 1);
    accounts.tick();
    deleted.addAll(List.of("/scratch", "/scratch/f"));
    nowMillis += Duration.ofMinutes(10).toMillis();
    accounts.tick();

    assertThat(report(By.FILE, WEEK).rows()).map(Row::name).containsExactly("/live/f");
    assertThat(report(By.TABLE, WEEK).rows()).map(Row::name).containsExactly("/live");
    assertThat(report(By.TABLE, WEEK).all().hitBytes()).isEqualTo(6);
  }

  @Test
  void nameNodeThatBecomesActiveAgainClaimsOnlyTheTimeSince() throws IOException {
    pending.add(read(1, "/w/t/f", 5).build(), ALICE, 0);
    pending.setEpoch(OptionalLong.of(1));
    accounts.catchUp();
    nowMillis += Duration.ofHours(3).toMillis();
    accounts.catchUp();
    nowMillis += 10_000;
    pending.add(read(1, "/w/t/f", 7).build(), ALICE, 0);
    pending.setEpoch(OptionalLong.of(2));
    accounts.catchUp();

    assertThat(report(By.TABLE, WEEK).seconds()).isEqualTo(10);
    assertThat(report(By.TABLE, WEEK).rows()).map(Row::missBytes).containsExactly(7L);
  }

  private Access.Builder read(long blockId, String path, long bytes) {
    paths.put(blockId, path);
    return Access.newBuilder().setBlockId(blockId).setReadBytes(bytes);
  }

  private UsageReport report(By by, Duration period) {
    return accounts.report(by, period, name -> true);
  }

  private PendingUsage take() {
    PendingUsage taken = pending;
    pending = new PendingUsage();
    return taken;
  }
}
