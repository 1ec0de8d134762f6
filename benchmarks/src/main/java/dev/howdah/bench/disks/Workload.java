package dev.howdah.bench.disks;

import java.util.List;

/**
 * Jobs, and when they come.
 *
 * @param tierMebibytes the part of the memory that Howdah is given as a DRAM tier
 * @param beside what is measured beside the jobs
 */
record Workload(String name, List<Chain> chains, int tierMebibytes, Beside beside) {
  enum Beside {
    NOTHING,
    POINT_READS,
    /** Hadoop's own example, run three times on new data by MapReduce's local runner. */
    REAL_GREP,
    /** Nothing, but each worker's network is limited. */
    SLOW_NETWORK
  }

  /** Jobs that follow one another, with a pause between them. */
  record Chain(double startSeconds, double pauseSeconds, List<JobSpec> jobs) {
    static Chain of(double startSeconds, JobSpec job) {
      return new Chain(startSeconds, 0, List.of(job));
    }
  }
}
