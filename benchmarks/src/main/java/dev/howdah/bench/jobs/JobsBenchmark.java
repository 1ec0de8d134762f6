package dev.howdah.bench.jobs;

import dev.howdah.bench.Benchmark;
import dev.howdah.bench.Report;
import dev.howdah.bench.Samples;
import dev.howdah.bench.Session;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import dev.howdah.bench.Turns;
import dev.howdah.bench.hadoop.SeededPlacement;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.jobs.ExampleJob;
import dev.howdah.sandbox.jobs.SampleLog;
import dev.howdah.sandbox.model.Hardware;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Real Grep and WordCount jobs that start together on modelled disks, and compete for tiers that
 * hold one of their two inputs. Stock Hadoop has the same memory, all of it as page cache.
 */
public final class JobsBenchmark implements Benchmark {
  private static final int WORKERS = 2;
  private static final int BLOCKS_PER_INPUT = 4;
  private static final long BLOCK_BYTES = 8 << 20;

  /** With a little over for checksums. */
  private static final long TIER_BYTES = BLOCKS_PER_INPUT / WORKERS * BLOCK_BYTES * 33 / 32;

  private static final Hardware HARDWARE = Hardware.forJobs(TIER_BYTES);
  private static final List<ExampleJob> JOBS = List.of(ExampleJob.values());

  /** One job of one round, with the share of its input that was cached when it started. */
  private record Run(double seconds, double cachedShare) {}

  private final Map<ExampleJob, String> firstOutputs = new ConcurrentHashMap<>();

  @Override
  public void run(Session session, Report report) throws IOException, InterruptedException {
    session.say("Starting a stock cluster and one with Howdah");
    try (Cluster stock = start(session, false);
        Cluster howdah = start(session, true)) {
      compare(session, stock, howdah, report);
    }
    if (!session.quick()) {
      Lessons.run(session, report);
    }
  }

  private void compare(Session session, Cluster stock, Cluster howdah, Report report)
      throws IOException, InterruptedException {
    Turns<Cluster, List<Run>> turns =
        Turns.take(
            List.of(stock, howdah),
            1,
            session.quick() ? 1 : 3,
            cluster -> {
              session.say("Running both jobs on " + (cluster.equals(stock) ? "stock" : "Howdah"));
              return round(cluster);
            });

    Table table =
        report.table(
            "Medians and spreads of the measured rounds",
            "job",
            "stock, s",
            "Howdah, s",
            "ratio",
            "share of input cached");
    List<Samples> ratios = new ArrayList<>();
    for (ExampleJob job : JOBS) {
      int place = JOBS.indexOf(job);
      Samples without = turns.samples(stock, round -> round.get(place).seconds());
      Samples with = turns.samples(howdah, round -> round.get(place).seconds());
      ratios.add(with.over(without));
      table.row(
          job.title(),
          without.format(1),
          with.format(1),
          with.over(without).format(2),
          turns.samples(howdah, round -> round.get(place).cachedShare()).format(2));
    }
    report.figure(
        "savedVsStock",
        1 - Samples.of(ratios.stream().mapToDouble(Samples::median)).mean(),
        Target.atLeast(0.15));
    report.note(
        "The disks and page caches are modelled. The jobs and their times are real, and include the"
            + " start of each JVM, so other work on the machine hides the saving.");
  }

  private static Cluster start(Session session, boolean howdah) throws IOException {
    ClusterOptions options =
        ClusterOptions.DEFAULT
            .withWorkers(WORKERS)
            .withDramBytes(TIER_BYTES)
            .withHowdah(howdah)
            .withSiteKey(SeededPlacement.KEY, SeededPlacement.class.getName())
            .withSiteKey("dfs.blocksize", String.valueOf(BLOCK_BYTES));
    long pageCacheBytes = HARDWARE.pageCacheBytes() + (howdah ? 0 : TIER_BYTES);
    Cluster cluster =
        Cluster.start(session, HARDWARE.withPageCacheBytes(pageCacheBytes).applyTo(options));
    if (howdah) {
      cluster.rest().putPolicy(ExampleJob.POLICY);
    }
    // The workers share an address, so of two replicas a reader would get either, by no seed.
    Configuration oneReplica = new Configuration(cluster.site());
    oneReplica.setInt("dfs.replication", 1);
    try (FileSystem files = FileSystem.newInstance(oneReplica)) {
      for (ExampleJob job : JOBS) {
        SampleLog.write(files, inputOf(job), BLOCKS_PER_INPUT, job.title().hashCode());
      }
    }
    return cluster;
  }

  private List<Run> round(Cluster cluster) throws IOException, InterruptedException {
    ExecutorService clients = Executors.newCachedThreadPool();
    try {
      List<Run> runs = new ArrayList<>();
      for (Future<Run> run :
          clients.invokeAll(
              JOBS.stream().<Callable<Run>>map(job -> () -> runJob(cluster, job)).toList())) {
        runs.add(run.get());
      }
      return runs;
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } finally {
      clients.shutdown();
    }
  }

  private Run runJob(Cluster cluster, ExampleJob job) throws IOException {
    double cachedBlocks = cluster.cachedBlocks(inputOf(job));
    Path folder = new Path("/output/" + UUID.randomUUID());
    long startNanos = System.nanoTime();
    String output = job.run(cluster.site(), inputOf(job), folder);
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    if (!output.equals(firstOutputs.computeIfAbsent(job, unused -> output))) {
      throw new IOException(job.title() + "'s output differs from that of its first run");
    }
    return new Run(seconds, cachedBlocks / BLOCKS_PER_INPUT);
  }

  private static Path inputOf(ExampleJob job) {
    return new Path("/input/" + job.title() + "/access.log");
  }
}
