package dev.howdah.it;

import static dev.howdah.it.FederatedCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.base.config.CoordinatorAddresses;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.DoorOuterClass;
import dev.howdah.proto.Lending;
import dev.howdah.proto.Link;
import dev.howdah.proto.SchedulerCommand;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Ports;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped agent, scheduler and coordinator, each hearing an emulated other release. */
class NeighbouringReleasesTest {
  private static final int BLOCKS = 4;
  private static final long TIER_BYTES = NumberedFile.roomFor(100);

  private static EmbeddedCluster cluster;
  private static FileSystem files;
  private static Readers readers;
  private static Interpreter interpreter;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    cluster =
        EmbeddedCluster.start(folder, Clusters.STEADY.withWorkers(1).withDramBytes(TIER_BYTES));
    int hidden = Ports.unused();
    cluster.restartNameNode(Map.of("howdah.coordinator.port", "" + hidden));
    interpreter =
        new Interpreter(
            CoordinatorAddresses.all(cluster.configuration()).get(0).getPort(),
            InetSocketAddress.createUnresolved("localhost", hidden),
            cluster.configuration());
    cluster.awaitPlugins();
    files = cluster.fileSystem();
    readers = new Readers(cluster);
  }

  @AfterAll
  static void stop() throws Exception {
    interpreter.close();
    cluster.close();
  }

  @AfterEach
  void noDaemonHadAFault() throws Exception {
    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    assertThat(beans.queryNames(new ObjectName("howdah.*:name=howdahFaults*,*"), null))
        .isNotEmpty()
        .allSatisfy(kind -> assertThat(beans.getAttribute(kind, "Count")).isEqualTo(0L));
  }

  @Test
  void everyPublishedMethodFieldAndValueIsAsItWas() throws IOException {
    assertThat(
            Schema.of(
                Link.getDescriptor(), DoorOuterClass.getDescriptor(), Lending.getDescriptor()))
        .containsAll(Releases.publishedSchema());
  }

  @Test
  void nothingNeedsAFieldThatTheEarlierReleaseLacks() throws Exception {
    assertThatCachingAndSchedulingWork("/earlier", Releases.earlier());
  }

  @Test
  void fieldsMessagesAndValuesOfALaterReleaseArePassedOver() throws Exception {
    assertThatCachingAndSchedulingWork("/later", Releases.later());

    assertThat(interpreter.heard)
        .as("an order for an unknown tier is answered")
        .anyMatch(
            message ->
                message instanceof AgentMessage own
                    && own.getReport().getChangesList().stream()
                        .anyMatch(
                            change ->
                                change.getFillFailed().getBlockId()
                                    == Releases.BLOCK_IN_NEW_TIER + 1));
  }

  @Test
  void inAnUnknownModeAnAgentServesNothingAndKeepsItsCopies() throws Exception {
    reconnect(List::of);
    NumberedFile file = cache("/mode");

    reconnect(
        original -> {
          if (original instanceof AgentCommand command && command.hasSettings()) {
            var settings = command.getSettings().toBuilder().setModeValue(Releases.NEW);
            return List.of(command.toBuilder().setSettings(settings).build());
          }
          return List.of(original);
        });
    assertThat(readers.read(files, file)).isZero();

    reconnect(List::of);
    assertThat(readers.read(files, file)).isGreaterThanOrEqualTo(file.bytes());
  }

  private static void assertThatCachingAndSchedulingWork(String name, Interpreter.Dialect dialect)
      throws Exception {
    reconnect(dialect);
    int streams = interpreter.streams();

    NumberedFile file = cache(name);
    assertThat(readers.read(files, file)).isGreaterThanOrEqualTo(file.bytes());
    assertThat(cluster.rest().status().capacityBytes()).isEqualTo(TIER_BYTES);
    new AdminShell(cluster.configuration()).succeed("-evict", name);
    patiently().until(() -> readers.read(files, file) == 0);
    for (int enabled : List.of(0, 1)) {
      cluster.rest().putPolicy("scheduling: {enabled: " + (enabled == 1) + "}");
      patiently().until(() -> SchedulerGauges.value("Enabled") == enabled);
    }

    assertThat(interpreter.streams()).as("no stream was ended").isEqualTo(streams);
    assertThat(cluster.rest().send("GET", "metrics", "").body())
        .contains("cause=\"connected\"")
        .doesNotContain("cause=\"gap\"");
  }

  private static void reconnect(Interpreter.Dialect dialect) throws Exception {
    interpreter.startOver(dialect);
    patiently()
        .untilAsserted(
            () ->
                assertThat(interpreter.heard)
                    .anyMatch(SchedulerCommand.class::isInstance)
                    .anyMatch(each -> each instanceof AgentMessage own && own.hasContents()));
    cluster.awaitPlugins();
  }

  private static NumberedFile cache(String name) throws IOException {
    NumberedFile file = new NumberedFile(name, 1, BLOCKS).writeTo(files);
    patiently()
        .until(
            () -> {
              readers.read(files, file);
              return file.cachedHosts(files).size() == BLOCKS;
            });
    return file;
  }
}
