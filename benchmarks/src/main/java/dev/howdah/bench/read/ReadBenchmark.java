package dev.howdah.bench.read;

import com.google.common.io.Closer;
import dev.howdah.api.CacheStatus;
import dev.howdah.bench.Benchmark;
import dev.howdah.bench.Report;
import dev.howdah.bench.Samples;
import dev.howdah.bench.Session;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import dev.howdah.bench.Turns;
import dev.howdah.bench.read.Slices.Slice;
import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Waiting;
import dev.howdah.sandbox.model.hadoop.ModelledKernel;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import org.apache.hadoop.fs.Path;

/** What the read path costs: hits and misses against stock Hadoop, all from warm memory. */
public final class ReadBenchmark implements Benchmark {
  private enum Contender {
    STOCK,
    /** A second stock cluster, which shows how far the method itself strays from 1. */
    CONTROL,
    HIT,
    RESIDENT,
    LOCKED,
    SSD,
    SASL_HIT,
    SASL_SSD,
    MISS
  }

  private static final List<Load> LOADS =
      List.of(
          new Load(false, 1),
          new Load(false, Slices.MAX_READERS),
          new Load(true, 1),
          new Load(true, Slices.MAX_READERS));
  private static final Set<Contender> IN_MEMORY =
      EnumSet.of(Contender.HIT, Contender.RESIDENT, Contender.LOCKED, Contender.MISS);

  private static final String KIND = "howdah.tier.dram.kind";
  private static final long FILE_BYTES = (long) Slices.BLOCKS * Slices.BLOCK_BYTES;

  private final Map<Contender, Slices> readers = new EnumMap<>(Contender.class);
  private final Map<Contender, Double> worstRatios = new EnumMap<>(Contender.class);
  private double ssdStreamRatio = Double.POSITIVE_INFINITY;
  private double ssdPreadRatio = Double.POSITIVE_INFINITY;
  private double tailRatio;

  @Override
  public void run(Session session, Report report) throws IOException, InterruptedException {
    ClusterOptions options =
        ClusterOptions.DEFAULT
            .withWorkers(1)
            .withYarn(false)
            .withDramBytes(2 * FILE_BYTES)
            .withSiteKey("dfs.blocksize", String.valueOf(Slices.BLOCK_BYTES))
            .withSiteKey("dfs.block.scanner.volume.bytes.per.second", "0");
    ClusterOptions copied = options.withSiteKey(KIND, "copied");
    ClusterOptions ssd = options.withDramBytes(0).withSsdBytes(2 * FILE_BYTES);
    Map<Contender, ClusterOptions> caching = new EnumMap<>(Contender.class);
    caching.put(Contender.HIT, copied);
    caching.put(Contender.RESIDENT, options);
    caching.put(Contender.LOCKED, options.withSiteKey(KIND, "locked"));
    caching.put(Contender.SSD, ssd);
    caching.put(Contender.SASL_HIT, withSasl(copied));
    caching.put(Contender.SASL_SSD, withSasl(ssd));
    session.say("starting two stock clusters, and one for each kind of copy");
    ModelledKernel.install();
    try (Closer parts = Closer.create()) {
      EmbeddedCluster stock = parts.register(session.startCluster(options.withHowdah(false)));
      readers.put(Contender.STOCK, parts.register(write(stock, "/warm")));
      EmbeddedCluster control = parts.register(session.startCluster(options.withHowdah(false)));
      readers.put(Contender.CONTROL, parts.register(write(control, "/warm")));
      Map<Contender, EmbeddedCluster> clusters = new EnumMap<>(Contender.class);
      for (Map.Entry<Contender, ClusterOptions> each : caching.entrySet()) {
        EmbeddedCluster cluster = parts.register(session.startCluster(each.getValue()));
        cluster.rest().putPolicy("exclude: [{path: /miss}]");
        clusters.put(each.getKey(), cluster);
        Slices hits = parts.register(write(cluster, "/hit"));
        readers.put(each.getKey(), hits);
        cache(cluster, hits);
        if (each.getKey() == Contender.HIT) {
          readers.put(Contender.MISS, parts.register(write(cluster, "/miss")));
        }
      }
      Table table =
          report.table(
              "Against stock Hadoop reading from a warm page cache",
              "load",
              "contender",
              "MiB/s",
              "over stock",
              "processor time over stock",
              "p50 us",
              "p99 us");
      for (Load load : LOADS) {
        session.say(load.toString());
        measure(load, turnsOf(load, session.quick()), table);
      }
      for (Map.Entry<Contender, EmbeddedCluster> each : clusters.entrySet()) {
        requireHitShare(each.getValue(), each.getKey() == Contender.HIT ? 0.5 : 1);
      }
    }
    report.figure("hitThroughputRatio", worstOf(Contender.HIT), Target.atLeast(0.95));
    report.figure("residentHitThroughputRatio", worstOf(Contender.RESIDENT), Target.atLeast(0.97));
    report.figure("lockedHitThroughputRatio", worstOf(Contender.LOCKED), Target.atLeast(0.95));
    report.figure("ssdHitThroughputRatio", ssdStreamRatio, Target.atLeast(0.9));
    report.figure("ssdPreadThroughputRatio", ssdPreadRatio);
    report.figure("missThroughputRatio", worstOf(Contender.MISS), Target.atLeast(0.97));
    report.figure("controlThroughputRatio", worstOf(Contender.CONTROL));
    report.figure("preadP99Ratio", tailRatio, Target.atMost(1.1));
    report.note(
        "Each figure is the worst of the loads. A ratio of throughput is the median over turns, in"
            + " each of which every contender reads one short slice, in a shuffled order; the quartiles"
            + " follow it. The control is a second stock cluster.");
    report.note(
        "Hits come from checked copies in DRAM, and misses from an excluded file in the real page"
            + " cache. Only the call that locks pages is emulated; they are warm anyway. Clients"
            + " and daemons share one JVM, over loopback. The SSD tier lies on the same file system"
            + " as copied DRAM, which its two figures are set against, with and without SASL.");
  }

