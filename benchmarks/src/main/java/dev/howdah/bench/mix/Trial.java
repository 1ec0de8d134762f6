package dev.howdah.bench.mix;

import dev.howdah.bench.hadoop.TaskClient;
import dev.howdah.bench.mix.Workload.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.Path;

/** One workload under one contender, from empty caches. All but the tasks run as events. */
final class Trial {
  /** Stock Hadoop does nothing in the background, so it need not keep to the real clock. */
  private static final double STOCK_PACE = 5;

  private final Lane lane;
  private final Workload workload;
  private final Timeline timeline;
  private final DiskLedger ledger;
  private final ModelledReadAhead readAhead;
  private final Slots slots;
  private final List<Run> waiting;
  private final List<Job> active = new ArrayList<>();
  private final List<Outcome.Result> results = new ArrayList<>();
  private int submitted;

  private Trial(
      Lane lane, Contender contender, Workload workload, Timeline timeline, DiskLedger ledger) {
    this.lane = lane;
    this.workload = workload;
    this.timeline = timeline;
    this.ledger = ledger;
    readAhead = lane.readAheadOf(contender, timeline);
    waiting = new ArrayList<>(workload.runs());
    slots =
        new Slots(
            lane.hosts(),
            workload.slotsPerWorker(),
            lane.schedulingOf(contender),
            timeline,
            this::launch);
  }

  static Outcome run(Lane lane, Contender contender, Workload whole)
      throws IOException, InterruptedException {
    // The ceiling has no state, so one round is like another.
    Workload workload = contender == Contender.CEILING ? whole.lastRound() : whole;
    try (Timeline timeline = new Timeline(lane.hasHowdah() ? 1 : STOCK_PACE)) {
      DiskLedger ledger = new DiskLedger(timeline);
      lane.prepare(contender, workload, ledger);
      Trial trial = new Trial(lane, contender, workload, timeline, ledger);
      workload.runs().stream()
          .mapToLong(Run::arrivalNanos)
          .distinct()
          .forEach(nanos -> timeline.at(nanos, trial::submitWhatIsDue));
      long startNanos = System.nanoTime();
      timeline.runUntil(() -> trial.results.size() == workload.runs().size());
      double stretch = (double) (System.nanoTime() - startNanos) / (double) timeline.nowNanos();
      return new Outcome(
          trial.results,
          ledger.fills.sum(),
          ledger.fillsFromDisk.sum(),
          stretch,
          lane.affinities());
    }
  }

  private void submitWhatIsDue() throws IOException {
    for (Run run : waiting.stream().filter(this::isDue).toList()) {
      waiting.remove(run);
      submit(run);
    }
  }

  private boolean isDue(Run run) {
    return timeline.nowNanos() >= run.arrivalNanos()
        && active.stream().noneMatch(job -> workload.mustFollow(run, job.run))
        && waiting.stream().noneMatch(other -> workload.mustFollow(run, other));
  }

  /** Lists the input with its locations, as MapReduce's FileInputFormat does. */
  private void submit(Run run) throws IOException {
    TaskClient client = lane.submit(run);
    Path folder = new Path(run.reader().input().folder());
    BlockLocation[] blocks = lane.files().listLocatedStatus(folder).next().getBlockLocations();
    Job job =
        new Job(run, client, new PendingTasks(blocks, run.reader().blocks()), timeline.nowNanos());
    if (lane.hasHowdah()) { // Stock MapReduce ignores cached hosts.
      noteCopies(client, blocks);
      Map<Long, List<String>> replicas = new LinkedHashMap<>();
      for (int block = 0; block < blocks.length; block++) {
        replicas.put(client.blockId(block), List.of(blocks[block].getHosts()));
      }
      readAhead.announce("job_" + ++submitted, run.reader().input().folder(), replicas);
      follow(job, blocks);
    }
    active.add(job);
    slots.add(job);
  }

  private void noteCopies(TaskClient client, BlockLocation[] blocks) {
    for (int block = 0; block < blocks.length; block++) {
      readAhead.noteCached(client.blockId(block), blocks[block].getCachedHosts().length > 0);
    }
  }

  /** As the lens does, it shows the hook a block's planned host as a cached one. */
  private void follow(Job job, BlockLocation[] blocks) throws IOException {
    noteCopies(job.client, blocks);
    for (int block = 0; block < blocks.length; block++) {
      Optional<String> planned = readAhead.plannedHost(job.client.blockId(block));
      if (planned.isPresent() && blocks[block].getCachedHosts().length == 0) {
        blocks[block].setCachedHosts(new String[] {planned.get()});
      }
    }
    job.pending.noteCachedHosts(blocks);
    timeline.at(
        timeline.nowNanos() + Scale.nanos(Scale.REFRESH),
        () -> {
          if (!job.pending.isEmpty()) {
            long bytes = (long) job.run.reader().blocks() * Scale.BLOCK_BYTES;
            follow(job, job.client.getBlockLocations(job.run.reader().input().file(), 0, bytes));
          }
        });
  }

  private void launch(Job job, int block, String host) {
    long blockId = job.client.blockId(block);
    String firstHost = readAhead.plannedHost(blockId).orElse(host);
    readAhead.onStarted(blockId, firstHost);
    timeline.start(
        () -> {
          BlockRead read =
              BlockRead.run(job.client, job.run.reader(), block, host, firstHost, timeline, ledger);
          timeline.at(
              timeline.nowNanos(),
              () -> {
                readAhead.onRead(blockId, firstHost);
                onTaskEnd(job, host, read);
              });
        });
  }

  private void onTaskEnd(Job job, String host, BlockRead read) throws IOException {
    job.reads.add(read);
    slots.onTaskEnd(job, host);
    if (job.isDone()) {
      active.remove(job);
      job.client.close();
      double seconds = Scale.seconds(timeline.nowNanos() - job.startNanos);
      results.add(new Outcome.Result(job.run, seconds, job.reads));
      submitWhatIsDue();
    }
  }
}
