package dev.howdah.bench.jobs;

import static dev.howdah.bench.Report.ratio;

import dev.howdah.bench.Report;
import dev.howdah.bench.Session;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import dev.howdah.policy.learning.Samples;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.Json;
import dev.howdah.sandbox.Waiting;
import dev.howdah.sandbox.jobs.ExampleJob;
import dev.howdah.sandbox.jobs.SampleLog;
import dev.howdah.sandbox.model.Hardware;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.jspecify.annotations.Nullable;

/**
 * Runs each real job uncached and cached in turn, with no rules and on a modelled disk, until
 * Howdah has learned its affinity.
 */
final class Lessons {
  /** The shortest read that is timed by default. */
  private static final long BLOCK_BYTES = 32 << 20;

  private static final int BLOCKS = 11;

  private static final int MOST_TURNS = 2 * Samples.LEAST;
  private static final Hardware HARDWARE =
      new Hardware(BLOCK_BYTES / 2, Duration.ofMillis(8), 1 << 20, 4 * BLOCK_BYTES);
  private static final Path INPUT = new Path("/input/access.log");

  private record Listing(List<Known> applications) {}

  private record Known(String name, @Nullable Double learned, long timedHits, long timedMisses) {}

  private final Session session;
  private final Cluster cluster;
  private final Table table;

  private Lessons(Session session, Cluster cluster, Report report) {
    this.session = session;
    this.cluster = cluster;
    table =
        report.table(
            "Affinities learned with no rules",
            "job",
            "uncached, s",
            "cached, s",
            "share of runtime saved",
            "learned",
            "timed hits",
            "timed misses");
  }

  static void run(Session session, Report report) throws IOException {
    session.say("Starting a cluster with no rules");
    ClusterOptions options =
        ClusterOptions.DEFAULT
            .withWorkers(1)
            .withDramBytes((BLOCKS + 1) * BLOCK_BYTES)
            .withSiteKey("dfs.blocksize", String.valueOf(BLOCK_BYTES));
    try (Cluster cluster = Cluster.start(session, HARDWARE.applyTo(options))) {
      Lessons lessons = new Lessons(session, cluster, report);
      double grep = lessons.learn(ExampleJob.GREP, "grep-search");
      double wordCount = lessons.learn(ExampleJob.WORD_COUNT, "word count");
      report.figure("learnedGrepOverWordCount", grep - wordCount, Target.atLeast(0.01));
    }
  }

  private double learn(ExampleJob job, String name) throws IOException {
    double uncachedSeconds = 0;
    double cachedSeconds = 0;
    int turns = 0;
    Known known;
    do {
      session.say("Running " + job.title() + " uncached, and then cached");
      SampleLog.write(cluster.fileSystem(), INPUT, BLOCKS, 1);
      uncachedSeconds += seconds(job);
      Waiting.until("the input is cached", () -> cluster.cachedBlocks(INPUT) == BLOCKS);
      cachedSeconds += seconds(job);
      cluster.fileSystem().delete(INPUT, false);
      Waiting.until("the tier is empty", () -> cluster.rest().status().usedBytes() < BLOCK_BYTES);
      known = known(name);
      turns++;
    } while (known.learned() == null && turns < MOST_TURNS);

    double learned = known.learned() == null ? Double.NaN : known.learned();
    table.row(
        job.title(),
        String.format(Locale.ROOT, "%.1f", uncachedSeconds / turns),
        String.format(Locale.ROOT, "%.1f", cachedSeconds / turns),
        ratio(1 - cachedSeconds / uncachedSeconds),
        ratio(learned),
        String.valueOf(known.timedHits()),
        String.valueOf(known.timedMisses()));
    return learned;
  }

  private Known known(String name) throws IOException {
    return Json.read(cluster.rest().send("GET", "v1/applications", "").body(), Listing.class)
        .applications()
        .stream()
        .filter(each -> each.name().equals(name))
        .findAny()
        .orElseThrow(() -> new IOException("the coordinator has not heard of " + name));
  }

  /** One map reads every block, which saves starting a JVM for each. */
  private double seconds(ExampleJob job) throws IOException {
    Configuration site = new Configuration(cluster.site());
    site.setLong(FileInputFormat.SPLIT_MINSIZE, BLOCKS * BLOCK_BYTES);
    long startNanos = System.nanoTime();
    job.run(site, INPUT, new Path("/output/" + UUID.randomUUID()));
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
