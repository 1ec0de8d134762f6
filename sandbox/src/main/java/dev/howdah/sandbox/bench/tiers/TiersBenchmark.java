package dev.howdah.sandbox.bench.tiers;

import dev.howdah.sandbox.bench.Benchmark;
import dev.howdah.sandbox.bench.Report;
import dev.howdah.sandbox.bench.Session;
import java.io.IOException;

/** What a second, larger tier gains and costs, and how well a tier uses its room. */
public final class TiersBenchmark implements Benchmark {
  @Override
  public void run(Session session, Report report) throws IOException, InterruptedException {
    WorkingSets.run(session, report);
    RoomUse.run(session, report);
  }
}
