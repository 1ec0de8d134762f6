package dev.howdah.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.howdah.agent.FillJob.Abandoned;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.agent.tier.Tiers;
import dev.howdah.base.Faults;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Loss.Reason;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class FillPaceTest {
  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private final Traffic.Volume volume = new Traffic.Volume();

  @Test
  void onlyAFillThatNeedsTheDiskYieldsToItsReadersAndItIsNotStarved() throws Abandoned {
    volume.enter();
    assertThat(pace(job(false)).awaitTurn(1000, true)).as("just read").isFalse();
    assertThat(pace(job(true)).awaitTurn(1000, false)).as("from a copy").isFalse();
    FillPace warming = pace(job(true));
    assertThat(warming.awaitTurn(1000, true)).isTrue();
    assertThat(warming.awaitTurn(1000, true)).as("within the same MiB").isFalse();

    volume.leave(System.nanoTime() - 1_000_000_000);
    assertThat(pace(job(true)).awaitTurn(1000, true)).as("an idle disk").isFalse();
  }

  @Test
  void cancelledFillStopsAtItsNextTurn() throws Abandoned {
    FillJob job = job(true);
    FillPace pace = pace(job);
    job.cancel(Reason.REASON_EVICTED);
    assertThatThrownBy(() -> pace.awaitTurn(1, true)).hasMessage("REASON_EVICTED");
  }

  private FillJob job(boolean whole) {
    FileTier tier = Tiers.of(new Configuration(false), "uuid", new Faults(registry)).get(0);
    Pool pool = new Pool("BP", new Meters(registry));
    return new FillJob(pool, Fill.newBuilder().setWhole(whole).build(), tier, null);
  }

  private FillPace pace(FillJob job) throws Abandoned {
    FillPace pace = new FillPace(job, new Pacer(0, System.nanoTime()), volume);
    pace.awaitRoom(1, () -> Optional.of("room"));
    return pace;
  }
}
