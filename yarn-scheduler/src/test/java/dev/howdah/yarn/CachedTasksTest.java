package dev.howdah.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CachedTasksTest {
  private static final String HOST = "worker";

  private final CachedTasks tasks = new CachedTasks();
  private int withoutContainer;
  private int undelivered;

  @ParameterizedTest
  @MethodSource("seeds")
  void countStaysTrueHoweverGrantsAndCallsInterleave(long seed) {
    Random random = new Random(seed);
    int pendingInJob = 0;
    for (int call = 0; call < 500; call++) {
      int newlyCached = random.nextInt(3);
      pendingInJob += newlyCached;
      withoutContainer += newlyCached;
      tasks.beginCall();
      tasks.hint(HOST, pendingInJob);
      grantSome(random);
      int delivered = undelivered; // The scheduler fills the response.
      undelivered = 0;
      grantSome(random);
      for (int i = 0; i < delivered; i++) {
        tasks.onDelivered(HOST);
      }
      pendingInJob -= delivered;
      grantSome(random);
    }
  }

  @Test
  void grantThatIsNeverDeliveredIsForgotten() {
    tasks.hint(HOST, 1);
    tasks.onGranted(HOST);
    tasks.beginCall();
    assertThat(tasks.any()).isFalse();
    tasks.beginCall();
    assertThat(tasks.anyOn(HOST)).isTrue();
  }

  @Test
  void hostThatIsTakenBackIsNotNamedButKeepsItsGrants() {
    tasks.hint(HOST, 1);
    tasks.onGranted(HOST);
    tasks.onGranted("another");
    assertThat(tasks.hosts()).isOne();
    tasks.hint(HOST, 0);
    assertThat(tasks.hosts()).isZero();
    assertThat(tasks.names(HOST)).isFalse();
    tasks.hint(HOST, 3);
    assertThat(tasks.byHost()).containsOnlyKeys(HOST).containsEntry(HOST, 2);
  }

  static LongStream seeds() {
    return LongStream.range(0, 10);
  }

  private void grantSome(Random random) {
    assertThat(tasks.anyOn(HOST)).isEqualTo(withoutContainer > 0);
    while (withoutContainer > 0 && random.nextInt(3) == 0) {
      tasks.onGranted(HOST);
      withoutContainer--;
      undelivered++;
      assertThat(tasks.anyOn(HOST)).isEqualTo(withoutContainer > 0);
    }
  }
}