  private double worstOf(Contender contender) {
    return Objects.requireNonNull(worstRatios.get(contender));
  }

  /** Without Kerberos, only encryption makes the data port use SASL, and so 4 KiB packets. */
  private static ClusterOptions withSasl(ClusterOptions options) {
    return options
        .withSiteKey("dfs.block.access.token.enable", "true")
        .withSiteKey("dfs.encrypt.data.transfer", "true")
        .withSiteKey("dfs.encrypt.data.transfer.cipher.suites", "AES/CTR/NoPadding");
  }

  private static void cache(EmbeddedCluster cluster, Slices file)
      throws IOException, InterruptedException {
    file.take(new Load(false, Slices.MAX_READERS));
    Waiting.until("the file is cached", () -> cluster.rest().status().copies() == Slices.BLOCKS);
  }

  private static void requireHitShare(EmbeddedCluster cluster, double share)
      throws IOException, InterruptedException {
    CacheStatus status = cluster.rest().status();
    long measuredBytes = status.readBytes() - FILE_BYTES; // The first read earned the copies.
    if (status.copies() != Slices.BLOCKS
        || Math.abs((double) status.hitBytes() / (double) measuredBytes - share) > 0.05) {
      throw new IOException("the hit share should have been " + share + ": " + status);
    }
  }

  private static int turnsOf(Load load, boolean quick) {
    int turns = (load.preads() ? 1920 : 144) / load.readers();
    return quick ? turns / 2 : 2 * turns;
  }

  private void measure(Load load, int count, Table table) throws IOException, InterruptedException {
    Turns<Contender, Slice> turns =
        Turns.takeShuffled(
            List.of(Contender.values()),
            count / 2,
            count,
            contender -> Objects.requireNonNull(readers.get(contender)).take(load));
    double ssdRatio =
        Math.min(
            turns.ratio(Contender.SSD, Contender.HIT, Slice::mebibytesPerSecond).median(),
            turns
                .ratio(Contender.SASL_SSD, Contender.SASL_HIT, Slice::mebibytesPerSecond)
                .median());
    if (load.preads()) {
      ssdPreadRatio = Math.min(ssdPreadRatio, ssdRatio);
    } else {
      ssdStreamRatio = Math.min(ssdStreamRatio, ssdRatio);
    }
    double stockProcessor = turns.samples(Contender.STOCK, Slice::processorNanos).mean();
    for (Contender contender : Contender.values()) {
      Samples ratio = turns.ratio(contender, Contender.STOCK, Slice::mebibytesPerSecond);
      worstRatios.merge(contender, ratio.median(), Math::min);
      if (load.preads() && IN_MEMORY.contains(contender)) {
        double stockMicros = micros(turns, Contender.STOCK, 0.99);
        tailRatio = Math.max(tailRatio, micros(turns, contender, 0.99) / stockMicros);
      }
      table.row(
          load.toString(),
          contender.name().toLowerCase(Locale.ROOT),
          whole(turns.samples(contender, Slice::mebibytesPerSecond).median()),
          "%s (%s to %s)"
              .formatted(
                  Report.ratio(ratio.median()),
                  Report.ratio(ratio.quantile(0.25)),
                  Report.ratio(ratio.quantile(0.75))),
          Report.ratio(turns.samples(contender, Slice::processorNanos).mean() / stockProcessor),
          load.preads() ? whole(micros(turns, contender, 0.5)) : "",
          load.preads() ? whole(micros(turns, contender, 0.99)) : "");
    }
  }

  /** A quantile of the times of all of a contender's preads. */
  private static double micros(Turns<Contender, Slice> turns, Contender contender, double share) {
    return Samples.of(
            turns.results(contender).stream()
                .flatMapToDouble(
                    slice -> slice.preadMicros().stream().mapToDouble(micros -> micros)))
        .quantile(share);
  }

  private static String whole(double value) {
    return String.valueOf(Math.round(value));
  }

  private static Slices write(EmbeddedCluster cluster, String name) throws IOException {
    Path file = new Path(name);
    byte[] block = new byte[Slices.BLOCK_BYTES];
    new Random(1).nextBytes(block);
    try (OutputStream out = cluster.fileSystem().create(file)) {
      for (int i = 0; i < Slices.BLOCKS; i++) {
        out.write(block);
      }
    }
    return new Slices(cluster.fileSystem(), file);
  }
}
