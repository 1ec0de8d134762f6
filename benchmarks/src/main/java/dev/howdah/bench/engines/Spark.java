package dev.howdah.bench.engines;

import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.jobs.SampleLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Spark on YARN, with a job that runs SQL over Parquet and then an RDD over text. */
final class Spark implements Engine {
  private final SparkInstallation spark;
  private final int bookedMebibytes;
  private final Input table;
  private final Input text;

  Spark(SparkInstallation spark, int bookedMebibytes) {
    this.spark = spark;
    this.bookedMebibytes = bookedMebibytes;
    String figure = spark.release.figure();
    table = new Input(title() + " SQL", figure, "/" + figure + "/visits");
    text = new Input(title() + " RDD", figure + "Rdd", "/" + figure + "/logs");
  }

  @Override
  public String figure() {
    return spark.release.figure();
  }

  @Override
  public String title() {
    return "Spark " + spark.release.version();
  }

  @Override
  public List<Input> inputs() {
    return List.of(table, text);
  }

  @Override
  public void writeInputs(EmbeddedCluster cluster) throws IOException {
    spark.copyParquetTable(cluster.fileSystem(), table.folder());
    for (int file = 0; file < spark.scale.files(); file++) {
      SampleLog.write(
          cluster.fileSystem(),
          new org.apache.hadoop.fs.Path(text.folder(), "part-" + file),
          1,
          file);
    }
  }

  @Override
  public void run(Path clusterFolder, String output) throws IOException, InterruptedException {
    spark.submit(
        clusterFolder,
        bookedMebibytes,
        List.of("--deploy-mode", spark.release.deployMode(), "--name", figure() + " report"),
        List.of("SparkJob", table.folder(), text.folder(), output));
  }
}
