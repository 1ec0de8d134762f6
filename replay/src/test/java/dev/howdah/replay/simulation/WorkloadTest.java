package dev.howdah.replay.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.policy.Policy;
import dev.howdah.replay.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Also prints the figures that docs/ranking.md shows. */
final class WorkloadTest {
  private static final long SEED = Long.getLong("seed", 1);

  @ParameterizedTest
  @EnumSource(Workload.class)
  void adaptiveIsCloseToTheBestGeneralPolicyOrBetter(Workload workload, @TempDir Path folder)
      throws IOException {
    TraceWriter writer = new TraceWriter();
    workload.write(writer, new Random(SEED));
    try (Trace trace = writer.read(folder)) {
      Simulator unannounced = simulator(trace, false);
      for (int blocks : workload.capacitiesInBlocks) {
        long bytes = blocks * TraceWriter.BLOCK_BYTES;
        double best = 0;
        for (String general : List.of("lru", "arc", "s3fifo", "wtinylfu")) {
          best = Math.max(best, unannounced.run(general, bytes).weightedHitShare());
        }
        double without = unannounced.run("adaptive", bytes).weightedHitShare();
        double with = simulator(trace, true).run("adaptive", bytes).weightedHitShare();
        System.out.printf(
            "%s, %d blocks: best general %.1f, adaptive %.1f (%.2f), with announcements %.1f%n",
            workload, blocks, 100 * best, 100 * without, without / best, 100 * with);

        assertThat(best).isPositive();
        assertThat(List.of(without / best, with / best))
            .as("%s at %d blocks, seed %d", workload, blocks, SEED)
            .allMatch(ratio -> ratio >= 0.95);
      }
    }
  }

  private static Simulator simulator(Trace trace, boolean announce) {
    return new Simulator(
        trace,
        new Simulator.Tuning(Policy.DEFAULT.window(), List.of(), 1_000_000, announce),
        null,
        progress -> {});
  }
}
