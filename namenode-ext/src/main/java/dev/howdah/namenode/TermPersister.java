package dev.howdah.namenode;

import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.coordinator.CoordinatorService;
import java.io.IOException;
import java.util.OptionalLong;

/**
 * Carries a part of the coordinator's state through the store. In each term as the active NameNode,
 * nothing is written before what is stored has been read.
 *
 * @param <S> what the persister needs to know of the coordinator
 */
abstract class TermPersister<S> {
  /** Taken in one step, so that the empty state of a new term never passes for that of the last. */
  private record Seen<S>(OptionalLong epoch, S snapshot) {}

  final CoordinatorService coordinator;
  private OptionalLong loadedEpoch = OptionalLong.empty();

  TermPersister(CoordinatorService coordinator) {
    this.coordinator = coordinator;
  }

  /** Call often. */
  final synchronized void sync(boolean stopping) throws IOException {
    Seen<S> now = coordinator.ask(state -> new Seen<>(state.epoch(), snapshot(state)));
    if (now.epoch().isEmpty()) {
      loadedEpoch = OptionalLong.empty();
    } else if (now.epoch().equals(loadedEpoch)) {
      saveIfDue(now.snapshot(), stopping);
    } else if (!stopping) {
      load();
      loadedEpoch = now.epoch();
    }
  }

  /** Runs on the coordinator's thread. */
  abstract S snapshot(Coordinator state);

  abstract void load() throws IOException;

  /** When the NameNode is stopping, any change is due. */
  abstract void saveIfDue(S now, boolean stopping) throws IOException;
}
