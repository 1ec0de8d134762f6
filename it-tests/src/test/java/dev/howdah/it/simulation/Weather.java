package dev.howdah.it.simulation;

import java.time.Duration;

/** What may go wrong in one run. Each kind has the troubles of those before it. */
enum Weather {
  /** Messages, fills and lookups are late, and nothing else happens. */
  LATE(Duration.ofMinutes(1)),

  /** Broken streams, partitions, failovers, restarts, failed fills, pins and operators. */
  FAULTS(Duration.ofMinutes(1)),

  /** An agent's messages are also lost, repeated and reordered within a stream. */
  GARBLED_REPORTS(Duration.ofMinutes(1)),

  /**
   * So are commands. gRPC never does that, so they have no sequence, and only the audit mends it.
   */
  GARBLED_COMMANDS(Duration.ofMinutes(62));

  /** From the last fault until the views must agree. */
  final Duration timeToMend;

  Weather(Duration timeToMend) {
    this.timeToMend = timeToMend;
  }

  boolean includes(Weather other) {
    return compareTo(other) >= 0;
  }
}
