package dev.howdah.bench.mix;

import static dev.howdah.bench.mix.Contender.HALF_LEARNED;

import dev.howdah.bench.Benchmark;
import dev.howdah.bench.Report;
import dev.howdah.bench.Session;
import java.io.IOException;
import java.util.List;

/** Only those trials of {@link MixBenchmark} in which affinities are learned. */
public final class LearningBenchmark implements Benchmark {
  @Override
  public void run(Session session, Report report) throws IOException, InterruptedException {
    Plan plan = session.quick() ? Plan.quick() : Plan.full();
    Trials trials = new Trials(session);
    plan.mixes().forEach(mix -> trials.add(mix, HALF_LEARNED));
    plan.alone().forEach(alone -> trials.add(AffinityReport.onNewInputs(alone), HALF_LEARNED));
    trials.run(List.of(HALF_LEARNED, HALF_LEARNED));

    new AffinityReport(plan, trials, report).writeLearned();
    report.note(
        "The disks, page caches, network and tasks' computing are modelled. The DataNodes time each"
            + " read by the real clock, so other work on the machine is noise in what is learned.");
  }
}
