package dev.howdah.namenode;

import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.coordinator.CoordinatorService;
import dev.howdah.namenode.store.Store;
import dev.howdah.namenode.store.StoredDocument;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Units;
import dev.howdah.policy.cache.SizingTotals;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Carries the sums behind {@code -sizing} through a failover or a restart, but for the last minute.
 */
final class SizingPersister {
  private static final long LONGEST_PAUSE_SECONDS = 60;

  /** Young sums are stored sooner, so that never more than this part of their time is lost. */
  private static final int PAUSES_IN_AN_AGE = 20;

  /** Sums under another ranking say nothing of this one. */
  private record Stored(@Nullable String ranking, @Nullable SizingTotals totals) {}

  private record Snapshot(OptionalLong epoch, String ranking, SizingTotals totals) {
    static Snapshot of(Coordinator coordinator) {
      return new Snapshot(
          coordinator.epoch(),
          rankingOf(coordinator.policy()),
          coordinator.sizing().map(sizing -> sizing.totals().copy()).orElseGet(SizingTotals::new));
    }
  }

  private final CoordinatorService coordinator;
  private final StoredDocument<Stored> document;
  private OptionalLong loadedEpoch = OptionalLong.empty();
  private SizingTotals saved = new SizingTotals();

  SizingPersister(CoordinatorService coordinator, Store store, String blockPool) {
    this.coordinator = coordinator;
    document = new StoredDocument<>(store, "sizing-" + blockPool, Stored.class);
  }

  /** Call often. Nothing is written before what is stored has been read. */
  synchronized void sync(boolean stopping) throws IOException {
    Snapshot now = coordinator.ask(Snapshot::of);
    if (now.epoch().isEmpty()) {
      loadedEpoch = OptionalLong.empty();
    } else if (!now.epoch().equals(loadedEpoch)) {
      if (!stopping) {
        document.load().ifPresent(this::restore);
        loadedEpoch = now.epoch();
      }
    } else if (now.totals().reads() != saved.reads() && (stopping || isDue(now.totals()))) {
      document.save(new Stored(now.ranking(), now.totals()));
      saved = now.totals();
    }
  }

  private void restore(Stored stored) {
    SizingTotals totals = stored.totals();
    if (totals != null && totals.isWhole()) {
      saved = totals;
      coordinator.tell(
          state -> {
            if (rankingOf(state.policy()).equals(stored.ranking())) {
              state.sizing().ifPresent(sizing -> sizing.totals().add(totals));
            }
          });
    }
  }

  /** Also when the sums have started again, and so are younger than those that were saved. */
  private boolean isDue(SizingTotals totals) {
    long age = totals.observedSeconds();
    return Math.abs(age - saved.observedSeconds())
        > Math.min(LONGEST_PAUSE_SECONDS, age / PAUSES_IN_AN_AGE);
  }

  private static String rankingOf(Policy policy) {
    return Values.word(policy.ranking()) + " " + Units.formatDuration(policy.window());
  }
}
