package dev.howdah.agent.fill;

import dev.howdah.proto.Loss.Reason;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;

/**
 * Howdah's reads of one HDFS volume. Each lane starts its tasks in order, and large ones one at a
 * time, but that one which cannot start yet lets the next pass. For the link thread.
 *
 * <p>Small tasks go to a thread in batches. A change of threads costs more than such a task does,
 * and a lane that paid it for each would fall behind the readers who earn the fills. Those have
 * many threads, so while whole batches of small tasks wait, a lane runs several at once.
 *
 * <p>A thread inside a hung call cannot be called back. Its batch is failed, and its lane goes on
 * with another thread. A hung volume is given no more work until that call returns, and neither is
 * a hung directory, so each keeps only a few threads.
 */
final class VolumeQueue {
  /** A waiting fill takes about the heap that its copy will, and its room has been planned. */
  static final int MAX_WAITING = 131_072;

  /** Only so many at the head of a lane are looked at, so a long queue costs no more per turn. */
  private static final int HEAD_TASKS = 1024;

  private static final int BATCH_BYTES = 1 << 20;
  private static final int BATCH_TASKS = 64;
  private static final int MIN_TASK_BYTES = BATCH_BYTES / BATCH_TASKS;
  private static final int MAX_RUNNING_BATCHES = 8;

  /** Longer than a device takes to be found hung, so what lasts this long is the replica's read. */
  static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final Duration TIMEOUT_ON_A_HUNG_DEVICE = Duration.ofSeconds(1);

  private static final class Lane {
    final Queue<DiskTask> waiting = new ArrayDeque<>();
    final List<Batch> running = new ArrayList<>();

    /** Its last task gave way to clients, which more threads would undo. */
    boolean yields;
  }

  /** Tasks that have started, and that one thread runs in order. */
  private static final class Batch {
    final List<DiskTask> tasks;
    volatile DiskTask current;

    Batch(List<DiskTask> tasks) {
      this.tasks = tasks;
      current = tasks.get(0);
    }
  }

  private final Executor linkThread;
  private final Executor workers;
  private final Runnable onLaneFree;
  private final Map<Object, Lane> lanes = new LinkedHashMap<>();

  /** The tasks whose threads are inside a hung read of this volume. */
  private final Set<DiskTask> stuck = new HashSet<>();

  VolumeQueue(Executor linkThread, Executor workers, Runnable onLaneFree) {
    this.linkThread = linkThread;
    this.workers = workers;
    this.onLaneFree = onLaneFree;
  }

  /** The task starts at a later {@link #dispatch}, unless it fails now. */
  void add(DiskTask task) {
    Lane lane = lanes.computeIfAbsent(task.lane(), unused -> new Lane());
    if (isHung()) {
      task.fail(Reason.REASON_IO_ERROR);
    } else if (lane.waiting.size() >= MAX_WAITING) {
      task.fail(Reason.REASON_BUSY);
    } else {
      lane.waiting.add(task);
    }
  }

  /** Gives each idle lane the first of its tasks that can start. */
  void dispatch() {
    for (Lane lane : lanes.values()) {
      while (lane.running.isEmpty() || needsAnotherThread(lane)) {
        List<DiskTask> tasks = takeBatch(lane.waiting, !lane.running.isEmpty());
        if (tasks.isEmpty()) {
          break;
        }
        start(lane, new Batch(tasks));
      }
    }
  }

  /** The fills that wait near the head of a lane. All that lack room are among them. */
  Stream<FillTask> nextFills() {
    return lanes.values().stream()
        .flatMap(lane -> lane.waiting.stream().limit(HEAD_TASKS))
        .filter(task -> task instanceof FillTask && !task.isOver())
        .map(FillTask.class::cast);
  }

  /** Gives up the tasks that hang. */
  void watch() {
    for (Lane lane : lanes.values()) {
      List.copyOf(lane.running).forEach(batch -> watch(lane, batch));
    }
  }

  private void watch(Lane lane, Batch batch) {
    DiskTask task = batch.current;
    boolean onHungDevice = task.usesHungDevice();
    if (task.isStalledFor(onHungDevice ? TIMEOUT_ON_A_HUNG_DEVICE : TIMEOUT)) {
      batch
          .tasks
          .subList(batch.tasks.indexOf(task), batch.tasks.size())
          .forEach(unfinished -> unfinished.fail(Reason.REASON_IO_ERROR));
      lane.running.remove(batch);
      if (!onHungDevice) {
        stuck.add(task);
        failAllThatWait();
      }
      onLaneFree.run();
    }
  }

  boolean hasWaiting() {
    return lanes.values().stream().anyMatch(lane -> !lane.waiting.isEmpty());
  }

  boolean isHung() {
    return !stuck.isEmpty();
  }

  private void failAllThatWait() {
    for (Lane lane : lanes.values()) {
      while (!lane.waiting.isEmpty()) {
        lane.waiting.remove().fail(Reason.REASON_IO_ERROR);
      }
    }
  }

  private static boolean needsAnotherThread(Lane lane) {
    return !lane.yields
        && lane.waiting.size() >= BATCH_TASKS
        && lane.running.size() < MAX_RUNNING_BATCHES;
  }

  /** As many small tasks as make a batch, or one large task unless the lane is at work already. */
  private static List<DiskTask> takeBatch(Queue<DiskTask> waiting, boolean onlySmall) {
    List<DiskTask> tasks = new ArrayList<>();
    long batchBytes = 0;
    int passed = 0;
    for (Iterator<DiskTask> rest = waiting.iterator(); passed < HEAD_TASKS && rest.hasNext(); ) {
      DiskTask task = rest.next();
      long taskBytes = Math.max(MIN_TASK_BYTES, task.readBytes());
      if ((onlySmall || !tasks.isEmpty()) && batchBytes + taskBytes > BATCH_BYTES) {
        break;
      } else if (!task.isOver() && task.tryStart()) {
        rest.remove();
        tasks.add(task);
        batchBytes += taskBytes;
      } else if (task.isOver()) {
        rest.remove();
      } else {
        passed++;
      }
    }
    return tasks;
  }

  private void start(Lane lane, Batch batch) {
    lane.running.add(batch);
    batch.current.noteProgress(0);
    try {
      workers.execute(() -> run(lane, batch, 0));
    } catch (RejectedExecutionException | OutOfMemoryError noThread) {
      batch.tasks.forEach(task -> task.fail(Reason.REASON_BUSY));
      run(lane, batch, 0); // Having failed, they only give back what they took.
    }
  }

  /** Each task from this one on is run and ended, whatever an earlier one throws. */
  private void run(Lane lane, Batch batch, int index) {
    DiskTask task = batch.tasks.get(index);
    boolean isLast = index == batch.tasks.size() - 1;
    try {
      task.run();
    } finally {
      if (!isLast) { // Before the end is posted, or a task that has ended could be found hung.
        batch.tasks.get(index + 1).noteProgress(0);
        batch.current = batch.tasks.get(index + 1);
      }
      linkThread.execute(() -> end(lane, batch, task, isLast));
      if (!isLast) {
        run(lane, batch, index + 1);
      }
    }
  }

  private void end(Lane lane, Batch batch, DiskTask task, boolean isLast) {
    stuck.remove(task);
    lane.yields = task.hasYielded;
    if (isLast) {
      lane.running.remove(batch);
      onLaneFree.run();
    }
    task.finish();
  }
}
