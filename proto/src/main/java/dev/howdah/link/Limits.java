package dev.howdah.link;

import java.time.Duration;

/** What both ends of the link hold to. */
public final class Limits {
  /** A larger message ends its stream. */
  public static final int MESSAGE_BYTES = 4 << 20;

  /** The most that is queued for a peer that does not read. */
  public static final int BACKLOG_BYTES = 16 << 20;

  /** A silent connection is probed this often, and dropped if the probe takes as long again. */
  static final Duration KEEP_ALIVE = Duration.ofSeconds(10);

  private Limits() {}
}
