package dev.howdah.bench.mix;

import dev.howdah.bench.Samples;
import dev.howdah.bench.mix.Workload.Run;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one trial measured.
 *
 * @param stretch the real time that it took over its modelled time
 * @param affinities those that the coordinator had learned at the end
 */
record Outcome(
    List<Result> results,
    long fills,
    long fillsFromDisk,
    double stretch,
    Map<Program, Double> affinities) {
  /** One job, with its runtime at full scale. */
  record Result(Run run, double seconds, List<BlockRead> reads) {}

  /** This and a repeat of the same trial. */
  Outcome plus(Outcome repeat) {
    return new Outcome(
        Stream.concat(results.stream(), repeat.results.stream()).toList(),
        fills + repeat.fills,
        fillsFromDisk + repeat.fillsFromDisk,
        Math.max(stretch, repeat.stretch),
        repeat.affinities);
  }

  /** One less the mean, over the applications, of each one's runtime over the baseline's. */
  double savedVs(Outcome baseline, Predicate<Run> counted) {
    return 1
        - results.stream()
            .map(Result::run)
            .filter(counted)
            .mapToInt(Run::stream)
            .distinct()
            .mapToDouble(
                stream -> {
                  Predicate<Run> own = counted.and(run -> run.stream() == stream);
                  return seconds(own).mean() / baseline.seconds(own).mean();
                })
            .average()
            .orElseThrow();
  }

  /** The saving of each measured round on its own. */
  Samples savedByRoundVs(Outcome baseline) {
    return Samples.of(
        results.stream()
            .map(Result::run)
            .filter(Run::measured)
            .mapToInt(Run::round)
            .distinct()
            .mapToDouble(round -> savedVs(baseline, run -> run.round() == round)));
  }

  /** Each application's mean runtime. */
  String toText() {
    return results.stream()
        .mapToInt(each -> each.run().stream())
        .distinct()
        .sorted()
        .mapToDouble(stream -> seconds(run -> run.measured() && run.stream() == stream).mean())
        .mapToObj(mean -> String.format(Locale.ROOT, "%.1f s", mean))
        .collect(Collectors.joining(", "));
  }

  Samples seconds(Predicate<Run> counted) {
    return Samples.of(
        results.stream().filter(each -> counted.test(each.run())).mapToDouble(Result::seconds));
  }

  Stream<BlockRead> reads(Predicate<Run> counted) {
    return results.stream()
        .filter(each -> counted.test(each.run()))
        .flatMap(each -> each.reads().stream());
  }
}
