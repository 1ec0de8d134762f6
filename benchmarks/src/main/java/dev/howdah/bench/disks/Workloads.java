package dev.howdah.bench.disks;

import dev.howdah.bench.disks.JobSpec.Reading;
import dev.howdah.bench.disks.Workload.Beside;
import dev.howdah.bench.disks.Workload.Chain;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tables, and the workloads that read them. Every run has the same. */
final class Workloads {
  static final String WAREHOUSE = "/warehouse";

  static final String OUTPUTS = "/outputs";

  /** What the point reads are of. */
  static final String STORE = "/store";

  /** What the ceiling's tasks read in place of their own blocks. */
  static final String HOT = "/hot";

  /**
   * Pairs of a size in blocks, and how many jobs have it. As in the Facebook trace, two jobs in
   * three have one or two blocks, and a tenth of the jobs have half of the bytes.
   */
  private static final int[][] SIZES = {
    {1, 30}, {2, 12}, {4, 8}, {8, 7}, {12, 4}, {24, 2}, {40, 1}
  };

  /** The published Grep's, for 128 MB. */
  private static final double SCAN_SECONDS = 0.65;

  private static final double BATCH_LEAD_SECONDS = 5;
  private static final double QUERY_LEAD_SECONDS = 0.5;

  /** The share of a disk's rate that stock's streams get, with the tuned readahead. */
  private static final double STOCK_EFFICIENCY = 0.82;

  /** The default share, which the four agents of one machine cannot be left to take each. */
  private static final int TIER_MEBIBYTES = 3 * Rig.MEMORY_MIB / 4;

  private static final int ALL_SLOTS = Rig.WORKERS * Slots.PER_WORKER;

  /** A program of the published mix W5, with its input scaled to the rig's memory. */
  record Looping(String name, int blocks, double blockSeconds, int runs) {
    String folder() {
      return "/loop/" + name;
    }
  }

  static final List<Looping> W5 =
      List.of(
          new Looping("aggregation", 37, 2.45, 4),
          new Looping("sort", 37, 7.3, 2),
          new Looping("grep", 51, SCAN_SECONDS, 6),
          new Looping("second-grep", 51, SCAN_SECONDS, 6));

  private final List<Integer> sizes = new ArrayList<>();

  /** A quick run has a third of the jobs. */
  Workloads(boolean quick) {
    for (int[] size : SIZES) {
      sizes.addAll(Collections.nCopies(quick ? size[1] / 3 : size[1], size[0]));
    }
    Collections.shuffle(sizes, new Random(1));
  }

  /** The blocks of each folder. */
  Map<String, Integer> tables() {
    Map<String, Integer> tables = new LinkedHashMap<>();
    IntStream.range(0, sizes.size()).forEach(job -> tables.put(table(job), sizes.get(job)));
    tables.put(STORE, 16);
    tables.put(HOT, 4);
    return tables;
  }

  Workload cold() {
    return new Workload("cold", scans(0.4), 0, Beside.NOTHING);
  }

  Workload busy() {
    return new Workload("busy", scans(0.75), 0, Beside.NOTHING);
  }

  Workload point() {
    return new Workload("point", scans(0.75), 0, Beside.POINT_READS);
  }

  /** The first half of {@link #busy} keeps the disks busy. */
  Workload grep() {
    return new Workload("grep", scans(0.75).subList(0, sizes.size() / 2), 0, Beside.REAL_GREP);
  }

  /** Some jobs read the table of an earlier one of their size, for a fifth of the bytes. */
  Workload day() {
    List<Chain> chains = scans(0.75);
    int blocks = 0;
    int readAgain = 0;
    for (int job = 0; job < sizes.size(); job++) {
      int size = sizes.get(job);
      int first = sizes.indexOf(size);
      blocks += size;
      if (first < job && 5 * (readAgain + size) <= blocks + size) {
        readAgain += size;
        chains.set(job, reading(chains.get(job), table(first), Reading.WHOLE));
      }
    }
    return new Workload("day", chains, TIER_MEBIBYTES, Beside.NOTHING);
  }

