package dev.howdah.bench.mix;

import static dev.howdah.bench.Report.ratio;

import dev.howdah.bench.Report;
import dev.howdah.bench.Samples;
import dev.howdah.bench.Table;
import dev.howdah.bench.Target;
import dev.howdah.bench.mix.Workload.Reader;
import dev.howdah.bench.mix.Workload.Run;
import dev.howdah.policy.Affinities;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Sets the affinities that the applications show, and those learned, against the published. */
final class AffinityReport {
  /** Affinities that are at least this far apart should be learned in the right order. */
  private static final double CLEAR_GAP = 0.2;

  private static final List<Input> LARGEST_INPUTS =
      List.of(Input.LOGS, Input.TEXT, Input.TABLES, Input.RECORDS);

  private final Plan plan;
  private final Trials trials;
  private final Report report;

  AffinityReport(Plan plan, Trials trials, Report report) {
    this.plan = plan;
    this.trials = trials;
    this.report = report;
  }

  /**
   * The application alone, twice on each of four inputs. On one input only its first run would
   * miss, and one run says nothing of how much runs differ.
   */
  static Workload onNewInputs(Workload alone) {
    Program program = alone.readers().get(0).program();
    List<Run> runs = new ArrayList<>();
    for (int round = 0; round < 2 * LARGEST_INPUTS.size(); round++) {
      runs.add(new Run(0, new Reader(program, LARGEST_INPUTS.get(round / 2)), round, 0, true));
    }
    return new Workload(
        alone.name() + " on new inputs", alone.pacing(), runs, alone.slotsPerWorker());
  }

  void write() {
    double worstShown = 0;
    Table table = report.table("Affinities shown alone", "application", "published", "shown");
    for (Workload alone : plan.alone()) {
      Program program = alone.readers().get(0).program();
      double shown =
          trials
              .outcome(alone, Contender.CEILING)
              .savedVs(trials.outcome(alone, Contender.UNCACHED), Run::measured);
      table.row(program.title, ratio(program.affinity), ratio(shown));
      worstShown = Math.max(worstShown, Math.abs(shown - program.affinity));
    }
    report.figure("worstCalibrationError", worstShown);
    writeLearned();
  }

  /** The part that needs only the trials of {@link Contender#HALF_LEARNED}. */
  void writeLearned() {
    Table table =
        report.table(
            "Affinities learned",
            "application",
            "published",
            "learned alone",
            "learned in the mixes: median, spread");
    List<Double> errors = new ArrayList<>();
    for (Workload alone : plan.alone()) {
      Program program = alone.readers().get(0).program();
      double learned = learnedIn(onNewInputs(alone)).getOrDefault(program, Double.NaN);
      double[] inMixes =
          plan.mixes().stream()
              .mapToDouble(mix -> learnedIn(mix).getOrDefault(program, Double.NaN))
              .filter(Double::isFinite)
              .toArray();
      table.row(
          program.title,
          ratio(program.affinity),
          ratio(learned),
          inMixes.length == 0 ? "" : Samples.of(inMixes).format(3));
      if (!Double.isNaN(learned)) {
        errors.add(Math.abs(learned - program.affinity));
      }
    }
    report.figure(
        "worstAffinityError",
        errors.stream().max(Double::compare).orElse(Double.NaN),
        Target.atMost(0.1));
    report.figure("shareLearnedAlone", (double) errors.size() / plan.alone().size());
    report.figure(
        "shareLearnedInMixes",
        (double) plan.mixes().stream().mapToInt(mix -> learnedIn(mix).size()).sum()
            / plan.mixes().stream().mapToInt(mix -> programsOf(mix).size()).sum());
    report.figure(
        "misorderedAffinities",
        plan.mixes().stream().mapToInt(this::misorderedPairs).sum(),
        Target.atMost(0));
  }

  private static List<Program> programsOf(Workload mix) {
    return mix.readers().stream().map(Reader::program).distinct().toList();
  }

  /** By the values in use, so one that has learned nothing has the default. */
  private int misorderedPairs(Workload mix) {
    Map<Program, Double> learned = learnedIn(mix);
    List<Program> programs = programsOf(mix);
    double fallback = Affinities.DEFAULT.fallback().share();
    int pairs = 0;
    for (Program high : programs) {
      for (Program low : programs) {
        boolean inOrder =
            learned.getOrDefault(high, fallback) > learned.getOrDefault(low, fallback);
        if (high.affinity - low.affinity >= CLEAR_GAP && !inOrder) {
          pairs++;
          report.note(
              "%s has %s and %s out of order: %s."
                  .formatted(mix.name(), high.title, low.title, learned));
        }
      }
    }
    return pairs;
  }

  private Map<Program, Double> learnedIn(Workload workload) {
    return trials.outcome(workload, Contender.HALF_LEARNED).affinities();
  }
}
