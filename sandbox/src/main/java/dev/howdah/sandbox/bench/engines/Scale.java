package dev.howdah.sandbox.bench.engines;

/**
 * The size of a run. Placement is decided for each block, so blocks can be small.
 *
 * @param files of each input, each of one block
 */
record Scale(int workers, int files, int blockBytes) {
  static final Scale FULL = new Scale(4, 24, 1 << 20);
  static final Scale QUICK = new Scale(3, 12, 1 << 20);

  /** All its inputs together are within the usual {@code ulimit -l} of 8 MiB. */
  static final Scale LOCKABLE = new Scale(3, 12, 192 << 10);
}
