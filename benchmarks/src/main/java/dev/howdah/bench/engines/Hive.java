package dev.howdah.bench.engines;

import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Hive on Tez, with one query over Parquet in a new session. */
final class Hive implements Engine {
  private static final String VERSION = "4.0.1";

  private final Input table = new Input(title(), figure(), "/hive/visits");
  private final SparkInstallation tableMaker;
  private final Installation installation;

  Hive(SparkInstallation tableMaker, Path home) throws IOException, InterruptedException {
    this.tableMaker = tableMaker;
    installation = Installation.fetch(home, "tez,hive", Tez.VERSION, "-Dhive.version=" + VERSION);
    installation.putFirst("protobuf-java-*.jar");
    installation.compile("HiveSql");
    installation.write("hive-site.xml", Map.of("home", home));
    Files.createDirectory(home.resolve("shipped"));
  }

  @Override
  public String figure() {
    return "hive";
  }

  @Override
  public String title() {
    return "Hive " + VERSION + " on Tez";
  }

  @Override
  public List<Input> inputs() {
    return List.of(table);
  }

  @Override
  public boolean logsItsReads() {
    return false;
  }

  @Override
  public void writeInputs(EmbeddedCluster cluster) throws IOException {
    tableMaker.copyParquetTable(cluster.fileSystem(), table.folder());
  }

  @Override
  public void run(Path clusterFolder, String output) throws IOException, InterruptedException {
    Tez.runClient(
        installation,
        tableMaker.scale,
        clusterFolder,
        List.of(
            "HiveSql",
            "CREATE TEMPORARY EXTERNAL TABLE visits (id bigint, request string) STORED AS PARQUET LOCATION '%s'"
                .formatted(table.folder()),
            "INSERT OVERWRITE DIRECTORY '%s' SELECT id, crc32(request) FROM visits WHERE crc32(request) %% 10 = 0"
                .formatted(output)));
  }
}
