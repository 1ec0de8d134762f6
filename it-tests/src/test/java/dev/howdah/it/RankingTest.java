package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One worker with room for one of two inputs. */
class RankingTest {
  private static final int BLOCKS = 4;
  private static final NumberedFile LOGS = new NumberedFile("/data/logs", 1, BLOCKS);
  private static final NumberedFile BOOKS = new NumberedFile("/data/books", 1, BLOCKS);
  private static final String POLICY =
      """
      mode: active
      ranking: window
      affinity:
        rules:
          - { name: "grep*", affinity: 0.638 }
          - { name: aggregation, affinity: 0.321 }
          - { name: word count, affinity: 0.087 }
      """;

  @AutoClose private static EmbeddedCluster cluster;
  private static FileSystem files;
  private static Readers readers;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster =
        EmbeddedCluster.start(
            folder,
            Clusters.STEADY
                .withWorkers(1)
                .withYarn(false)
                .withDramBytes(NumberedFile.roomFor(BLOCKS)));
    files = cluster.fileSystem();
    readers = new Readers(cluster);
    LOGS.writeTo(files);
    BOOKS.writeTo(files);
  }

  @BeforeEach
  void emptyTheCache() throws IOException {
    cluster.rest().putPolicy("mode: disabled");
    cluster.awaitPlugins();
    await().atMost(Readers.TIMEOUT).until(() -> cluster.rest().status().usedBytes() == 0);
    usePolicy(POLICY);
  }

  @AfterEach
  void capacityHolds() throws IOException {
    assertThat(cluster.rest().status().usedBytes())
        .isLessThanOrEqualTo(NumberedFile.roomFor(BLOCKS));
  }

  @Test
  void grepsInputStaysWhenWordCountRunsLast() throws IOException {
    readers.run("grep-search", LOGS);
    readers.run("word count", BOOKS);
    assertOnlyCached(LOGS, BOOKS);
  }

  @Test
  void grepsInputStaysWhenItRunsLast() throws IOException {
    readers.run("word count", BOOKS);
    assertOnlyCached(BOOKS, LOGS);
    readers.run("grep-search", LOGS);
    assertOnlyCached(LOGS, BOOKS);
  }

  @ParameterizedTest(name = "grep first: {0}")
  @ValueSource(booleans = {true, false})
  void defaultRankingAlsoPrefersGrepsInput(boolean grepFirst) throws IOException {
    usePolicy(POLICY.replace("ranking: window", ""));
    for (int run = grepFirst ? 0 : 1, end = run + 4; run < end; run++) {
      readers.run(run % 2 == 0 ? "grep-search" : "word count", run % 2 == 0 ? LOGS : BOOKS);
    }
    assertOnlyCached(LOGS, BOOKS);
  }

  @Test
  void frequentJobKeepsItsBlocksAgainstARareOneOfHigherAffinity() throws IOException {
    for (int run = 0; run < 3; run++) {
      readers.run("aggregation", BOOKS);
    }
    readers.run("grep-search", LOGS);
    assertOnlyCached(BOOKS, LOGS);
  }

  @Test
  void accessesExpireWithTheWindow() throws IOException {
    usePolicy(POLICY.replace("0.087", "0.0001") + "window: 2s");
    readers.run("grep-search", LOGS);
    // However often it reads, it cannot add up to Grep's one access until that has expired.
    try (FileSystem wordCount = readers.start("word count", "root.default")) {
      await().atMost(Readers.TIMEOUT).until(() -> readers.read(wordCount, BOOKS) == BOOKS.bytes());
    }
    assertOnlyCached(BOOKS, LOGS);
  }

  @Test
  void observingCachesAndShowsNothing() throws IOException {
    readers.run("word count", BOOKS);
    usePolicy(POLICY.replace("active", "observe"));
    assertThat(BOOKS.cachedHosts(files)).isEmpty();
    readers.run("grep-search", LOGS);
    usePolicy(POLICY);
    assertOnlyCached(BOOKS, LOGS);
  }

  private static void usePolicy(String policy) throws IOException {
    cluster.rest().putPolicy(policy);
    readers.awaitReports();
  }

  private static void assertOnlyCached(NumberedFile kept, NumberedFile refused) throws IOException {
    assertThat(kept.cachedHosts(files)).hasSize(BLOCKS);
    assertThat(refused.cachedHosts(files)).isEmpty();
  }
}
