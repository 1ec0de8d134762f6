package dev.howdah.namenode;

import dev.howdah.base.runtime.Clock;
import dev.howdah.namenode.applications.Applications;
import dev.howdah.namenode.applications.Summary;
import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.coordinator.CoordinatorService;
import dev.howdah.namenode.store.SummaryStore;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;

/**
 * Carries learned affinities between the coordinator and the store: in when the NameNode becomes
 * active, and out when a value changes. Mere counts are written seldom.
 */
final class AffinityPersister {
  private static final Duration PAUSE_AFTER_A_VALUE = Duration.ofSeconds(10);
  private static final Duration PAUSE_AFTER_A_COUNT = Duration.ofMinutes(5);

  /** Every write goes to the log of a ZooKeeper that failover needs. This is under 90 MB a day. */
  private static final Duration PAUSE_FOR_A_BYTE = Duration.ofMillis(1);

  private record Progress(OptionalLong epoch, long revisions, long samples) {
    static Progress of(Coordinator coordinator) {
      Applications applications = coordinator.applications();
      return new Progress(coordinator.epoch(), applications.revisions(), applications.samples());
    }
  }

  private final CoordinatorService coordinator;
  private final SummaryStore store;
  private final Clock clock;
  private OptionalLong loadedEpoch = OptionalLong.empty();
  private int savedBytes;
  private Progress saved = new Progress(OptionalLong.empty(), 0, 0);
  private long savedNanos;

  AffinityPersister(CoordinatorService coordinator, SummaryStore store, Clock clock) {
    this.clock = clock;
    savedNanos = clock.nanoTime() - PAUSE_AFTER_A_VALUE.toNanos();
    this.coordinator = coordinator;
    this.store = store;
  }

  /** Call often. Nothing is written before what is stored has been read. */
  synchronized void sync(boolean stopping) throws IOException {
    Progress now = coordinator.ask(Progress::of);
    if (now.epoch().isEmpty()) {
      loadedEpoch = OptionalLong.empty();
    } else if (!now.epoch().equals(loadedEpoch)) {
      if (!stopping) {
        List<Summary> stored = store.load();
        coordinator.tell(state -> state.applications().restore(stored));
        loadedEpoch = now.epoch();
      }
    } else if (now.samples() != saved.samples() && (stopping || isDue(now))) {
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
