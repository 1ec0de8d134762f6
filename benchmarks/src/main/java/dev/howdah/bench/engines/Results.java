package dev.howdah.bench.engines;

import static dev.howdah.bench.Report.ratio;

import dev.howdah.api.CacheStatus;
import dev.howdah.api.SizingForecast;
import dev.howdah.bench.Report;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import dev.howdah.bench.engines.Engine.Input;
import dev.howdah.policy.cache.Sizing;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks each engine's runs against stock's, and puts them in the report. */
final class Results {
  private static final Target HITS = Target.atLeast(0.95);

  private final Report report;
  private final boolean shortCircuit;
  private final Table placement;
  private final Table reads;
  private final Table network;

  Results(Report report, boolean shortCircuit) {
    this.report = report;
    this.shortCircuit = shortCircuit;
    placement =
        report.table(
            "Share of blocks read on a host that cached them", "scan", "stock", "Howdah, warm");
    reads =
        report.table(
            "Reads credited to each application",
            "engine",
            "credited / input bytes, warm",
            "hit share, cold",
            "hit share, warm",
            "affinity",
            "lines of output, equal to stock's");
    network =
        report.table("MiB that crossed the network", "engine", "stock", "Howdah, cold", "warm");
    report.note(
        "Stock has one copy of each block pinned by a cache directive, whose locking of memory is"
            + " emulated. Where a block was read comes from the containers' logs.");
    report.note(
        (shortCircuit
                ? "All workers have one address, so every replica is local to every task."
                : "Each worker has a loopback address of its own, and its volume is said to seek.")
            + " These jobs are mostly the start of JVMs, so a learned affinity is mostly noise.");
  }

  void add(Engine engine, EngineRun stock, @Nullable HowdahRun cold, HowdahRun warm)
      throws IOException {
    if (stock.result().isEmpty()
        || (cold != null && !cold.run().result().equals(stock.result()))
        || !warm.run().result().equals(stock.result())) {
      throw new IOException(engine.title() + "'s output is empty, or differs from stock's");
    }
    for (Input input : engine.logsItsReads() ? engine.inputs() : List.<Input>of()) {
      double without = stock.cacheLocalShare(input);
      double with = warm.run().cacheLocalShare(input);
      placement.row(input.title(), ratio(without), ratio(with));
      report.figure(input.figure() + "CacheLocalShare", with);
      report.figure(input.figure() + "StockCacheLocalShare", without);
    }
    String figure = engine.figure();
    double credited = (double) warm.credit().bytes() / warm.inputBytes();
    addHitShare(figure, warm.credit());
    network.row(
        engine.title(),
        mebibytes(stock.networkBytes()),
        cold == null ? "not run" : mebibytes(cold.run().networkBytes()),
        mebibytes(warm.run().networkBytes()));
    if (cold != null && !shortCircuit) {
      report.figure(
          figure + "ColdInMemoryShare", cold.credit().inMemoryShare(), Target.atLeast(0.8));
      report.figure(
          figure + "ColdLateShare",
          (double) cold.credit().readAhead().lateBytes() / cold.credit().bytes());
    }
    report.figure(figure + "CreditedRatio", credited);
    report.figure(figure + "NarrowedBlocks", warm.narrowedBlocks());
    Double learned = warm.credit().recurring().learned();
    if (learned != null) {
      report.figure(figure + "LearnedAffinity", learned);
    }
    if (shortCircuit) {
      report.figure(figure + "ShortCircuitShare", warm.run().shortCircuitShare());
    }
    reads.row(
        engine.title(),
        ratio(credited),
        cold == null ? "not run" : ratio(cold.credit().hitShare()),
        ratio(warm.credit().hitShare()),
        warm.credit().affinity(),
        String.valueOf(stock.result().size()));
  }

  void addBusy(EngineRun stock, HowdahRun warm) throws IOException {
    if (!warm.run().result().equals(stock.result())) {
      throw new IOException("the output on a busy cluster differs from stock's");
    }
    addHitShare("busy", warm.credit());
    report.figure("busyNarrowedBlocks", warm.narrowedBlocks());
    network.row(
        "the same, 90% allocated", "not run", "not run", mebibytes(warm.run().networkBytes()));
  }

  void addWebHdfs(WebHdfsRun stock, WebHdfsRun cold, WebHdfsRun warm, double hitShare)
      throws IOException {
    if (!cold.result().equals(stock.result()) || !warm.result().equals(stock.result())) {
      throw new IOException("WebHDFS gave other bytes than on stock");
    }
    report.figure("webHdfsHitShare", hitShare, HITS);
    network.row(
        "WebHDFS, between workers",
        mebibytes(stock.networkBytes()),
        mebibytes(cold.networkBytes()),
        mebibytes(warm.networkBytes()));
  }

  /** Against the status's hit share. The prediction is corrected by the reach of the same reads. */
  void addSizing(SizingForecast forecast, CacheStatus status) {
    double predicted = forecast.sizes().get(Sizing.FACTORS.indexOf(1.0)).hitShare();
    // The status leaves out short-circuit reads, and the prediction does not.
    double measured =
        shortCircuit
            ? Objects.requireNonNull(forecast.measured()).hitShare()
            : (double) status.hitBytes() / status.readBytes();
    report.figure("measuredHitShare", measured);
    report.figure("sizingError", Math.abs(predicted - measured), Target.atMost(0.05));
    // As in mode observe, where it cannot be measured how many readers get to a copy.
    double reach = Objects.requireNonNullElse(forecast.reachShare(), 1.0);
    report.figure("uncorrectedSizingError", Math.abs(predicted / reach - measured));
  }

  /** A block whose copy the kernel has taken must not hide another's second copy. */
  void addCopies(Map<String, List<String>> cachedHostsByFile, double reclaimed) {
    report.figure(
        "copiesPerBlock",
        cachedHostsByFile.values().stream()
            .mapToInt(List::size)
            .filter(copies -> copies > 0)
            .average()
            .orElseThrow(),
        Target.atMost(1.1));
    report.figure("reclaimedCopies", reclaimed);
  }

  private void addHitShare(String figure, Credit warm) {
    report.figure(figure + "HitShare", warm.hitShare(), HITS);
    if (warm.missBytes() > 0) {
      report.note("The misses of " + figure + ", warm: " + warm.reasonsForMisses() + ".");
    }
  }

  private static String mebibytes(long bytes) {
    return String.format(Locale.ROOT, "%.1f", (double) bytes / (1 << 20));
  }
}
