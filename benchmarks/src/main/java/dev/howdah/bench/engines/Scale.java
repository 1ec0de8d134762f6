package dev.howdah.bench.engines;

/**
 * The size of a run. Placement is decided for each block, so blocks can be small.
 *
 * @param files of each input, each of one block
 * @param sparkLocalityWait how long an executor waits before it takes another host's task
 */
record Scale(int workers, int files, int blockBytes, String sparkLocalityWait) {
  private static final String SPARK_DEFAULT_WAIT = "3s";

  static final Scale FULL = new Scale(4, 24, 1 << 20, SPARK_DEFAULT_WAIT);

  /**
   * Spark's placement here owes nothing to luck or to load: a listing over two hosts is never too
   * skewed to narrow, and no executor's wait runs out.
   */
  static final Scale QUICK = new Scale(2, 12, 1 << 20, "10min");

  static final Scale SHORT_CIRCUIT = new Scale(3, 12, 192 << 10, SPARK_DEFAULT_WAIT);
}
