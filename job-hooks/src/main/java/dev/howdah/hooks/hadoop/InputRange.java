package dev.howdah.hooks.hadoop;

/** Bytes of one file that one map reads. */
public final class InputRange {
  /** The map's number within its job. */
  public final int task;

  public final String file;
  public final long start;
  public final long length;

  public InputRange(int task, String file, long start, long length) {
    this.task = task;
    this.file = file;
    this.start = start;
    this.length = length;
  }
}
