package dev.howdah.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.policy.Application;
import dev.howdah.proto.Steered;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.junit.jupiter.api.Test;

class SteeredCallersTest {
  private static final ApplicationId ID = ApplicationId.newInstance(1, 1);

  private final AtomicInteger dropped = new AtomicInteger();
  private final SteeredCallers callers =
      new SteeredCallers(
          id -> new Application("q", "ada", "root", "SPARK"), dropped::incrementAndGet);

  @Test
  void entryHoldsUntilTheLatestOfItsEnds() {
    callers.add(application(ID, 100), 0);
    callers.add(application(ID, 10), 50);
    assertThat(callers.covers(ID, 99)).isTrue();
    assertThat(callers.covers(ID, 100)).isFalse();
    callers.expire(100);
    assertThat(callers.size()).isZero();
  }

  @Test
  void userStandsForThatUsersApplicationsForAnHourAtMost() {
    callers.add(Steered.newBuilder().setUser("bob").setValidMillis(100).build(), 0);
    assertThat(callers.covers(ID, 0)).isFalse();
    callers.add(Steered.newBuilder().setUser("ada").setValidMillis(Long.MAX_VALUE).build(), 1);
    assertThat(callers.covers(ID, 3_600_000)).isTrue();
    assertThat(callers.covers(ID, 3_600_001)).isFalse();
  }

  @Test
  void namelessAndExcessEntriesAreDroppedButKnownOnesAreRenewed() {
    callers.add(Steered.getDefaultInstance(), 0);
    for (int i = 1; i <= SteeredCallers.MAX_CALLERS + 1; i++) {
      callers.add(application(ApplicationId.newInstance(1, i), 10), 0);
    }
    callers.add(application(ID, 100), 0);
    assertThat(dropped).hasValue(2);
    assertThat(callers.covers(ID, 50)).isTrue();
  }

  private static Steered application(ApplicationId id, long millis) {
    return Steered.newBuilder().setApplicationId(id.toString()).setValidMillis(millis).build();
  }
}
