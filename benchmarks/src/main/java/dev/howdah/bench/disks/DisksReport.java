package dev.howdah.bench.disks;

import dev.howdah.bench.Report;
import dev.howdah.bench.Samples;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The figures of whichever trials were run. */
final class DisksReport {
  private static final int RESAMPLES = 2000;

  /** Neighbours share the disks, so they are drawn together. */
  private static final int JOBS_IN_A_DRAW = 4;

  private final Map<String, Outcome> outcomes;
  private final Map<String, Aftermath> aftermaths;
  private final Report report;
  private final Table intervals;

  DisksReport(Map<String, Outcome> outcomes, Map<String, Aftermath> aftermaths, Report report) {
    this.aftermaths = aftermaths;
    this.outcomes = outcomes;
    this.report = report;
    Table trials =
        report.table("Trials", Stream.concat(Stream.of(""), Outcome.COLUMNS.stream()).toList());
    new TreeMap<>(outcomes)
        .forEach(
            (name, outcome) ->
                trials.row(Stream.concat(Stream.of(name), outcome.cells().stream()).toList()));
    intervals = report.table("Spread", "figure", "value", "90% interval");
  }

  void write() {
    times("cold", "cold", null, Target.atLeast(0.8));
    ratio("coldSeekRatio", "cold", each -> (double) each.disks().seeks(), Target.atMost(0.2));
    times("cold128k", "cold", null, null);
    times("busy", "busy", Target.atLeast(0.4), Target.atLeast(0.8));
    times("day", "busy", Target.atLeast(0.45), null); // Without disks the two are the same.
    times("sparse", "", Target.atLeast(0), null);
    ratio(
        "sparseDiskBytesRatio",
        "sparse",
        each -> (double) each.disks().readBytes(),
        Target.atMost(1.25));
    times("point", "busy", null, null);
    ratio(
        "pointReadP99Ratio",
        "point",
        each -> each.besideMillis().quantile(0.99),
        Target.atMost(1.1));
    ratio("realGrepTimeRatio", "grep", each -> each.besideMillis().mean(), Target.atMost(1));
    times("pipeline", "pipeline", null, Target.atLeast(0.8));
    times("loop", "loop", null, Target.atLeast(0.95));
    times("crowd", "", Target.atLeast(0), null);
    resident();
    report.note(
        String.format(
            Locale.ROOT,
            "The kernel, ext4, the page cache, the daemons and the clients are real. The %d spindles"
                + " are emulated, at %.2f MB/s with a seek of %d ms. Tasks and their scheduler are"
                + " simulated, and the network is loopback.",
            Rig.DISKS,
            Rig.DISK_BYTES_PER_SECOND / 1e6,
            Rig.SEEK_MICROS / 1000));
    report.note(
        "Each trial ran once. An interval comes from resampling its jobs, the same ones for every"
            + " contender.");
  }

  private void resident() {
    List<Double> stock = secondsOf("loop/stock");
    List<Double> resident = secondsOf("loop/howdah");
    List<Double> copied = secondsOf("loop/copied");
    if (!stock.isEmpty() && !resident.isEmpty() && !copied.isEmpty()) {
      estimate(
          "loopResidentShortfall",
          Target.atMost(0.03),
          stock.size(),
          at -> (sum(resident, at) - sum(copied, at)) / sum(stock, at));
    }
    for (String workload : List.of("day", "loop")) {
      Aftermath with = aftermaths.get(workload + "/howdah");
      Aftermath without = aftermaths.get(workload + "/stock");
      if (with != null && without != null) {
        report.figure(workload + "TakingTimeRatio", with.takingSeconds() / without.takingSeconds());
        report.figure(workload + "LossKnownSeconds", with.lossKnownSeconds(), Target.atMost(10));
      }
    }
  }

  private void times(
      String workload, String ceilingOf, @Nullable Target saved, @Nullable Target share) {
    List<Double> stock = secondsOf(workload + "/stock");
    List<Double> howdah = secondsOf(workload + "/howdah");
    List<Double> ceiling = secondsOf(ceilingOf + "/ceiling");
    if (stock.isEmpty() || howdah.isEmpty()) {
      return;
    }
    int jobs = stock.size();
    estimate(workload + "SavedVsStock", saved, jobs, at -> 1 - sum(howdah, at) / sum(stock, at));
    if (!ceiling.isEmpty()) {
      estimate(workload + "Attainable", null, jobs, at -> 1 - sum(ceiling, at) / sum(stock, at));
      estimate(
          workload + "ShareOfAttainable",
          share,
          jobs,
          at -> (sum(stock, at) - sum(howdah, at)) / (sum(stock, at) - sum(ceiling, at)));
    }
  }

  private void ratio(String name, String workload, ToDoubleFunction<Outcome> value, Target target) {
    Outcome stock = outcomes.get(workload + "/stock");
    Outcome howdah = outcomes.get(workload + "/howdah");
    if (stock != null && howdah != null) {
      report.figure(name, value.applyAsDouble(howdah) / value.applyAsDouble(stock), target);
    }
  }

  /** The figure is a function of which jobs are counted. */
  private void estimate(
      String name, @Nullable Target target, int jobs, ToDoubleFunction<int[]> figure) {
    double value = figure.applyAsDouble(IntStream.range(0, jobs).toArray());
    if (target == null) {
      report.figure(name, value);
    } else {
      report.figure(name, value, target);
    }
    Random random = new Random(0);
    Samples spread =
        Samples.of(
            DoubleStream.generate(() -> figure.applyAsDouble(draw(jobs, random))).limit(RESAMPLES));
    intervals.row(
        name,
        Report.ratio(value),
        Report.ratio(spread.quantile(0.05)) + " to " + Report.ratio(spread.quantile(0.95)));
  }

  private static int[] draw(int jobs, Random random) {
    return random
        .ints(Math.max(1, jobs / JOBS_IN_A_DRAW), 0, jobs)
        .flatMap(first -> IntStream.range(first, first + JOBS_IN_A_DRAW))
        .map(job -> job % jobs)
        .toArray();
  }

  private static double sum(List<Double> seconds, int[] jobs) {
    return IntStream.of(jobs).mapToDouble(seconds::get).sum();
  }

  private List<Double> secondsOf(String trial) {
    return outcomes.containsKey(trial)
        ? Objects.requireNonNull(outcomes.get(trial)).clients().jobSeconds()
        : List.of();
  }
}
