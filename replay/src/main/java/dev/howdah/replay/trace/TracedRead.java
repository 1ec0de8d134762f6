package dev.howdah.replay.trace;

import dev.howdah.policy.ranking.Read;

/** One read of one block: what a ranking is told of it, and what else the trace knows. */
public record TracedRead(Read read, ReadExtent extent, Requester requester) {
  public double bytes() {
    return extent.read() * read.chargeBytes();
  }
}
