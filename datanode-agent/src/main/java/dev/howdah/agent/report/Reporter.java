package dev.howdah.agent.report;

import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.readahead.BlockPoolReadAhead;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.agent.tier.CacheTiers;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.Change;
import dev.howdah.proto.Contents;
import dev.howdah.proto.NetworkStatus;
import dev.howdah.proto.Report;
import dev.howdah.proto.TierStatus;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells a block pool's leader what the agent holds, and then what changes. For the link thread.
 *
 * <p>It sends only while the stream is ready. Changes are kept only for a leader that has the
 * contents they apply to; if too many pile up, the contents are sent afresh in their place.
 */
public final class Reporter {
  /** The stream of the pool's leader. */
  interface Leader {
    boolean isReady();

    void send(AgentMessage.Builder message);
  }

  public static final int COPIES_PER_PAGE = 4096;
  static final int MAX_WAITING_CHANGES = 65_536;

  private static final int CHANGES_PER_REPORT = 4096;

  /** With the longest client names this is still within the link's limit on a message. */
  static final int ACCESSES_PER_REPORT = 4096;

  private static final long IDLE_NANOS = Duration.ofSeconds(2).toNanos();

  private final BlockPoolCache pool;
  private final List<CacheTier> tiers;
  private final BlockPoolReadAhead readAhead;
  private final Supplier<NetworkStatus> network;
  private final int copiesPerPage;
  private final Queue<Change> changes = new ArrayDeque<>();
  private @Nullable Leader leader;
  private boolean fullReportOwed;
  private @Nullable Iterator<CachedReplica> unsentCopies;
  private List<TierStatus> reportedTiers = List.of();
  private NetworkStatus reportedNetwork = NetworkStatus.getDefaultInstance();
  private long reportedNanos;
  private long gapNanos;

  public Reporter(
      BlockPoolCache pool,
      CacheTiers tiers,
      BlockPoolReadAhead readAhead,
      Supplier<NetworkStatus> network,
      int copiesPerPage) {
    this.network = network;
    this.readAhead = readAhead;
    this.copiesPerPage = copiesPerPage;
    this.pool = pool;
    this.tiers = tiers.configured();
  }

  public @Nullable Leader leader() {
    return leader;
  }

  void follow(@Nullable Leader newLeader) {
    leader = newLeader;
    startOver();
  }

  /** News waits until this long after the last report, unless it fills one. */
  void setGap(Duration gap) {
    gapNanos = gap.toNanos();
  }

  void note(Change change) {
    if (changes.size() >= MAX_WAITING_CHANGES) {
      startOver();
    } else if (leader != null && !fullReportOwed) {
      changes.add(change);
    }
  }

  void flush(long nowNanos) {
    pool.accesses().expire(nowNanos);
    if (pool.takeLateCopies() || !pool.isReady()) {
      startOver();
      return;
    }
    while (leader != null && leader.isReady()) {
      if (fullReportOwed || unsentCopies != null) {
        leader.send(AgentMessage.newBuilder().setContents(nextPage()));
      } else if (isDue(nowNanos - reportedNanos)) {
        leader.send(AgentMessage.newBuilder().setReport(nextReport()));
        if (changes.isEmpty()) {
          reportedNanos = nowNanos;
          return; // Or busy readers would get a report each, and keep this thread for ever.
        }
      } else {
        return;
      }
      reportedNanos = nowNanos;
    }
  }

  private void startOver() {
    fullReportOwed = true;
    unsentCopies = null;
    changes.clear();
    readAhead.startOver();
  }

  private boolean isDue(long silentNanos) {
    return silentNanos >= IDLE_NANOS
        || changes.size() >= CHANGES_PER_REPORT
        || pool.accesses().size() >= ACCESSES_PER_REPORT
        || (silentNanos >= gapNanos && hasNews());
  }

  private boolean hasNews() {
    return !changes.isEmpty()
        || !pool.accesses().isEmpty()
        || readAhead.log().hasNews()
        || network.get().getBusyPercent() != reportedNetwork.getBusyPercent()
        || !statuses().equals(reportedTiers);
  }

  private Contents.Builder nextPage() {
    Contents.Builder page = Contents.newBuilder();
    Iterator<CachedReplica> rest = unsentCopies;
    if (rest == null) {
      fullReportOwed = false;
      readAhead.startOver();
      rest = pool.liveCopies().iterator();
      reportedTiers = statuses();
      page.setFirstPage(true).addAllTiers(reportedTiers);
    }
    while (rest.hasNext() && page.getCopiesCount() < copiesPerPage) {
      page.addCopies(rest.next().describe());
    }
    unsentCopies = rest.hasNext() ? rest : null;
    return page.setLastPage(!rest.hasNext());
  }

  private Report.Builder nextReport() {
    reportedTiers = statuses();
    reportedNetwork = network.get();
    Report.Builder report =
        Report.newBuilder().addAllTiers(reportedTiers).setNetwork(reportedNetwork);
    while (!changes.isEmpty() && report.getChangesCount() < CHANGES_PER_REPORT) {
      report.addChanges(changes.remove());
    }
    readAhead.log().drainTo(report);
    // An access must not overtake the change that explains it.
    pool.accesses().drainTo(report, changes.isEmpty() ? ACCESSES_PER_REPORT : 0, pool);
    return report;
  }

  private List<TierStatus> statuses() {
    return tiers.stream().map(tier -> tier.status(pool.id())).toList();
  }
}
