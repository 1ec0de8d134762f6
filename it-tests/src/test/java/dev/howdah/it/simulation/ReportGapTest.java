package dev.howdah.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.DrivenAgent;
import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.AgentSettings;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Resync;
import dev.howdah.proto.Tier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportGapTest {
  private final List<AgentMessage> sent = new ArrayList<>();

  /** A coordinator of an earlier release names no gap, which reads as 0. */
  @ParameterizedTest
  @CsvSource({"0, 400", "1000, 10"})
  void busyAgentReportsAsOftenAsItsCoordinatorAllows(
      int gapMillis, int reports, @TempDir Path folder) {
    World world = new World(1, Weather.LATE, folder.resolve("tier"));
    DrivenAgent agent = new DrivenAgent(world, "node", Map.of(Tier.TIER_DRAM, World.MIB));
    Conversation<AgentCommand> link = agent.greet(new Recorder());
    AgentSettings.Builder settings =
        AgentSettings.newBuilder().setMode(Mode.MODE_OBSERVE).setReportGapMillis(gapMillis);
    link.onMessage(command().setSettings(settings).build());
    link.onMessage(command().setResync(Resync.getDefaultInstance()).build());
    world.every(5, () -> true, () -> agent.read(1, 0, 1, "client"));
    world.run(Duration.ofSeconds(10), () -> {});

    sent.clear();
    world.run(Duration.ofSeconds(10), () -> {});

    assertThat(sent.size()).isBetween(reports, reports + reports / 10);
    assertThat(sent.stream().mapToInt(message -> message.getReport().getAccessesCount()).sum())
        .isBetween(1990, 2010);
  }

  private static AgentCommand.Builder command() {
    return AgentCommand.newBuilder().setEpoch(1).setBlockPool(World.POOL);
  }

  private final class Recorder implements Peer<AgentMessage> {
    @Override
    public boolean isReady() {
      return true;
    }

    @Override
    public void send(AgentMessage message) {
      sent.add(message);
    }

    @Override
    public void close(String reason) {
      throw new AssertionError(reason);
    }
  }
}
