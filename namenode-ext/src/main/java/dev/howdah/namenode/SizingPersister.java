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
import org.jspecify.annotations.Nullable;

/**
 * Carries the sums behind {@code -sizing} through a failover or a restart, but for the last minute.
 */
final class SizingPersister extends TermPersister<SizingPersister.Snapshot> {
  private static final long LONGEST_PAUSE_SECONDS = 60;

  /** Young sums are stored sooner, so that never more than this part of their time is lost. */
  private static final int PAUSES_IN_AN_AGE = 20;

  /** Sums under another ranking say nothing of this one. */
  private record Stored(@Nullable String ranking, @Nullable SizingTotals totals) {}

  record Snapshot(String ranking, SizingTotals totals) {}

  private final StoredDocument<Stored> document;
  private SizingTotals saved = new SizingTotals();

  SizingPersister(CoordinatorService coordinator, Store store, String blockPool) {
    super(coordinator);
    document = new StoredDocument<>(store, "sizing-" + blockPool, Stored.class);
  }

  @Override
  Snapshot snapshot(Coordinator state) {
    return new Snapshot(
        rankingOf(state.policy()),
        state.sizing().map(sizing -> sizing.totals().copy()).orElseGet(SizingTotals::new));
  }

  @Override
  void load() throws IOException {
    document.load().ifPresent(this::restore);
  }

  @Override
  void saveIfDue(Snapshot now, boolean stopping) throws IOException {
    if (now.totals().reads() != saved.reads() && (stopping || isDue(now.totals()))) {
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
