package dev.howdah.bench.engines;

import dev.howdah.sandbox.SiteFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import org.apache.hadoop.fs.FileSystem;

/** One release of Spark, with the benchmark's jobs and a made-up Parquet table on local disk. */
final class SparkInstallation {
  /** The driver's caller context differs with the deploy mode, so each release takes another. */
  record Release(String version, String scala, String deployMode, String figure) {
    static final Release THREE = new Release("3.5.9", "2.12", "client", "spark");
    static final Release FOUR = new Release("4.3.0", "2.13", "cluster", "spark4");
  }

  /** What each executor books of its worker's 32 GiB, beside its heap. */
  static final int HALF_A_WORKER_MEBIBYTES = 16_000;

  static final int NINE_TENTHS_OF_A_WORKER_MEBIBYTES = 29_000;

  /** What Spark's own scripts open to a driver. */
  private static final List<String> OPENED_PACKAGES =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.net",
          "java.nio",
          "java.util",
          "sun.nio.ch",
          "sun.util.calendar");

  final Release release;
  final Scale scale;
  private final Installation installation;

  SparkInstallation(Release release, boolean withTableFormats, Scale scale, Path home)
      throws IOException, InterruptedException {
    this.release = release;
    this.scale = scale;
    installation =
        Installation.fetch(
            home,
            withTableFormats ? "spark,tables" : "spark",
            release.version(),
            "-Dscala=" + release.scala(),
            "-Diceberg.version=" + SparkTable.ICEBERG_VERSION,
            "-Ddelta.version=" + SparkTable.DELTA_VERSION);
    installation.compile("SparkJob", "SparkSql", "ParquetTable");
    try (var jar = new JarOutputStream(Files.newOutputStream(jobJar()))) {
      for (String name : List.of("SparkJob.class", "SparkSql.class")) {
        jar.putNextEntry(new ZipEntry(name));
        Files.copy(home.resolve(name), jar);
      }
    }
    installation.java(
        "Writing Parquet",
        List.of(home),
        List.of(
            "ParquetTable",
            "table",
            String.valueOf(scale.files()),
            String.valueOf(scale.blockBytes())),
        Map.of());
  }

  Path parquetTable() {
    return installation.home().resolve("table");
  }

  void copyParquetTable(FileSystem files, String folder) throws IOException {
    for (int file = 0; file < scale.files(); file++) {
      String name = "part-" + file + ".parquet";
      try (var out = files.create(new org.apache.hadoop.fs.Path(folder, name))) {
        Files.copy(parquetTable().resolve(name), out);
      }
    }
  }

  /**
   * Runs a job to its end.
   *
   * @param options of {@code spark-submit}
   * @param job its class, and then its arguments
   */
  void submit(Path clusterFolder, int bookedMebibytes, List<String> options, List<String> job)
      throws IOException, InterruptedException {
    Path home = installation.home();
    Path site = SiteFiles.folderIn(clusterFolder);
    String jvmOptions = Installation.jvmOptions(clusterFolder);
    String logging =
        "-Dlog4j2.configurationFile=" + installation.write("spark-log4j2.properties", Map.of());
    installation.write(
        "spark-defaults.conf",
        Map.of(
            "home",
            home,
            "bookedMebibytes",
            bookedMebibytes,
            "workers",
            scale.workers(),
            "blockBytes",
            scale.blockBytes(),
            "localityWait",
            scale.sparkLocalityWait(),
            "jvmOptions",
            jvmOptions,
            "logging",
            logging));
    List<String> arguments = new ArrayList<>(List.of(jvmOptions.split(" ", -1)));
    OPENED_PACKAGES.forEach(
        name -> arguments.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    arguments.addAll(List.of(logging, "org.apache.spark.deploy.SparkSubmit"));
    arguments.addAll(options);
    arguments.addAll(List.of("--class", job.get(0), jobJar().toString()));
    arguments.addAll(job.subList(1, job.size()));
    installation.java(
        "Spark " + release.version(),
        List.of(site),
        arguments,
        Map.of(
            "HADOOP_CONF_DIR", site.toString(),
            "SPARK_HOME", home.toString(),
            "SPARK_CONF_DIR", home.toString(),
            "SPARK_LOCAL_IP", "127.0.0.1"));
  }

  private Path jobJar() {
    return installation.home().resolve("job.jar");
  }
}
