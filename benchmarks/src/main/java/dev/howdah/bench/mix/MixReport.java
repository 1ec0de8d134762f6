package dev.howdah.bench.mix;

import static dev.howdah.bench.Report.ratio;
import static dev.howdah.bench.mix.Contender.CEILING;
import static dev.howdah.bench.mix.Contender.DIRECTIVES;
import static dev.howdah.bench.mix.Contender.HALF_HOWDAH;
import static dev.howdah.bench.mix.Contender.HALF_LARGE_TIER;
import static dev.howdah.bench.mix.Contender.HALF_LEARNED;
import static dev.howdah.bench.mix.Contender.HALF_ONE_AFFINITY;
import static dev.howdah.bench.mix.Contender.HALF_STOCK;
import static dev.howdah.bench.mix.Contender.HOWDAH;
import static dev.howdah.bench.mix.Contender.LRU;
import static dev.howdah.bench.mix.Contender.ONE_AFFINITY;
import static dev.howdah.bench.mix.Contender.STOCK;

import dev.howdah.bench.Report;
import dev.howdah.bench.Samples;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import dev.howdah.bench.mix.DiskLedger.Source;
import dev.howdah.bench.mix.Workload.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Turns the trials of the mixes into figures, tables and the chart. */
final class MixReport {
  private final Plan plan;
  private final Trials trials;
  private final Report report;

  MixReport(Plan plan, Trials trials, Report report) {
    this.plan = plan;
    this.trials = trials;
    this.report = report;
  }

  void write() {
    fullMemory();
    earlyRounds();
    halfMemory();
    hardCases();
    sources();
    report.figure(
        "timeStretch",
        Samples.of(plan.mixes().stream().mapToDouble(mix -> trials.outcome(mix, HOWDAH).stretch()))
            .median());
    report.chart(chart());
  }

  private void fullMemory() {
    double saved = meanSaved(HOWDAH, STOCK);
    report.figure("savedVsStock", saved, Target.atLeast(0.22));
    report.figure("savedVsDirectives", meanSaved(HOWDAH, DIRECTIVES), Target.atLeast(0.17));
    report.figure("savedVsLru", meanSaved(HOWDAH, LRU), Target.atLeast(0.06));
    report.figure("savedVsSkipRule", meanSaved(HOWDAH, Contender.SKIP_RULE));
    report.figure("savedVsOneAffinity", meanSaved(HOWDAH, ONE_AFFINITY));
    report.figure("shareOfAttainable", saved / meanSaved(CEILING, STOCK), Target.atLeast(0.95));
    report.figure(
        "worstSavedVsStock",
        over(plan.mixes(), mix -> saved(mix, HOWDAH, STOCK)).quantile(0),
        Target.atLeast(0));
    plan.arriving()
        .forEach(mix -> report.figure("arrivingSavedVsStock", saved(mix, HOWDAH, STOCK)));
    savings("Runtime saved against stock", MixBenchmark.FULL_MEMORY, STOCK);
  }

  private void halfMemory() {
    double saved = meanSaved(HALF_HOWDAH, HALF_STOCK);
    report.figure("halfSavedVsStock", saved);
    report.figure(
        "halfShareOfAttainable", saved / meanSaved(CEILING, HALF_STOCK), Target.atLeast(0.75));
    report.figure(
        "halfLargeTierShareOfAttainable",
        meanSaved(HALF_LARGE_TIER, HALF_STOCK) / meanSaved(CEILING, HALF_STOCK));
    double alone = meanSaved(Contender.HALF_CACHE_ALONE, HALF_STOCK);
    report.figure("halfCacheAloneShareOfAttainable", alone / meanSaved(CEILING, HALF_STOCK));
    report.figure(
        "halfSavedVsOneAffinity", meanSaved(HALF_HOWDAH, HALF_ONE_AFFINITY), Target.atLeast(0.03));
    report.figure(
        "learnedShortfall", alone - meanSaved(HALF_LEARNED, HALF_STOCK), Target.atMost(0.02));
    savings(
        "Runtime saved against stock, with half the memory",
        Stream.concat(MixBenchmark.HALF_MEMORY.stream(), Stream.of(CEILING)).toList(),
        HALF_STOCK);
  }

