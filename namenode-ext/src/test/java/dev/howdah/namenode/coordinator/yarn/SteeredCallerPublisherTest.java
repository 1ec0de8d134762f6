package dev.howdah.namenode.coordinator.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.link.Peer;
import dev.howdah.namenode.coordinator.FakeCluster;
import dev.howdah.namenode.locations.BlockLocationEventQueue.BlockLocationEvent;
import dev.howdah.namenode.locations.ClusterLoad;
import dev.howdah.proto.Load;
import dev.howdah.proto.SchedulerCommand;
import dev.howdah.proto.SchedulerMessage;
import dev.howdah.proto.Steered;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SteeredCallerPublisherTest {
  private static final String ID = "application_1700000000000_0007";

  private final FakeCluster cluster = new FakeCluster(100);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SPARK_CLIENT_" + ID,
        "SPARK_APPMASTER_" + ID + "_1_application_1700000000000_0002",
        "SPARK_CLIENT_" + ID + ",clientPort:4711",
        "tez_v:vertex_1700000000000_0007_1_00",
        "tez_appmaster_appattempt_1700000000000_0007_000001"
      })
  void applicationIsFoundInTheContext(String context) {
    list(context, true);
    assertThat(told()).extracting(Steered::getApplicationId).containsExactly(ID);
    assertThat(cluster.toScheduler)
        .last()
        .matches(last -> last.getEpoch() == 1 && last.getBlockPool().equals("pool"))
        .matches(last -> !last.hasSettings());
  }

  @Test
  void userStandsInWhenNoApplicationIsNamed() {
    list("SPARK_DRIVER_local-1700000000000", true);
    assertThat(told()).extracting(Steered::getUser).containsExactly("alice");
  }

  @Test
  void listingThatWasLeftWholeSteersNobody() {
    list("SPARK_CLIENT_" + ID, false);
    assertThat(told()).isEmpty();
  }

  @Test
  void isToldAgainOnlyWhenHalfItsTimeHasPassed() {
    list(ID, true);
    cluster.pass(Duration.ofMinutes(4));
    list(ID, true);
    assertThat(told()).hasSize(1);
    cluster.pass(Duration.ofMinutes(1));
    list(ID, true);
    assertThat(told()).hasSize(2);
  }

  @Test
  void newTermRepeatsWhatStillHoldsWithTheTimeThatIsLeft() {
    list("application_1700000000000_0001", true);
    cluster.pass(Duration.ofMinutes(7));
    list(ID, true);
    cluster.pass(Duration.ofMinutes(4));
    cluster.toScheduler.clear();
    cluster.coordinator.activate(2, "pool");
    assertThat(told())
        .containsExactly(Steered.newBuilder().setApplicationId(ID).setValidMillis(360_000).build());
  }

  @Test
  void onlyTheLatestAreKeptAndCommandsStaySmall() {
    for (int i = 0; i < SteeredCallerPublisher.MAX_CALLERS + 5; i++) {
      list(String.format("application_1700000000000_%04d", i), true);
    }
    cluster.toScheduler.clear();
    cluster.coordinator.activate(2, "pool");
    assertThat(told()).hasSize(SteeredCallerPublisher.MAX_CALLERS);
    assertThat(told().get(0).getApplicationId()).endsWith("_0005");
    assertThat(cluster.toScheduler).allMatch(command -> command.getSteeredCount() <= 1000);
  }

  @Test
  void coordinatorIsWokenOnceForManyListings() {
    AtomicInteger wakings = new AtomicInteger();
    cluster.locationEvents.onNarrowed(wakings::incrementAndGet);
    cluster.locationEvents.add(
        new BlockLocationEvent(new long[] {1}, true, "alice", ID, true, "", "", null));
    list(ID, true);
    list(ID, false);
    assertThat(wakings).hasValue(1);
    list(ID, true);
    assertThat(wakings).hasValue(2);
  }

  @Test
  void loadStandsUntilItsStreamReplacesItOrCloses() {
    ClusterLoad load = cluster.view.load();
    var one = cluster.coordinator.acceptScheduler(new Deaf());
    var other = cluster.coordinator.acceptScheduler(new Deaf());
    one.onMessage(
        SchedulerMessage.newBuilder().setLoad(Load.newBuilder().addFullHosts("W1")).build());
    other.onMessage(SchedulerMessage.newBuilder().setLoad(Load.newBuilder().setBusy(true)).build());
    other.onMessage(SchedulerMessage.getDefaultInstance());
    assertThat(load.latestFor("").hasRoomOn("w2")).isFalse();

    other.onClosed();
    assertThat(load.latestFor("").hasRoomOn("w2")).isTrue();
    assertThat(load.latestFor("").hasRoomOn("w1")).isFalse();
    one.onMessage(SchedulerMessage.newBuilder().setLoad(Load.getDefaultInstance()).build());
    assertThat(load.latestFor("").hasRoomOn("w1")).isTrue();
  }

  @Test
  void hostWithNoNodeManagerHasNoRoom() {
    for (String host : List.of("W1", "w2")) {
      cluster
          .coordinator
          .acceptScheduler(new Deaf())
          .onMessage(
              SchedulerMessage.newBuilder().setLoad(Load.newBuilder().addOpenHosts(host)).build());
    }
    assertThat(List.of("w1", "W2", "storage1"))
        .filteredOn(cluster.view.load().latestFor("")::hasRoomOn)
        .containsExactly("w1", "W2");
  }

  private static final class Deaf implements Peer<SchedulerCommand> {
    @Override
    public boolean isReady() {
      return true;
    }

    @Override
    public void send(SchedulerCommand command) {}

    @Override
    public void close(String reason) {}
  }

  private void list(String context, boolean narrowed) {
    cluster.locationEvents.add(
        new BlockLocationEvent(new long[] {1}, true, "alice", context, narrowed, "", "", null));
    cluster.coordinator.catchUp();
  }

  private List<Steered> told() {
    return cluster.toScheduler.stream().flatMap(each -> each.getSteeredList().stream()).toList();
  }
}
