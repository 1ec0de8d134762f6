package dev.howdah.namenode.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;

class GateTest {
  private record Unheeded(long blockId) implements Gate.Question {
    @Override
    public void pass() {}

    @Override
    public void refuse(boolean excluded) {}
  }

  @Test
  void questionsPastTheLimitAreCountedUnlessAFillWaits() {
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    Gate gate = new Gate((blockIds, exclusions, answer) -> {}, meters);
    Gate.Question question = new Unheeded(1);

    for (int count = 0; count < Gate.MAX_WAITING + 3; count++) {
      gate.ask(question, false);
    }
    gate.ask(question, true);

    assertThat(meters.counter("howdah.coordinator.lookups.dropped").count()).isEqualTo(3);
  }
}
