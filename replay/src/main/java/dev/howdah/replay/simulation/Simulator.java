package dev.howdah.replay.simulation;

import dev.howdah.policy.Quota;
import dev.howdah.policy.cache.Planner;
import dev.howdah.policy.ranking.RankingKind;
import dev.howdah.policy.ranking.Read;
import dev.howdah.replay.simulation.SimulatedCache.Outcome;
import dev.howdah.replay.trace.Requester.Exclusion;
import dev.howdah.replay.trace.Trace;
import dev.howdah.replay.trace.TracedRead;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plays a trace through one cache at a time, each from a cold start. */
public final class Simulator {
  /** Every ranking that a policy can name, then the baselines. */
  public static final List<String> RANKINGS =
      Stream.concat(
              Arrays.stream(RankingKind.values()).map(kind -> kind.name().toLowerCase(Locale.ROOT)),
              Stream.of("arc", "s3fifo", "wtinylfu", "belady"))
          .toList();

  private static final int READS_PER_PROGRESS = 5_000_000;

  /** What stands for the kernel's cache in a result. */
  public static final String PAGE_CACHE = "page cache";

  /** None of these matters to a baseline. */
  public record Tuning(Duration window, List<Quota> quotas, int trackedBlocks, boolean announce) {}

  private final Trace trace;
  private final Tuning tuning;
  private final @Nullable ReadAheadForecast readAhead;
  private final Consumer<String> progress;

  /** With no forecast, nothing is read ahead. */
  public Simulator(
      Trace trace,
      Tuning tuning,
      @Nullable ReadAheadForecast readAhead,
      Consumer<String> progress) {
    this.trace = trace;
    this.tuning = tuning;
    this.readAhead = readAhead;
    this.progress = progress;
  }

  /** Takes one of {@link #RANKINGS}, or {@link #PAGE_CACHE}. */
  public SimulationResult run(String ranking, long capacityBytes) throws IOException {
    boolean stock = ranking.equals(PAGE_CACHE);
    Score score =
        new Score(
            cache(ranking, capacityBytes),
            stock,
            stock || readAhead == null ? () -> 0 : readAhead.shares());
    trace.play(score);
    return new SimulationResult(
        ranking,
        capacityBytes,
        score.hits.bytes / score.all.bytes,
        score.hits.weightedShareOf(score.all),
        score.writtenBytes / score.all.bytes,
        score.loaded.bytes / score.all.bytes,
        score.loaded.weightedShareOf(score.all));
  }

  private SimulatedCache cache(String ranking, long capacityBytes) throws IOException {
    return switch (ranking) {
      case "lru", PAGE_CACHE -> new Lru(capacityBytes);
      case "arc" -> new Arc(capacityBytes);
      case "s3fifo" -> new S3Fifo(capacityBytes);
      case "wtinylfu" -> new WindowTinyLfu(capacityBytes);
      case "belady" -> new Belady(capacityBytes, trace);
      default -> {
        RankingKind kind = RankingKind.valueOf(ranking.toUpperCase(Locale.ROOT));
        List<Double> quotas = tuning.quotas.stream().map(Quota::share).toList();
        yield new PlannedCache(
            new Planner(kind.create(tuning.window), tuning.trackedBlocks, quotas), capacityBytes);
      }
    };
  }

  /** Bytes, plain and weighed by their readers' affinities. */
  private static final class Tally {
    double bytes;
    double weight;

    void add(double moreBytes, Read read) {
      bytes += moreBytes;
      weight += moreBytes * read.affinity();
    }

    double weightedShareOf(Tally whole) {
      return whole.weight == 0 ? bytes / whole.bytes : weight / whole.weight;
    }
  }

  private final class Score implements Trace.Listener {
    private final SimulatedCache cache;
    private final boolean stock;
    private final ReadAheadForecast.Shares loadedShares;
    private final Tally all = new Tally();
    private final Tally hits = new Tally();
    private final Tally loaded = new Tally();
    private long reads;
    private double writtenBytes;

    Score(SimulatedCache cache, boolean stock, ReadAheadForecast.Shares loadedShares) {
      this.cache = cache;
      this.stock = stock;
      this.loadedShares = loadedShares;
    }

    @Override
    public void read(TracedRead traced, long nowMillis) throws IOException {
      Read read = traced.read();
      Outcome outcome = offer(traced, nowMillis);
      double held = stock ? traced.extent().seen() : traced.extent().wanted();
      double hitBytes = outcome == Outcome.HIT ? held * read.chargeBytes() : 0;
      all.add(traced.bytes(), read);
      hits.add(hitBytes, read);
      loaded.add(loadedShares.next() * (traced.bytes() - hitBytes), read);
      writtenBytes += outcome == Outcome.FILLED ? (double) read.chargeBytes() : 0;
      if (++reads % READS_PER_PROGRESS == 0) {
        progress.accept("  " + 100 * reads / trace.reads() + "%");
      }
    }

    /** Howdah changes nothing for an excluded path, so that is a miss on both sides of a gain. */
    private Outcome offer(TracedRead traced, long nowMillis) {
      Exclusion exclusion = traced.requester().exclusion();
      if (exclusion == Exclusion.PATH) {
        return Outcome.BYPASSED;
      }
      if (exclusion == Exclusion.READER && !stock) {
        return cache.peek(traced.read()) ? Outcome.HIT : Outcome.BYPASSED;
      }
      return cache.read(traced.read(), traced.requester().tenant(), nowMillis);
    }

    @Override
    public void announce(long blockId, long nowMillis) {
      if (tuning.announce) {
        cache.announce(blockId, nowMillis);
      }
    }
  }
}