  private void earlyRounds() {
    Samples cold = over(plan.published(), mix -> -savedInRound(mix, 0));
    report.figure("coldOverhead", cold.mean(), Target.atMost(0.02));
    report.figure("worstColdOverhead", cold.quantile(1));
    report.figure(
        "firstThreeRoundsSavedVsStock",
        over(
                plan.published(),
                mix ->
                    trials
                        .outcome(mix, HOWDAH)
                        .savedVs(trials.outcome(mix, STOCK), run -> run.round() < 3))
            .mean());
    report.figure(
        "backToBackSavedVsStock", over(plan.backToBack(), mix -> saved(mix, HOWDAH, STOCK)).mean());
    Table table =
        report.table(
            "Howdah's saving by round",
            "mix",
            "first",
            "second",
            "third",
            "measured: median, spread",
            "back to back");
    for (Workload mix : plan.published()) {
      table.row(
          mix.name(),
          ratio(savedInRound(mix, 0)),
          ratio(savedInRound(mix, 1)),
          ratio(savedInRound(mix, 2)),
          trials.outcome(mix, HOWDAH).savedByRoundVs(trials.outcome(mix, STOCK)).format(3),
          plan.backToBack().contains(mix.backToBack())
              ? ratio(saved(mix.backToBack(), HOWDAH, STOCK))
              : "");
    }
  }

  /** Where Howdah should lose or tie. */
  private void hardCases() {
    report.figure("readOnceSavedVsStock", saved(Workloads.readOnce(), HOWDAH, STOCK));
    report.figure("fitsPageCacheSavedVsStock", saved(plan.fitsPageCache(), HOWDAH, STOCK));
  }

  private void savings(String title, List<Contender> contenders, Contender baseline) {
    Table table = report.table(title, row("mix", contenders.stream().map(each -> each.title)));
    for (Workload mix : plan.mixes()) {
      table.row(
          row(mix.name(), contenders.stream().map(each -> ratio(saved(mix, each, baseline)))));
    }
    table.row(row("mean", contenders.stream().map(each -> ratio(meanSaved(each, baseline)))));
  }

  private void sources() {
    Table table =
        report.table(
            "Shares of the measured reads, and fills for each read of all rounds",
            "contender",
            "cache",
            "page cache",
            "disk",
            "remote",
            "fills",
            "fills from disk");
    for (Contender contender : List.of(STOCK, DIRECTIVES, LRU, HOWDAH)) {
      Outcome all =
          plan.mixes().stream()
              .map(mix -> trials.outcome(mix, contender))
              .reduce(Outcome::plus)
              .orElseThrow();
      List<BlockRead> reads = all.reads(Run::measured).toList();
      List<Double> shares = new ArrayList<>();
      for (Source source : Source.values()) {
        shares.add(
            1.0 * reads.stream().filter(read -> read.source() == source).count() / reads.size());
      }
      shares.add(1.0 * reads.stream().filter(BlockRead::remote).count() / reads.size());
      shares.add(1.0 * all.fills() / all.reads(run -> true).count());
      shares.add(1.0 * all.fillsFromDisk() / all.reads(run -> true).count());
      table.row(row(contender.title, shares.stream().map(Report::ratio)));
    }
  }

  private String chart() {
    List<Contender> bars = List.of(DIRECTIVES, LRU, HOWDAH, CEILING);
    BarChart chart =
        new BarChart(
            "Runtime saved against stock Hadoop with the same memory (modelled disks)",
            bars.stream().map(each -> each.title).toList());
    for (Workload mix : plan.mixes()) {
      chart.group(mix.name(), bars.stream().map(each -> saved(mix, each, STOCK)).toList());
    }
    chart.group("mean", bars.stream().map(each -> meanSaved(each, STOCK)).toList());
    return chart.toSvg();
  }

  private double saved(Workload mix, Contender contender, Contender baseline) {
    return trials.outcome(mix, contender).savedVs(trials.outcome(mix, baseline), Run::measured);
  }

  private double savedInRound(Workload mix, int round) {
    return trials
        .outcome(mix, HOWDAH)
        .savedVs(trials.outcome(mix, STOCK), run -> run.round() == round);
  }

  private double meanSaved(Contender contender, Contender baseline) {
    return over(plan.mixes(), mix -> saved(mix, contender, baseline)).mean();
  }

  private static Samples over(List<Workload> mixes, ToDoubleFunction<Workload> quantity) {
    return Samples.of(mixes.stream().mapToDouble(quantity));
  }

  private static List<String> row(String head, Stream<String> cells) {
    return Stream.concat(Stream.of(head), cells).toList();
  }
}
