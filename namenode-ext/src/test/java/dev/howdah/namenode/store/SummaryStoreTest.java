package dev.howdah.namenode.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.namenode.applications.Summary;
import dev.howdah.policy.learning.ReadTimer;
import dev.howdah.policy.learning.ReadTimes;
import dev.howdah.policy.learning.RunTimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SummaryStoreTest {
  @TempDir Path directory;

  @Test
  void oldestApplicationsLoseTheirSamplesBeforeAnyIsLeftOut() throws IOException {
    List<Summary> all = IntStream.range(0, 1000).mapToObj(each -> full("job " + each)).toList();
    assertThat(store().save(all)).isLessThanOrEqualTo(768 << 10);

    List<Summary> loaded = store().load();
    assertThat(loaded).hasSize(1000);
    assertThat(loaded.get(0)).isEqualTo(all.get(0).withoutSamples());
    assertThat(loaded.subList(500, 1000)).isEqualTo(all.subList(500, 1000));
  }

  @Test
  void latestApplicationsKeepTheirSamplesWhenOthersAreLeftOut() throws IOException {
    List<Summary> all =
        IntStream.range(0, 1000).mapToObj(each -> full("语".repeat(250) + each)).toList();
    store().save(all);

    assertThat(Files.size(file())).isLessThanOrEqualTo(768 << 10);
    assertThat(store().load()).hasSizeLessThan(1000).endsWith(all.get(999));
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "[1,2]", "[1,2,3,4]", "[1,200,3]", "[1,0,\"x\"]", "[1e99,0,1]"})
  void damagedSampleGivesNothing(String sample) throws IOException {
    store().save(List.of(full("job")));
    Files.writeString(
        file(), Files.readString(file()).replace("\"latest\":[", "\"latest\":[" + sample + ","));

    assertThat(store().load()).isEmpty();
  }

  private SummaryStore store() {
    return new SummaryStore(new FileStore(directory), "pool");
  }

  private Path file() {
    return directory.resolve("howdah-applications-pool.json");
  }

  /** With as many samples as are ever kept. */
  private static Summary full(String name) {
    ReadTimer reads = new ReadTimer(ReadTimes.NONE);
    RunTimes runs = RunTimes.NONE;
    for (int run = 0; run < 13; run++) {
      for (int read = 0; read < 10; read++) {
        reads.add(read % 2 == 0, 128 << 20, 4_000_000 + 1000 * read, run, 60_000L * run);
      }
      runs = runs.with(0, 1 << 30, 100_000).with(1 << 30, 0, 60_000);
    }
    return new Summary(name, 26, reads.times(), runs, "alice", null, null);
  }
}
