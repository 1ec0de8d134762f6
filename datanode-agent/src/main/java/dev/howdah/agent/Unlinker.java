package dev.howdah.agent;

import dev.howdah.agent.tier.Room;
import dev.howdah.base.Faults;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;

/**
 * Removes files on a thread of its own, since freeing a large one takes a while and a device can
 * hang. Its queue is bounded by the copies. A file that will not go stays charged, and is retried.
 */
final class Unlinker {
  private final Queue<Room> stuck = new ConcurrentLinkedQueue<>();
  private final ExecutorService thread;
  private final Faults faults;

  Unlinker(ExecutorService thread, Faults faults) {
    this.thread = thread;
    this.faults = faults;
  }

  void unlinkSoon(Room room) {
    thread.execute(() -> unlinkNow(room));
  }

  void unlinkNow(Room room) {
    if (!faults.contain("unlink", room.file(), room::unlink)) {
      stuck.add(room);
    }
  }

  /** For one thread. */
  void retry() {
    for (int count = stuck.size(); count > 0; count--) {
      unlinkNow(stuck.remove());
    }
  }
}
