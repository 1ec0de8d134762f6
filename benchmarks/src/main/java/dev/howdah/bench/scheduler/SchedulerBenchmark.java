package dev.howdah.bench.scheduler;

import static dev.howdah.bench.Report.ratio;

import dev.howdah.bench.Benchmark;
import dev.howdah.bench.Report;
import dev.howdah.bench.Session;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import dev.howdah.bench.hadoop.SimulatedTime;
import dev.howdah.bench.scheduler.MockCluster.Scheduler;
import dev.howdah.policy.Scheduling;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What placement gains and costs on the real ResourceManager, at a thousand nodes. */
public final class SchedulerBenchmark implements Benchmark {
  /** A regular expression for the trials to run, which are named like {@code busy/fair/hints}. */
  private static final String TRIALS_VARIABLE = "HOWDAH_TRIALS";

  private static final List<Contender> BOTH = List.of(Contender.HINTS, Contender.STEERED);

  @Override
  public void run(Session session, Report report) throws IOException, InterruptedException {
    SimulatedTime.install();
    // In this order, so that the code is compiled before it is timed.
    List<Comparison> hotSpot = measure(session, "hot", BOTH, Workload::hotSpot);
    LongFunction<Workload> light = seed -> Workload.mixed(seed, 0.25, 4_000);
    // With nothing cached no listing is steered.
    List<Comparison> cold =
        measure(session, "cold", List.of(Contender.HINTS), seed -> light.apply(seed).cold());
    List<Comparison> free = measure(session, "free", BOTH, light);
    List<Comparison> busy =
        measure(session, "busy", BOTH, seed -> Workload.mixed(seed, 0.9, 30_000));
    if (!free.isEmpty()) {
      reportFree(report, free);
    }
    if (!busy.isEmpty()) {
      reportBusy(report, busy);
    }
    if (!hotSpot.isEmpty()) {
      report.figure("hotSpotTimeRatio", most(hotSpot, Comparison::makespanRatio), Target.atMost(1));
    }
    if (!cold.isEmpty()) {
      reportCold(report, cold);
    }
    List<Comparison> idle = Stream.concat(cold.stream(), free.stream()).toList();
    if (!idle.isEmpty()) {
      report.figure(
          "mostContainersFromOneHeartbeat",
          most(idle, Comparison::mostFromOneHeartbeat),
          Target.atMost(Scheduling.DEFAULT.maxAllocations()));
    }
    report.note(
        "The ResourceManager, its schedulers and Howdah's plugin are real. The 1,000 nodes, the 200"
            + " jobs' masters, the coordinator, the lens and the clock are simulated. A task takes"
            + " as long wherever it runs. Each figure is the worst of hints and steered listings,"
            + " on either scheduler.");
    report.note(
        "The allocation rate is tasks for each second of processor time in the ResourceManager's"
            + " heartbeats, allocate calls and events, at 90% load, without the network.");
  }

  private static void reportFree(Report report, List<Comparison> free) {
    tabulate(report, "With slots free", free);
    report.figure(
        "cacheLocalShare",
        least(free, each -> each.own(Outcome::cacheLocalShare)),
        Target.atLeast(0.95));
    report.figure("stockCacheLocalShare", most(free, each -> each.stock(Outcome::cacheLocalShare)));
  }

  private static void reportBusy(Report report, List<Comparison> busy) {
    tabulate(report, "At 90% load", busy);
    report.figure("busyMakespanRatio", most(busy, Comparison::makespanRatio), Target.atMost(1.02));
    report.figure("busyJobTimeRatio", most(busy, Comparison::jobTimeRatio));
    report.figure(
        "busyDataLocalRatio",
        least(busy, each -> each.overStock(Outcome::dataLocalShare)),
        Target.atLeast(1));
    report.figure(
        "queueShareGapPoints", most(busy, Comparison::queueShareGapPoints), Target.atMost(2));
    report.figure("allocationRateRatio", least(busy, Comparison::rateRatio), Target.atLeast(0.9));
  }

  private static void reportCold(Report report, List<Comparison> cold) {
    tabulate(report, "With nothing cached", cold);
    report.figure("coldSpread", least(cold, each -> each.own(Outcome::spread)));
    report.figure("stockColdSpread", most(cold, each -> each.stock(Outcome::spread)));
    report.figure("coldMakespanRatio", most(cold, Comparison::makespanRatio), Target.atMost(1.02));
  }

  private static List<Comparison> measure(
      Session session, String title, List<Contender> contenders, LongFunction<Workload> workload)
      throws IOException, InterruptedException {
    List<Comparison> comparisons = new ArrayList<>();
    for (Scheduler scheduler : Scheduler.values()) {
      for (Contender contender : contenders) {
        String trial = title + "/" + word(scheduler) + "/" + word(contender);
        if (!trial.matches(Objects.requireNonNullElse(System.getenv(TRIALS_VARIABLE), ".*"))) {
          continue;
        }
        session.say(trial);
        Comparison comparison = new Comparison(scheduler, contender);
        for (int seed = 1; seed <= (session.quick() ? 1 : 3); seed++) {
          comparison.run(workload.apply(seed), session);
        }
        comparisons.add(comparison);
      }
    }
    return comparisons;
  }

  private static void tabulate(Report report, String title, List<Comparison> comparisons) {
    Table table =
        report.table(
            title + ", with stock's in brackets and times over stock's",
            "scheduler",
            "jobs",
            "peak load",
            "cache-local",
            "data-local",
            "spread",
            "makespan",
            "job time",
            "allocation rate");
    for (Comparison comparison : comparisons) {
      table.row(
          word(comparison.scheduler),
          word(comparison.contender),
          beside(comparison, outcome -> outcome.peakLoad),
          beside(comparison, Outcome::cacheLocalShare),
          beside(comparison, Outcome::dataLocalShare),
          beside(comparison, Outcome::spread),
          ratio(comparison.makespanRatio()),
          ratio(comparison.jobTimeRatio()),
          ratio(comparison.rateRatio()));
    }
  }

  private static String beside(Comparison comparison, ToDoubleFunction<Outcome> share) {
    return ratio(comparison.own(share)) + " (" + ratio(comparison.stock(share)) + ")";
  }

  private static double least(List<Comparison> comparisons, ToDoubleFunction<Comparison> figure) {
    return comparisons.stream().mapToDouble(figure).min().orElseThrow();
  }

  private static double most(List<Comparison> comparisons, ToDoubleFunction<Comparison> figure) {
    return comparisons.stream().mapToDouble(figure).max().orElseThrow();
  }

  private static String word(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
