package dev.howdah.bench.mix;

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
import static dev.howdah.bench.mix.Contender.UNCACHED;

import dev.howdah.bench.Benchmark;
import dev.howdah.bench.Report;
import dev.howdah.bench.Session;
import java.io.IOException;
import java.util.List;

/** The published mixes, on real HDFS and Howdah over modelled disks. See docs/performance.md. */
public final class MixBenchmark implements Benchmark {
  static final List<Contender> FULL_MEMORY =
      List.of(HOWDAH, ONE_AFFINITY, LRU, DIRECTIVES, Contender.SKIP_RULE, CEILING);
  static final List<Contender> HALF_MEMORY =
      List.of(
          HALF_HOWDAH,
          HALF_ONE_AFFINITY,
          HALF_LARGE_TIER,
          Contender.HALF_CACHE_ALONE,
          HALF_LEARNED);

  @Override
  public void run(Session session, Report report) throws IOException, InterruptedException {
    Plan plan = session.quick() ? Plan.quick() : Plan.full();
    Trials trials = new Trials(session);
    for (Workload mix : plan.mixes()) {
      FULL_MEMORY.forEach(contender -> trials.add(mix, contender));
      trials.add(mix, STOCK, HALF_STOCK);
      HALF_MEMORY.forEach(contender -> trials.add(mix, contender));
    }
    plan.backToBack().forEach(mix -> trials.add(mix, STOCK, HOWDAH));
    for (int repeat = 0; repeat < plan.readOnceRepeats(); repeat++) {
      trials.add(Workloads.readOnce(), STOCK, HOWDAH);
    }
    trials.add(plan.fitsPageCache(), STOCK, HOWDAH);
    plan.alone().forEach(alone -> trials.add(alone, UNCACHED, CEILING));
    plan.alone().forEach(alone -> trials.add(AffinityReport.onNewInputs(alone), HALF_LEARNED));
    trials.run(plan.lanes());

    new MixReport(plan, trials, report).write();
    new AffinityReport(plan, trials, report).write();
    report.note(
        "The disks, page caches, network, loads ahead and tasks' computing are modelled, and runtimes are in"
            + " modelled time. HDFS, its clients, Howdah's plugins, the skip rule and the read-ahead planner are real.");
    report.note(
        "Trials ran side by side on %d clusters of %d workers."
            .formatted(plan.lanes().size(), Scale.WORKERS));
  }
}
