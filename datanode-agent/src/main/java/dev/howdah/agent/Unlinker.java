package dev.howdah.agent;

import com.google.common.collect.Maps;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.agent.tier.Room;
import dev.howdah.base.Faults;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/**
 * Removes files on a thread for each tier, since freeing a large one takes a while and a device can
 * be slow. Its queues are bounded by the copies. A file that will not go stays charged, and is
 * retried.
 */
final class Unlinker {
  private final Queue<Room> stuck = new ConcurrentLinkedQueue<>();
  private final Map<FileTier, ExecutorService> threads;
  private final Faults faults;

  Unlinker(List<FileTier> tiers, Supplier<ExecutorService> newThread, Faults faults) {
    threads = Maps.toMap(tiers, unused -> newThread.get());
    this.faults = faults;
  }

  void unlinkSoon(Room room) {
    Objects.requireNonNull(threads.get(room.tier())).execute(() -> unlinkNow(room));
  }

  void unlinkNow(Room room) {
    if (!faults.contain("unlink", room.file(), room::unlink)) {
      stuck.add(room);
    }
  }

  /** For one thread. */
  void retry() {
    for (int count = stuck.size(); count > 0; count--) {
      unlinkSoon(stuck.remove());
    }
  }
}
