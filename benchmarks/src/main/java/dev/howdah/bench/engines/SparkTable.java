package dev.howdah.bench.engines;

import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.SiteFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Spark SQL over a table format, whose files are found with no listing.
 *
 * @param name the table's in SQL
 * @param creation what follows its name when it is created
 * @param settings Spark's, in which {@code %s} stands for the cluster's URI
 */
record SparkTable(
    SparkInstallation spark, Input input, String name, String creation, List<String> settings)
    implements Engine {
  static final String ICEBERG_VERSION = "1.10.0";
  static final String DELTA_VERSION = "3.3.2";

  static SparkTable iceberg(SparkInstallation spark) {
    return new SparkTable(
        spark,
        new Input("Spark on Iceberg " + ICEBERG_VERSION, "iceberg", "/iceberg/visits/data"),
        "lake.visits",
        // One block for each task, as with the defaults at full size.
        "USING iceberg TBLPROPERTIES ('read.split.target-size' = '%1$d', 'read.split.open-file-cost' = '%1$d')"
            .formatted(spark.scale.blockBytes()),
        List.of(
            "spark.sql.catalog.lake=org.apache.iceberg.spark.SparkCatalog",
            "spark.sql.catalog.lake.type=hadoop",
            "spark.sql.catalog.lake.warehouse=%s/iceberg"));
  }

  static SparkTable delta(SparkInstallation spark) {
    return new SparkTable(
        spark,
        new Input("Spark on Delta " + DELTA_VERSION, "delta", "/delta/visits"),
        "delta.`/delta/visits`",
        "USING delta",
        List.of(
            "spark.sql.extensions=io.delta.sql.DeltaSparkSessionExtension",
            "spark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "spark.databricks.delta.snapshotPartitions=1"));
  }

  @Override
  public String figure() {
    return input.figure();
  }

  @Override
  public String title() {
    return input.title();
  }

  @Override
  public List<Input> inputs() {
    return List.of(input);
  }

  @Override
  public void writeInputs(EmbeddedCluster cluster) throws IOException, InterruptedException {
    execute(
        cluster.folder(),
        "local[1]",
        "CREATE TABLE %s %s AS SELECT * FROM parquet.`%s`"
            .formatted(name, creation, spark.parquetTable().toUri()));
  }

  @Override
  public void run(Path clusterFolder, String output) throws IOException, InterruptedException {
    execute(
        clusterFolder,
        "yarn",
        "INSERT OVERWRITE DIRECTORY '%s' USING csv SELECT id, crc32(request) FROM %s WHERE crc32(request) %% 10 = 0"
            .formatted(output, name));
  }

  private void execute(Path clusterFolder, String master, String statement)
      throws IOException, InterruptedException {
    String cluster = SiteFiles.load(clusterFolder).get("fs.defaultFS");
    List<String> options = new ArrayList<>(List.of("--master", master, "--name", figure()));
    settings.forEach(setting -> options.addAll(List.of("--conf", setting.replace("%s", cluster))));
    spark.submit(
        clusterFolder,
        SparkInstallation.HALF_A_WORKER_MEBIBYTES,
        options,
        List.of("SparkSql", statement));
  }
}
