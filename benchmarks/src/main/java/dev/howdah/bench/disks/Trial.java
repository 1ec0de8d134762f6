package dev.howdah.bench.disks;

import dev.howdah.bench.disks.JobSpec.Reading;
import dev.howdah.bench.disks.Workload.Chain;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;

/** Runs one workload on running daemons, in real time. */
final class Trial {
  private static final Path HOT_FILE = new Path(Workloads.HOT, "part-000");
  private static final int POINT_READS_A_SECOND = 25;
  private static final int CROWD_TASKS = 50;

  /** By then the disks are busy. */
  private static final int GREP_START_SECONDS = 8;

  /**
   * What the clients saw.
   *
   * @param jobSeconds of the measured jobs, from the listing to the end, in the workload's order
   * @param besideMillis of each point read, or each real job
   * @param remoteBytes those that tasks read from another worker
   */
  record Result(
      List<Double> jobSeconds, List<Double> besideMillis, long remoteBytes, double seconds) {}

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Slots slots = new Slots(threads);
  private final LongAdder remoteBytes = new LongAdder();
  private final Daemons daemons;
  private final boolean withoutDisks;

  /** Without disks, each task reads a block that is in memory in place of its own. */
  Trial(Daemons daemons, boolean withoutDisks) {
    this.daemons = daemons;
    this.withoutDisks = withoutDisks;
  }

  /** Makes the clients and compiles the read path, and leaves the hot file in memory. */
  static void warmUp(Daemons daemons, Workload workload) throws IOException, InterruptedException {
    byte[] piece = new byte[1 << 20];
    for (int worker = 0; worker < Rig.WORKERS; worker++) {
      for (Chain chain : workload.chains()) {
        daemons.client(chain.jobs().get(0).user(), worker);
      }
      try (FSDataInputStream in = daemons.client("warm-up", worker).open(HOT_FILE)) {
        while (in.available() > 0) {
          in.readFully(piece);
        }
      }
    }
  }

  Result run(Workload workload) throws IOException, InterruptedException {
    try {
      long startNanos = System.nanoTime();
      List<Future<List<Double>>> chains =
          workload.chains().stream().map(chain -> threads.submit(() -> run(chain))).toList();
      List<Double> besideMillis =
          switch (workload.beside()) {
            case NOTHING, SLOW_NETWORK -> List.of();
            case POINT_READS -> readPointsDuring(chains);
            case REAL_GREP -> {
              sleep(GREP_START_SECONDS);
              yield RealGrep.runAll(daemons);
            }
          };
      List<Double> jobSeconds = new ArrayList<>();
      for (Future<List<Double>> chain : chains) {
        jobSeconds.addAll(chain.get());
      }
      return new Result(jobSeconds, besideMillis, remoteBytes.sum(), secondsSince(startNanos));
    } catch (ExecutionException e) {
      throw new IOException("a job of " + workload.name() + " failed", e.getCause());
    } finally {
      threads.shutdownNow();
    }
  }

  private List<Double> run(Chain chain)
      throws IOException, InterruptedException, ExecutionException {
    List<Double> measured = new ArrayList<>();
    double pauseSeconds = chain.startSeconds();
    for (JobSpec job : chain.jobs()) {
      sleep(pauseSeconds);
      pauseSeconds = chain.pauseSeconds();
      long startNanos = System.nanoTime();
      FileSystem client = daemons.client(job.user(), 0);
      List<Slots.Task> tasks = plan(job, client);
      sleep(job.leadSeconds());
      slots.submit(tasks, job.maxTasks()).get();
      if (job.output() != null) {
        client.rename(BlockTask.stagingOf(job.output()), new Path(job.output()));
      }
      if (job.measured()) {
        measured.add(secondsSince(startNanos));
      }
    }
    return measured;
  }

  private List<Slots.Task> plan(JobSpec job, FileSystem client) throws IOException {
    List<Slots.Task> tasks = new ArrayList<>();
    RemoteIterator<LocatedFileStatus> files = client.listFiles(new Path(job.input()), true);
    while (files.hasNext()) {
      LocatedFileStatus status = files.next();
      Path file = withoutDisks ? HOT_FILE : Path.getPathWithoutSchemeAndAuthority(status.getPath());
      for (BlockLocation block : status.getBlockLocations()) {
        List<String> hosts = List.of(block.getHosts());
        tasks.add(new BlockTask(daemons, job, file, block.getOffset(), hosts, remoteBytes));
      }
    }
    if (job.reading() == Reading.CROWD) {
      return IntStream.range(0, CROWD_TASKS)
          .mapToObj(task -> tasks.get(task % tasks.size()))
          .toList();
    }
    int read =
        job.reading() == Reading.NOTHING
            ? 0
            : job.reading() == Reading.BEGINNING ? 2 : tasks.size();
    return tasks.subList(0, Math.min(read, tasks.size()));
  }

  /** On streams that stay open, as a key-value store's do. No read waits for the one before. */
  private List<Double> readPointsDuring(List<Future<List<Double>>> chains)
      throws IOException, InterruptedException, ExecutionException {
    List<FSDataInputStream> streams = new ArrayList<>();
    for (int worker = 0; worker < Rig.WORKERS; worker++) {
      streams.add(
          daemons.client("store", worker).open(new Path(Workloads.STORE, "part-00" + worker)));
    }
    Random random = new Random(3);
    List<Future<Double>> reads = new ArrayList<>();
    while (!chains.stream().allMatch(Future::isDone)) {
      FSDataInputStream in = streams.get(random.nextInt(streams.size()));
      long offset = 4096L * random.nextInt(in.available() / 4096);
      reads.add(
          threads.submit(
              () -> {
                long startNanos = System.nanoTime();
                in.readFully(offset, new byte[4096]);
                return 1e3 * secondsSince(startNanos);
              }));
      sleep(1.0 / POINT_READS_A_SECOND);
    }
    List<Double> millis = new ArrayList<>();
    for (Future<Double> read : reads) {
      millis.add(read.get());
    }
    return millis;
  }

  private static void sleep(double seconds) throws InterruptedException {
    TimeUnit.MICROSECONDS.sleep(Math.round(seconds * 1e6));
  }

  private static double secondsSince(long nanos) {
    return (double) (System.nanoTime() - nanos) / 1e9;
  }
}
