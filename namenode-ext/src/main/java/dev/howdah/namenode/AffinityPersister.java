package dev.howdah.namenode;

import dev.howdah.base.runtime.Clock;
import dev.howdah.namenode.applications.Summary;
import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.coordinator.CoordinatorService;
import dev.howdah.namenode.store.SummaryStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Carries learned affinities between the coordinator and the store: in when the NameNode becomes
 * active, and out when a value changes. Mere counts are written seldom.
 */
final class AffinityPersister extends TermPersister<AffinityPersister.Progress> {
  private static final Duration PAUSE_AFTER_A_VALUE = Duration.ofSeconds(10);
  private static final Duration PAUSE_AFTER_A_COUNT = Duration.ofMinutes(5);

  /** Every write goes to the log of a ZooKeeper that failover needs. This is under 90 MB a day. */
  private static final Duration PAUSE_FOR_A_BYTE = Duration.ofMillis(1);

  record Progress(long revisions, long samples) {}

  private final SummaryStore store;
  private final Clock clock;
  private int savedBytes;
  private Progress saved = new Progress(0, 0);
  private long savedNanos;

  AffinityPersister(CoordinatorService coordinator, SummaryStore store, Clock clock) {
    super(coordinator);
    this.store = store;
    this.clock = clock;
    savedNanos = clock.nanoTime() - PAUSE_AFTER_A_VALUE.toNanos();
  }

  @Override
  Progress snapshot(Coordinator state) {
    return new Progress(state.applications().revisions(), state.applications().samples());
  }

  @Override
  void load() throws IOException {
    List<Summary> stored = store.load();
    coordinator.tell(state -> state.applications().restore(stored));
  }

  @Override
  void saveIfDue(Progress now, boolean stopping) throws IOException {
    if (now.samples() != saved.samples() && (stopping || isDue(now))) {
      savedBytes = store.save(coordinator.ask(state -> state.applications().summaries()));
      saved = now;
      savedNanos = clock.nanoTime();
    }
  }

  private boolean isDue(Progress now) {
    Duration pause =
        now.revisions() == saved.revisions() ? PAUSE_AFTER_A_COUNT : PAUSE_AFTER_A_VALUE;
    return clock.nanoTime() - savedNanos
        >= Math.max(pause.toNanos(), PAUSE_FOR_A_BYTE.toNanos() * savedBytes);
  }
}
