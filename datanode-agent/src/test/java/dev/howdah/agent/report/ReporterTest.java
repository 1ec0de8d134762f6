package dev.howdah.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.cache.AccessLog;
import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.metrics.AgentMetrics;
import dev.howdah.agent.read.ClientRead;
import dev.howdah.agent.readahead.ReadAhead;
import dev.howdah.agent.readahead.SeekingVolumes;
import dev.howdah.agent.replica.VolumeLoad;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.agent.tier.CacheTiers;
import dev.howdah.agent.tier.TestTiers;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.link.transport.LinkLimits;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.Change;
import dev.howdah.proto.Contents;
import dev.howdah.proto.Loss;
import dev.howdah.proto.NetworkStatus;
import dev.howdah.proto.Report;
import dev.howdah.proto.Tier;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReporterTest {
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
  private final BlockPoolCache pool = TestTiers.pool("BP-1", registry);
  private final List<AgentMessage> sent = new ArrayList<>();
  private int willTake = Integer.MAX_VALUE;
  private CacheTier tier;
  private Reporter reporter;

  @BeforeEach
  void start(@TempDir Path folder) {
    Configuration site = new Configuration(false);
    site.set("howdah.tier.dram.capacity", "1m");
    site.set("howdah.tier.dram.kind", "copied");
    site.set("howdah.tier.dram.dirs", folder.toString());
    tier = TestTiers.of(site, "uuid", new Faults(registry)).dram();
    assertThat(tier.probe(false)).isEmpty();
    SeekingVolumes none =
        new SeekingVolumes(null, new VolumeLoad(), null, Clock.SYSTEM, new Faults(registry));
    ReadAhead readAhead = new ReadAhead(null, none, new AgentMetrics(registry));
    reporter =
        new Reporter(
            pool,
            new CacheTiers(List.of(tier)),
            readAhead.of(pool.id()),
            NetworkStatus::getDefaultInstance,
            Reporter.COPIES_PER_PAGE);
    pool.attach();
    pool.markRecovered();
    reporter.follow(
        new Reporter.Leader() {
          @Override
          public boolean isReady() {
            return sent.size() < willTake;
          }

          @Override
          public void send(AgentMessage.Builder message) {
            sent.add(message.build());
          }
        });
  }

  @Test
  void contentsGoInPagesAndChangesWaitBehindThem() {
    int copies = 2 * Reporter.COPIES_PER_PAGE + 1;
    for (long id = 0; id < copies; id++) {
      TestTiers.addCopy(pool, id, tier);
    }
    reporter.note(removal(-1));
    willTake = 1;
    reporter.flush(0);
    assertThat(sent).hasSize(1);
    reporter.note(removal(5));
    willTake = Integer.MAX_VALUE;
    reporter.flush(0);

    List<Contents> pages = sent.subList(0, 3).stream().map(AgentMessage::getContents).toList();
    assertThat(pages).extracting(Contents::getFirstPage).containsExactly(true, false, false);
    assertThat(pages).extracting(Contents::getLastPage).containsExactly(false, false, true);
    assertThat(pages).extracting(Contents::getTiersCount).containsExactly(1, 0, 0);
    assertThat(
            pages.stream()
                .flatMap(page -> page.getCopiesList().stream())
                .map(dev.howdah.proto.Copy::getBlockId)
                .distinct()
                .count())
        .isEqualTo(copies);
    assertThat(sent.get(3).getReport().getChangesList()).containsExactly(removal(5));
  }

  @Test
  void contentsWaitForRecovery() {
    pool.attach();
    reporter.flush(0);
    assertThat(sent).isEmpty();
    pool.markRecovered();
    reporter.flush(0);
    assertThat(sent).singleElement().matches(AgentMessage::hasContents);
  }

  @Test
  void idleAgentReportsEveryTwoSeconds() {
    for (long now = 0; now <= 6 * SECOND; now += SECOND / 40) {
      reporter.flush(now);
    }
    assertThat(sent.stream().filter(AgentMessage::hasReport)).hasSize(3);
  }

  @Test
  void busyAgentKeepsTheGapBetweenReportsAndLosesNothing() {
    reporter.setGap(Duration.ofSeconds(1));
    reporter.flush(0);
    sent.clear();
    for (long now = SECOND / 40; now <= 3 * SECOND; now += SECOND / 40) {
      read(now);
      reporter.note(removal(now));
      reporter.flush(now);
    }
    assertThat(sent)
        .extracting(message -> message.getReport().getAccessesCount())
        .containsExactly(40, 40, 40);
    assertThat(sent).allMatch(message -> message.getReport().getChangesCount() == 40);
  }

  @Test
  void fullReportDoesNotWaitForTheGap() {
    reporter.setGap(Duration.ofSeconds(1));
    reporter.flush(0);
    sent.clear();
    for (int count = 0; count <= Reporter.ACCESSES_PER_REPORT; count++) {
      read(0);
      reporter.flush(0);
    }
    assertThat(sent)
        .extracting(message -> message.getReport().getAccessesCount())
        .containsExactly(Reporter.ACCESSES_PER_REPORT);
  }

  @Test
  void noGapSilencesAnAgentForLongerThanIdlenessDoes() {
    reporter.setGap(Duration.ofHours(1));
    reporter.flush(0);
    read(0);
    reporter.flush(2 * SECOND);
    assertThat(sent).last().matches(message -> message.getReport().getAccessesCount() == 1);
  }

  @Test
  void tooManyChangesForAFrozenLeaderBecomeFreshContents() {
    reporter.flush(0);
    sent.clear();
    for (int id = 0; id <= Reporter.MAX_WAITING_CHANGES; id++) {
      reporter.note(removal(id));
    }
    reporter.flush(0);
    assertThat(sent).singleElement().matches(message -> message.getContents().getFirstPage());
  }

  @Test
  void accessesBeyondTheQueueOrTooOldAreCountedAndTheirBytesKept() {
    ReplicaVersion replica = new ReplicaVersion(pool.id(), 1, 1, 10);
    int accesses = AccessLog.CAPACITY + 100;
    for (int i = 0; i < accesses; i++) {
      new ClientRead(replica, 4, 0, "象".repeat(256), Clock.SYSTEM)
          .end(pool.accesses(), Tier.TIER_DRAM, 3, 7, i < 50 ? 0 : 3600 * SECOND);
    }
    while (!pool.accesses().isEmpty()) {
      reporter.flush(3600 * SECOND);
    }
    List<Report> reports = sent.stream().map(AgentMessage::getReport).toList();
    assertThat(reports.stream().mapToLong(Report::getDroppedAccesses).sum()).isEqualTo(150);
    assertThat(reports.stream().mapToLong(Report::getAccessesCount).sum())
        .isEqualTo(accesses - 150);
    assertThat(reports.stream().mapToLong(Report::getHitBytes).sum()).isEqualTo(3L * accesses);
    assertThat(reports.stream().mapToLong(Report::getMissBytes).sum()).isEqualTo(7L * accesses);
    assertThat(sent.stream().mapToInt(AgentMessage::getSerializedSize).max().orElseThrow())
        .isLessThan(LinkLimits.MESSAGE_BYTES);
  }

  private void read(long nowNanos) {
    new ClientRead(new ReplicaVersion(pool.id(), 1, 1, 10), 4, 0, "client", Clock.SYSTEM)
        .end(pool.accesses(), Tier.TIER_DRAM, 3, 7, nowNanos);
  }

  private static Change removal(long blockId) {
    return Change.newBuilder().setRemoved(Loss.newBuilder().setBlockId(blockId)).build();
  }
}