  /** The same users do all of it, so that none can be known by one habit. */
  Workload sparse() {
    List<Reading> habits =
        List.of(
            Reading.COLUMNS, Reading.NOTHING, Reading.COLUMNS, Reading.BEGINNING, Reading.COLUMNS);
    List<Chain> chains = scans(0.75);
    for (int job = 0; job < sizes.size(); job++) {
      chains.set(job, reading(chains.get(job), table(job), habits.get(job % habits.size())));
    }
    JobSpec crawl = scan(0).reading(WAREHOUSE, Reading.NOTHING).unmeasured();
    chains.add(Chain.of(chains.get(sizes.size() / 3).startSeconds(), crawl));
    return new Workload("sparse", chains, 0, Beside.NOTHING);
  }

  /** Six chains of three stages, which a workflow scheduler starts 20 s after the one before. */
  Workload pipeline() {
    List<Integer> sources =
        IntStream.range(0, sizes.size())
            .filter(job -> sizes.get(job) == 4)
            .limit(6)
            .boxed()
            .toList();
    List<Chain> chains = new ArrayList<>();
    List<Chain> scans = scans(0.4);
    for (int job = 0; job < scans.size() && scans.get(job).startSeconds() < 70; job++) {
      if (!sources.contains(job)) {
        chains.add(Chain.of(scans.get(job).startSeconds(), scan(job).unmeasured()));
      }
    }
    for (int source : sources) {
      String first = OUTPUTS + "/first" + source;
      String second = OUTPUTS + "/second" + source;
      chains.add(
          new Chain(
              3.0 * sources.indexOf(source),
              20,
              List.of(
                  stage(table(source), first).unmeasured(),
                  stage(first, second),
                  stage(second, null))));
    }
    return new Workload("pipeline", chains, 0, Beside.NOTHING);
  }

  /** Each program has a quarter of the slots. Its first run is not measured. */
  Workload loop() {
    List<Chain> chains = new ArrayList<>();
    for (Looping program : W5) {
      JobSpec job =
          new JobSpec(
              program.name(),
              BATCH_LEAD_SECONDS,
              program.folder(),
              Reading.WHOLE,
              program.blockSeconds(),
              ALL_SLOTS / W5.size(),
              null,
              true);
      List<JobSpec> runs = new ArrayList<>(Collections.nCopies(program.runs(), job));
      runs.set(0, job.unmeasured());
      chains.add(new Chain(0, 0, runs));
    }
    return new Workload("loop", chains, TIER_MEBIBYTES, Beside.NOTHING);
  }

  /** One small table, which every worker has just read. */
  Workload crowd() {
    JobSpec job = scan(2).reading(HOT, Reading.CROWD);
    return new Workload(
        "crowd",
        List.of(new Chain(0, 1.5, Collections.nCopies(8, job))),
        TIER_MEBIBYTES,
        Beside.SLOW_NETWORK);
  }

  /** Poisson arrivals, over the time in which their bytes keep stock's disks so busy. */
  private List<Chain> scans(double busyShare) {
    double bytes = sizes.stream().mapToDouble(size -> (double) size * Rig.BLOCK_BYTES).sum();
    double seconds = bytes / (busyShare * STOCK_EFFICIENCY * Rig.DISKS * Rig.DISK_BYTES_PER_SECOND);
    double[] moments = new Random(2).doubles(sizes.size()).sorted().toArray();
    List<Chain> chains = new ArrayList<>();
    for (int job = 0; job < sizes.size(); job++) {
      chains.add(Chain.of(moments[job] * seconds, scan(job)));
    }
    return chains;
  }

  /** Two users run batch jobs, and two others run queries. */
  private static JobSpec scan(int job) {
    boolean query = job % 3 == 2;
    return new JobSpec(
        (query ? "analyst" : "etl") + job % 2,
        query ? QUERY_LEAD_SECONDS : BATCH_LEAD_SECONDS,
        table(job),
        Reading.WHOLE,
        SCAN_SECONDS,
        ALL_SLOTS,
        null,
        true);
  }

  private static JobSpec stage(String input, @Nullable String output) {
    return new JobSpec(
        "workflow",
        BATCH_LEAD_SECONDS,
        input,
        Reading.WHOLE,
        SCAN_SECONDS,
        ALL_SLOTS,
        output,
        true);
  }

  private static Chain reading(Chain lone, String folder, Reading how) {
    return Chain.of(lone.startSeconds(), lone.jobs().get(0).reading(folder, how));
  }

  private static String table(int job) {
    return WAREHOUSE + "/table" + job;
  }
}
