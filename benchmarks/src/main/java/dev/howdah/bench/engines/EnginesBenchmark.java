package dev.howdah.bench.engines;

import dev.howdah.api.CacheStatus;
import dev.howdah.api.SizingForecast;
import dev.howdah.bench.Benchmark;
import dev.howdah.bench.Report;
import dev.howdah.bench.Session;
import dev.howdah.bench.engines.Engine.Input;
import dev.howdah.bench.engines.SparkInstallation.Release;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Json;
import dev.howdah.sandbox.Waiting;
import dev.howdah.sandbox.WorkerSocketFactory;
import dev.howdah.sandbox.model.Hardware;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.io.nativeio.NativeIO.POSIX;
import org.apache.hadoop.util.VersionInfo;

/**
 * Real Spark, Tez and Hive jobs on YARN: once on stock Hadoop with their input pinned by
 * directives, and then cold and warm under Howdah's default policy. It fails if any result differs
 * from stock's. The quick form fills the cache with plain reads, in place of the cold run.
 */
public final class EnginesBenchmark implements Benchmark {
  public static final List<String> JVM_OPTIONS =
      List.of(
          "-Xmx1g",
          "-XX:+UseSerialGC",
          "-XX:TieredStopAtLevel=1",
          "-XX:ReservedCodeCacheSize=128m",
          // YARN's web servers would write warnings among the lines of progress.
          "-Djava.util.logging.config.file=/dev/null",
          "-Djava.library.path=" + ShortCircuit.LIBRARY_FOLDER);

  private record Stock(Map<Engine, EngineRun> runs, WebHdfsRun webHdfs) {}

  /** A regular expression for the engines to run, by the start of their figures' names. */
  private static final String TRIALS_VARIABLE = "HOWDAH_TRIALS";

  private static final String POOL = "engines";

  /** A block takes as long as a real one, and new data is not in the page cache. */
  private static final Hardware DISKS = Hardware.forJobs(256 << 20);

  private final boolean shortCircuit;

  private EnginesBenchmark(boolean shortCircuit) {
    this.shortCircuit = shortCircuit;
  }

  public static Benchmark overSockets() {
    return new EnginesBenchmark(false);
  }

  public static Benchmark shortCircuited() {
    return new EnginesBenchmark(true);
  }

  @Override
  public void run(Session session, Report report) throws IOException, InterruptedException {
    session.say("Fetching the engines with Maven, which takes minutes the first time");
    boolean full = !session.quick() && !shortCircuit;
    Scale scale = session.quick() ? Scale.QUICK : Scale.FULL;
    if (shortCircuit) {
      ShortCircuit.install(session.newFolder());
      scale = Scale.SHORT_CIRCUIT;
    }
    SparkInstallation spark =
        new SparkInstallation(Release.THREE, full, scale, session.newFolder());
    List<Engine> engines = enginesOf(session, spark, full);
    ClusterOptions options = optionsFor(scale);
    Stock stock = runOnStock(session, options, engines, scale);

    Results results = new Results(report, shortCircuit);
    if (!shortCircuit) {
      options = options.withSiteKey("howdah.volumes.seek", "always");
    }
    if (session.quick() && !shortCircuit) {
      // A test counts on this form's copies, and a host may page out resident ones.
      options = options.withSiteKey("howdah.tier.dram.kind", "copied");
    }
    if (full) {
      // All inputs fit the model's page cache, so it need not see which pages are kept.
      options = DISKS.applyTo(options).withSiteKey("howdah.tier.dram.kind", "auto");
      report.note("Howdah's cluster has disks that are " + DISKS.toText() + ".");
    }
    try (EmbeddedCluster cluster = session.startCluster(options)) {
      for (Engine engine : engines) {
        engine.writeInputs(cluster);
        Warmth warmth = Warmth.of(cluster, engine.inputs());
        HowdahRun cold = null;
        if (session.quick()) {
          warmth.readUncached();
        } else {
          session.say("Running " + engine.title() + " cold");
          cold = HowdahRun.on(cluster, engine);
        }
        warmth.await();
        session.say("Running " + engine.title() + " warm");
        EngineRun expected = Objects.requireNonNull(stock.runs().get(engine));
        results.add(engine, expected, cold, HowdahRun.on(cluster, engine));
        if (full && engine.figure().equals(Release.THREE.figure())) {
          warmth.await();
          session.say("Running " + engine.title() + " on a busy cluster");
          Engine greedy = new Spark(spark, SparkInstallation.NINE_TENTHS_OF_A_WORKER_MEBIBYTES);
          results.addBusy(expected, HowdahRun.on(cluster, greedy));
        }
      }
      List<Input> all = new ArrayList<>();
      // With short-circuit reads, the bytes that a DataNode reads for WebHDFS are unseen.
      if (!shortCircuit) {
        session.say("Reading through WebHDFS");
        runWebHdfs(cluster, scale, stock.webHdfs(), results);
        all.addAll(WebHdfsRun.INPUTS);
      }
      results.addSizing(
          Json.read(cluster.rest().send("GET", "v1/sizing", "").body(), SizingForecast.class),
          cluster.rest().status());
      engines.forEach(engine -> all.addAll(engine.inputs()));
      results.addCopies(
          EngineRun.cachedHosts(cluster.fileSystem(), all), Warmth.reclaimedCopies(cluster));
    }
    report.note(
        String.format(
            Locale.ROOT,
            "Hadoop %s on %d workers, with %d replicas. Each input is %d files of one %d KiB block."
                + " spark.locality.wait is %s.",
            VersionInfo.getVersion(),
            scale.workers(),
            Math.min(3, scale.workers()),
            scale.files(),
            scale.blockBytes() >> 10,
            scale.sparkLocalityWait()));
    if (session.quick()) {
      report.note("Plain reads filled the cache. With no cold run, no affinity can be learned.");
    }
  }

