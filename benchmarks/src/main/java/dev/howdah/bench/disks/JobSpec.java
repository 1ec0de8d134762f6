package dev.howdah.bench.disks;

import org.jspecify.annotations.Nullable;

/**
 * One job: it lists its input, and after a pause has a task for each block.
 *
 * @param leadSeconds from the listing to the first task
 * @param blockSeconds how long a task computes on a whole block, as the bytes come
 * @param output where each task writes a block, through a staging folder
 */
record JobSpec(
    String user,
    double leadSeconds,
    String input,
    Reading reading,
    double blockSeconds,
    int maxTasks,
    @Nullable String output,
    boolean measured) {

  /** What its tasks take of the listed blocks. */
  enum Reading {
    WHOLE,
    /** The footer, and two columns of a sixteenth each, by seeking as Parquet does. */
    COLUMNS,
    /** It stops after two blocks. */
    BEGINNING,
    /** Fifty tasks share them, each reading one whole. */
    CROWD,
    NOTHING
  }

  JobSpec reading(String folder, Reading how) {
    return new JobSpec(user, leadSeconds, folder, how, blockSeconds, maxTasks, output, measured);
  }

  JobSpec unmeasured() {
    return new JobSpec(user, leadSeconds, input, reading, blockSeconds, maxTasks, output, false);
  }
}
