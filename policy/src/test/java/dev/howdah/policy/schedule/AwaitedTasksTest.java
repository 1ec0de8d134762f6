package dev.howdah.policy.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class AwaitedTasksTest {
  private final AwaitedTasks tasks = AwaitedTasks.ofSingleTasks();

  @Test
  void tasksBeyondTheirHostsRoomGoFirstAndTheRestWait() {
    Map<String, Integer> room = Map.of("idle", 8, "tight", 2, "full", 0);
    tasks.survey(Map.of("idle", 3, "tight", 3, "full", 1), room::get, 10, 2);
    tasks.launchedElsewhere();
    assertThat(tasks.isWorthAWait(20)).isFalse();
    tasks.launchedElsewhere();
    assertThat(tasks.isWorthAWait(20)).isTrue();
  }

  @Test
  void strandedTaskThatAlreadyHasAContainerDoesNotEndTheWait() {
    tasks.survey(Map.of("a", 3), host -> 2, 10, 2);
    assertThat(tasks.isWorthAWait(3)).isFalse();
    assertThat(tasks.isWorthAWait(2)).isTrue();
  }

  @Test
  void nothingIsAwaitedOnceThoseHaveLaunched() {
    tasks.survey(Map.of("a", 2), host -> 2, 10, 2);
    tasks.launchedOn("a");
    assertThat(tasks.isWorthAWait(5)).isTrue();
    tasks.launchedOn("a");
    assertThat(tasks.isWorthAWait(4)).isFalse();
  }

  @Test
  void crowdedHostIsNotAwaitedUntilItsBacklogIsGone() {
    assertThat(waitsFor(Map.of("a", 50))).isFalse();
    assertThat(waitsFor(Map.of("a", 2))).isFalse();
    assertThat(waitsFor(Map.of())).isFalse();
    assertThat(waitsFor(Map.of("a", 2))).isTrue();
  }

  @Test
  void largeJobThatIsSpreadEvenlyCrowdsNoHost() {
    assertThat(waitsFor(Map.of("a", 50, "b", 60, "c", 40, "d", 55))).isTrue();
  }

  @Test
  void jobThatIsTinyBesideItsClusterDoesNotWait() {
    tasks.survey(Map.of("a", 1, "b", 2), host -> 8, 200, 2);
    assertThat(tasks.isWorthAWait(3)).isFalse();
  }

  @Test
  void largerJobWaitsToItsLastTask() {
    tasks.survey(Map.of("a", 2, "b", 2), host -> 8, 200, 2);
    assertThat(tasks.isWorthAWait(4)).isTrue();
    tasks.survey(Map.of("a", 1), host -> 8, 200, 2);
    assertThat(tasks.isWorthAWait(1)).isTrue();
  }

  @Test
  void oneContainerThatWillRunManyTasksIsWorthAWait() {
    AwaitedTasks executors = AwaitedTasks.ofReusedContainers();
    executors.survey(Map.of("a", 1), host -> 8, 200, 2);
    assertThat(executors.isWorthAWait(1)).isTrue();
  }

  private boolean waitsFor(Map<String, Integer> cached) {
    tasks.survey(cached, host -> 100, 4, 2);
    return tasks.isWorthAWait(cached.values().stream().mapToInt(each -> each).sum());
  }
}
