package dev.howdah.namenode.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.howdah.api.PolicyVersion;
import dev.howdah.base.runtime.Clock;
import dev.howdah.namenode.applications.Applications;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.document.PolicyWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files in {@code stored-by-0.2.0} were written by that release. Never change them. */
class StoredByLastReleaseTest {
  private static final String BLOCK_POOL = "BP-1-127.0.0.1-1";

  @TempDir Path directory;
  private Store store;

  @BeforeEach
  void copyTheFiles() throws Exception {
    try (Stream<Path> files =
        Files.list(Path.of(getClass().getResource("/stored-by-0.2.0").toURI()))) {
      for (Path file : files.toList()) {
        Files.copy(file, directory.resolve(file.getFileName()));
      }
    }
    store = new FileStore(directory);
  }

  @Test
  void policyAndItsHistoryOpenWhole() throws IOException {
    String text = textOf("policy");
    StoredPolicy stored = StoredPolicy.decode(text);
    PolicyHistory history = new PolicyHistory(store);

    assertThat(stored.version()).isEqualTo(2);
    assertThat(stored.changedBy()).isEqualTo("alice");
    assertThat(stored.changedAt()).isEqualTo(Instant.parse("2026-12-25T10:02:00Z"));
    assertKeepsAll(text.split("\n", 2)[1], PolicyWriter.toJson(stored.policy()));
    assertKeepsAll(
        textOf("history-1").split("\n", 2)[1],
        PolicyWriter.toJson(history.find(1, 2).orElseThrow()));
    assertThat(history.upTo(2))
        .hasSize(2)
        .endsWith(new PolicyVersion(1, "hdfs", "2026-12-25T10:01:00Z", List.of("mode")));
  }

  @Test
  void switchOffsComeIntoForceAndAreStored() throws IOException {
    PolicyManager manager = new PolicyManager(store, store, Clock.SYSTEM, policy -> {});
    assertThat(manager.unstored())
        .containsExactly(
            new SwitchOff("worker3", "bob", "2026-12-25T10:03:00Z", 2),
            new SwitchOff(null, "carol", "2026-12-25T10:04:00Z", 2));

    manager.refresh();

    Policy policy = StoredPolicy.decode(textOf("policy")).policy();
    assertThat(policy.mode()).isEqualTo(Mode.DISABLED);
    assertThat(policy.disabledNodes()).containsExactly("worker7", "worker3");
  }

  @Test
  void learnedAffinitiesOpenWhole() throws IOException {
    new SummaryStore(store, "BP-again").save(new SummaryStore(store, BLOCK_POOL).load());

    assertKeepsAll(textOf("applications-" + BLOCK_POOL), textOf("applications-BP-again"));
  }

  @Test
  void learnedValuesHaveNoIntervalAndAreNotUsed() throws IOException {
    Applications applications = new Applications(1, Set.of());
    applications.restore(new SummaryStore(store, BLOCK_POOL).load());

    assertThat(applications.facts(new Viewer("alice", false)))
        .singleElement()
        .extracting("name", "source", "learned", "notLearnedBecause", "timedHits", "runs")
        .containsExactly("report-#", "default", null, "too-few-samples", 40L, 12L);
    new SummaryStore(store, "BP-again").save(applications.summaries());
    assertKeepsAll(textOf("applications-" + BLOCK_POOL), textOf("applications-BP-again"));
  }

  private String textOf(String name) throws IOException {
    return store.read(name).orElseThrow().text();
  }

  private static void assertKeepsAll(String stored, String rewritten) {
    assertKeepsAll(JsonParser.parseString(stored), JsonParser.parseString(rewritten), "");
  }

  /** This release may add fields. */
  private static void assertKeepsAll(JsonElement stored, JsonElement rewritten, String path) {
    assertThat(rewritten).as(path).isNotNull();
    if (stored.isJsonObject()) {
      stored
          .getAsJsonObject()
          .asMap()
          .forEach(
              (name, value) ->
                  assertKeepsAll(value, rewritten.getAsJsonObject().get(name), path + "/" + name));
    } else {
      assertThat(rewritten).as(path).isEqualTo(stored);
    }
  }
}
