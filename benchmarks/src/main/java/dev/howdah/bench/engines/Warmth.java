package dev.howdah.bench.engines;

import dev.howdah.bench.engines.Engine.Input;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Waiting;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/**
 * Sees that inputs are cached before a warm run. Some hosts page out memory that they take to be
 * idle, however much is free, and a run without those copies would measure the host.
 */
record Warmth(EmbeddedCluster cluster, List<Input> inputs, double reclaimedBefore) {
  private static final Duration FILL_TIMEOUT = Duration.ofSeconds(30);

  /** Call before the inputs are first read. */
  static Warmth of(EmbeddedCluster cluster, List<Input> inputs) throws IOException {
    return new Warmth(cluster, inputs, reclaimedCopies(cluster));
  }

  static double reclaimedCopies(EmbeddedCluster cluster) throws IOException {
    return HowdahRun.counter(
        cluster, "howdah_coordinator_copies_removed_total{reason=\"reclaimed\"}");
  }

  static List<String> uncachedFiles(EmbeddedCluster cluster, List<Input> inputs)
      throws IOException {
    return EngineRun.cachedHosts(cluster.fileSystem(), inputs).entrySet().stream()
        .filter(file -> file.getValue().isEmpty())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** With plain reads. */
  void readUncached() throws IOException {
    read(uncachedFiles(cluster, inputs));
  }

  /** What is missing is read again only if the kernel has taken at least as many copies. */
  void await() throws IOException {
    Waiting.atMost(
        FILL_TIMEOUT,
        () ->
            cluster.rest().status().fillsUnderWay() == 0
                && lossesExplain(uncachedFiles(cluster, inputs)));
    List<String> lost = uncachedFiles(cluster, inputs);
    if (lossesExplain(lost)) {
      read(lost);
      Waiting.atMost(
          FILL_TIMEOUT, () -> Collections.disjoint(lost, uncachedFiles(cluster, inputs)));
    }
  }

  private boolean lossesExplain(List<String> uncached) throws IOException {
    return uncached.size() <= reclaimedCopies(cluster) - reclaimedBefore;
  }

  private void read(Collection<String> files) throws IOException {
    for (String file : files) {
      try (var in = cluster.fileSystem().open(new Path(file))) {
        in.transferTo(OutputStream.nullOutputStream());
      }
    }
  }
}
