package dev.howdah.replay.simulation;

import dev.howdah.replay.trace.Trace;

/**
 * A cluster's hard disks.
 *
 * @param bytesPerSecond of each
 * @param spareBytes the memory that Linux calls available, on all nodes together
 */
public record DiskModel(int disks, long bytesPerSecond, long spareBytes) {
  public static final int MAX_DISKS = 200_000;
  public static final long USUAL_SPARE_BYTES_PER_DISK = 4L << 30;

  private static final int LEAST_GUESSED_DISKS = 12;
  private static final double USUAL_BUSY_SHARE = 0.4;
  private static final double SHORTEST_SECONDS = 60;

  /** A guess, for a user who does not say: as many as the trace would keep as busy as is usual. */
  public static int disksFor(Trace trace, long bytesPerSecond) {
    double seconds = Math.max(SHORTEST_SECONDS, trace.spanMillis() / 1000.0);
    double disks = Math.ceil(trace.readBytes() / seconds / bytesPerSecond / USUAL_BUSY_SHARE);
    return (int) Math.min(MAX_DISKS, Math.max(LEAST_GUESSED_DISKS, disks));
  }
}
