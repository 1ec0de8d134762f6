package dev.howdah.bench.engines;

import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** An engine as its makers ship it, and one job for it. */
interface Engine {
  /**
   * A folder of HDFS that the job scans once.
   *
   * @param figure what the names of its figures start with
   */
  record Input(String title, String figure, String folder) {}

  /** What the names of the whole job's figures start with. */
  String figure();

  String title();

  List<Input> inputs();

  /** Whether its containers' logs name the files that they read. */
  default boolean logsItsReads() {
    return true;
  }

  /** Writes the same rows on every cluster. */
  void writeInputs(EmbeddedCluster cluster) throws IOException, InterruptedException;

  /** Runs the job as one YARN application, which leaves lines of text under the output folder. */
  void run(Path clusterFolder, String output) throws IOException, InterruptedException;
}
