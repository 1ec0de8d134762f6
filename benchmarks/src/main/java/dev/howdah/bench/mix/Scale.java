package dev.howdah.bench.mix;

import dev.howdah.sandbox.model.Hardware;
import java.time.Duration;

/**
 * The published cluster, scaled down. Sizes and times are declared as they would be at full scale,
 * so that the policy's defaults keep their meaning.
 */
final class Scale {
  static final int WORKERS = 8;
  static final int SLOTS_PER_WORKER = 4;
  static final int SLOTS_PER_JOB = WORKERS * SLOTS_PER_WORKER / 4;

  /** Two of HDFS's packets, which stand for half a gigabyte. */
  static final int BLOCK_BYTES = 128 << 10;

  static final int SPEED_UP = 100;

  static final Duration WINDOW = Duration.ofMinutes(30);
  static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /** How often a job asks for its cached hosts again: a third as often as the hook, to save CPU. */
  static final Duration REFRESH = Duration.ofSeconds(30);

  private static final int PUBLISHED_WORKERS = 19;
  private static final double GIGABYTES_PER_BLOCK = 0.5;
  private static final double DISK_GIGABYTES_PER_SECOND = 0.15;
  private static final double NETWORK_GIGABYTES_PER_SECOND = 1.25;
  private static final double SEEK_SECONDS = 0.008;

  static final long FULL_BLOCK_BYTES = Math.round(GIGABYTES_PER_BLOCK * 1e9);
  static final long FULL_DISK_BYTES_PER_SECOND = Math.round(DISK_GIGABYTES_PER_SECOND * 1e9);

  /** Streams that share a disk take turns of one readahead, 4 MB. */
  private static final double SEEKS_PER_BLOCK = GIGABYTES_PER_BLOCK / 0.004;

  /** What a block costs besides if it comes from another worker. */
  static final long NETWORK_NANOS = nanos(GIGABYTES_PER_BLOCK / NETWORK_GIGABYTES_PER_SECOND);

  /** A block is one request, which carries the seeks of all the turns that it stands for. */
  static final Hardware HARDWARE =
      new Hardware(
          Math.round(BLOCK_BYTES * 1e9 / nanos(GIGABYTES_PER_BLOCK / DISK_GIGABYTES_PER_SECOND)),
          Duration.ofNanos(nanos(SEEK_SECONDS * SEEKS_PER_BLOCK)),
          BLOCK_BYTES,
          0);

  private Scale() {}

  /** The blocks that one worker holds in this much memory. */
  static int blocksInMemory(int gigabytes) {
    return (int) (gigabytes / GIGABYTES_PER_BLOCK);
  }

  /** The blocks of an input of a published size, so that each worker has as much of it. */
  static int blocksOfInput(double gigabytes) {
    return (int) Math.round(gigabytes / GIGABYTES_PER_BLOCK * WORKERS / PUBLISHED_WORKERS);
  }

  /** The real time that stands for so many seconds at full scale. */
  static long nanos(double seconds) {
    return Math.round(seconds * 1e9 / SPEED_UP);
  }

  static long nanos(Duration time) {
    return time.toNanos() / SPEED_UP;
  }

  /** The seconds at full scale that a real time stands for. */
  static double seconds(long nanos) {
    return nanos / 1e9 * SPEED_UP;
  }
}