  private static List<Engine> enginesOf(Session session, SparkInstallation spark, boolean full)
      throws IOException, InterruptedException {
    String wanted = Objects.requireNonNullElse(System.getenv(TRIALS_VARIABLE), ".*");
    List<Engine> engines = new ArrayList<>();
    if ("spark".matches(wanted)) {
      engines.add(new Spark(spark, SparkInstallation.HALF_A_WORKER_MEBIBYTES));
    }
    if ("tez".matches(wanted)) {
      engines.add(new Tez(spark.scale, session.newFolder()));
    }
    // Never with short-circuit reads: Spark 4 brings a client on which that libhadoop crashes.
    if (full && "spark4".matches(wanted)) {
      engines.add(
          new Spark(
              new SparkInstallation(Release.FOUR, false, spark.scale, session.newFolder()),
              SparkInstallation.HALF_A_WORKER_MEBIBYTES));
    }
    Stream.of(SparkTable.iceberg(spark), SparkTable.delta(spark))
        .filter(table -> full && table.figure().matches(wanted))
        .forEach(engines::add);
    if (full && "hive".matches(wanted)) {
      engines.add(new Hive(spark, session.newFolder()));
    }
    return engines;
  }

  private ClusterOptions optionsFor(Scale scale) {
    ClusterOptions options =
        ClusterOptions.DEFAULT
            .withWorkers(scale.workers())
            .withSiteKey("dfs.blocksize", String.valueOf(scale.blockBytes()))
            // Only booked. Beside one executor and a master a worker has room, so it is not "full".
            .withSiteKey("yarn.nodemanager.resource.memory-mb", "32768")
            .withSiteKey("yarn.scheduler.maximum-allocation-mb", "32768")
            // Logs stay with their workers. A pending deletion would hold up each one's stop.
            .withSiteKey("yarn.log-aggregation-enable", "false")
            .withSiteKey("yarn.nodemanager.log.retain-seconds", "0")
            .withSiteKey("yarn.nodemanager.delete.debug-delay-sec", "-1");
    // A client takes every loopback address for its own host's, and would read any replica's files.
    return shortCircuit ? ShortCircuit.turnedOnIn(options) : WorkerSocketFactory.applyTo(options);
  }

  private static void runWebHdfs(
      EmbeddedCluster cluster, Scale scale, WebHdfsRun stock, Results results) throws IOException {
    WebHdfsRun.writeInputs(cluster.fileSystem(), scale);
    Warmth warmth = Warmth.of(cluster, WebHdfsRun.INPUTS);
    long readBefore = cluster.rest().status().readBytes();
    WebHdfsRun cold = WebHdfsRun.on(cluster, scale);
    statusAfter(cluster, readBefore + cold.bytes());
    warmth.await();
    CacheStatus before = cluster.rest().status();
    WebHdfsRun warm = WebHdfsRun.on(cluster, scale);
    CacheStatus after = statusAfter(cluster, before.readBytes() + warm.bytes());
    results.addWebHdfs(
        stock,
        cold,
        warm,
        (double) (after.hitBytes() - before.hitBytes())
            / (double) (after.readBytes() - before.readBytes()));
  }

  private static CacheStatus statusAfter(EmbeddedCluster cluster, long readBytes)
      throws IOException {
    Waiting.until("the reads are reported", () -> cluster.rest().status().readBytes() >= readBytes);
    return cluster.rest().status();
  }

  private static Stock runOnStock(
      Session session, ClusterOptions options, List<Engine> engines, Scale scale)
      throws IOException, InterruptedException {
    Map<Engine, EngineRun> runs = new HashMap<>();
    POSIX.CacheManipulator real = POSIX.getCacheManipulator();
    POSIX.setCacheManipulator(new POSIX.NoMlockCacheManipulator());
    try (EmbeddedCluster cluster =
        session.startCluster(
            options
                .withHowdah(false)
                .withSiteKey("dfs.datanode.max.locked.memory", "256m")
                .withSiteKey("dfs.cachereport.intervalMsec", "500"))) {
      DistributedFileSystem files = cluster.fileSystem();
      files.addCachePool(new CachePoolInfo(POOL));
      for (Engine engine : engines) {
        engine.writeInputs(cluster);
        for (Input input : engine.inputs()) {
          files.addCacheDirective(
              new CacheDirectiveInfo.Builder()
                  .setPath(new Path(input.folder()))
                  .setPool(POOL)
                  .build());
        }
        Waiting.until(
            "the directives are loaded",
            () -> Warmth.uncachedFiles(cluster, engine.inputs()).isEmpty());
        session.say("Running " + engine.title() + " on stock Hadoop");
        runs.put(engine, EngineRun.on(cluster, engine));
      }
      WebHdfsRun.writeInputs(files, scale);
      return new Stock(runs, WebHdfsRun.on(cluster, scale));
    } finally {
      POSIX.setCacheManipulator(real);
    }
  }
}
