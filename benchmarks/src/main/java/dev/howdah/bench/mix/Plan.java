package dev.howdah.bench.mix;

import static dev.howdah.bench.mix.Contender.HALF_HOWDAH;
import static dev.howdah.bench.mix.Contender.HALF_LARGE_TIER;
import static dev.howdah.bench.mix.Contender.HALF_LEARNED;
import static dev.howdah.bench.mix.Contender.HOWDAH;
import static dev.howdah.bench.mix.Contender.STOCK;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How much one run of the benchmark measures.
 *
 * @param lanes one contender for each cluster, which runs it and its like
 */
record Plan(
    List<Workload> published,
    List<Workload> arriving,
    Workload fitsPageCache,
    int readOnceRepeats,
    List<Workload> alone,
    List<Contender> lanes) {

  static Plan full() {
    return new Plan(
        IntStream.rangeClosed(1, 7).mapToObj(mix -> Workloads.published(mix, 5, 5)).toList(),
        List.of(Workloads.arriving()),
        Workloads.fitsPageCache(5, 5),
        3,
        Arrays.stream(Program.values()).map(program -> Workloads.alone(program, 3)).toList(),
        List.of(STOCK, HOWDAH, HOWDAH, HALF_HOWDAH, HALF_HOWDAH, HALF_LEARNED, HALF_LARGE_TIER));
  }

  /** One mix, so its figures are not comparable with a full run's. */
  static Plan quick() {
    return new Plan(
        List.of(Workloads.published(4, 2, 1)),
        List.of(),
        Workloads.fitsPageCache(2, 1),
        1,
        List.of(Workloads.alone(Program.GREP, 2), Workloads.alone(Program.AGGREGATION, 2)),
        List.of(STOCK, HOWDAH, HALF_HOWDAH, HALF_LEARNED, HALF_LARGE_TIER));
  }

  /** Every third mix, to save time. */
  List<Workload> backToBack() {
    return IntStream.iterate(0, place -> place < published.size(), place -> place + 3)
        .mapToObj(place -> published.get(place).backToBack())
        .toList();
  }

  List<Workload> mixes() {
    List<Workload> mixes = new ArrayList<>(published);
    mixes.addAll(arriving);
    return mixes;
  }
}
