package dev.howdah.sandbox.model;

import org.jspecify.annotations.Nullable;

/** A modelled disk, which serves one request at a time in the order of arrival. Not thread-safe. */
final class Disk {
  private final Hardware hardware;
  private @Nullable Extent underHead;
  private long freeAtNanos;

  Disk(Hardware hardware) {
    this.hardware = hardware;
  }

  /** Queues a request, and returns the time at which it will be done. */
  long read(Extent extent, long bytes, long nowNanos) {
    long startNanos = underHead == null || nowNanos - freeAtNanos > 0 ? nowNanos : freeAtNanos;
    long seekNanos = extent.equals(underHead) ? 0 : hardware.seek().toNanos();
    freeAtNanos = startNanos + seekNanos + Math.round(1e9 * bytes / hardware.bytesPerSecond());
    underHead = extent.next();
    return freeAtNanos;
  }

  long busyNanos(long nowNanos) {
    return underHead == null ? 0 : Math.max(0, freeAtNanos - nowNanos);
  }
}
