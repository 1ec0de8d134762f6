package dev.howdah.bench.engines;

import dev.howdah.bench.engines.Engine.Input;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import org.apache.hadoop.fs.Path;

/**
 * A run, with what Howdah says of it.
 *
 * @param narrowedBlocks in all its listings
 */
record HowdahRun(EngineRun run, Credit credit, long inputBytes, double narrowedBlocks) {
  private static final String NARROWED = "howdah_lens_listed_blocks_total{outcome=\"narrowed\"}";

  static HowdahRun on(EmbeddedCluster cluster, Engine engine)
      throws IOException, InterruptedException {
    long inputBytes = 0;
    for (Input input : engine.inputs()) {
      inputBytes += cluster.fileSystem().getContentSummary(new Path(input.folder())).getLength();
    }
    double narrowedBefore = counter(cluster, NARROWED);
    EngineRun run = EngineRun.on(cluster, engine);
    Credit credit = Credit.of(run.application(), inputBytes, cluster.rest());
    return new HowdahRun(run, credit, inputBytes, counter(cluster, NARROWED) - narrowedBefore);
  }

  /** By its name for Prometheus, with its labels. */
  static double counter(EmbeddedCluster cluster, String name) throws IOException {
    return cluster
        .rest()
        .send("GET", "metrics", "")
        .body()
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(name.length())))
        .sum();
  }
}
