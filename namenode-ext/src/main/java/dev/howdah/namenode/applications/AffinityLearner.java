package dev.howdah.namenode.applications;

import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.proto.Access;
import dev.howdah.proto.Outcome;
import dev.howdah.proto.Tier;

/** Hands the reads and runs that say something to their recurring application. */
final class AffinityLearner {
  private static final int RUNS_STORED_AT_ONCE = 5;

  private final long leastTimedBytes;
  private long revisions;
  private long samples;

  /** A read shorter than this mostly fits the socket's buffers, and its time says nothing. */
  AffinityLearner(long leastTimedBytes) {
    this.leastTimedBytes = leastTimedBytes;
  }

  /** Takes a run that has succeeded, and was seen whole in one mode. */
  void onRun(ApplicationRun run, RecurringApplication all, Outcome ended, Mode mode) {
    Outcome outcome = NotLearned.lessIdleTime(ended, all);
    if (run.aheadBytes <= run.missBytes / 10) {
      noteSample(all.learnFromRun(run.hitBytes, run.missBytes, outcome.getContainerMillis()));
    }
    boolean active = mode == Mode.ACTIVE;
    Measured measured =
        (active ? all.active : all.observe)
            .with(outcome.getRuntimeMillis() / 1e3, run.hitBytes, run.missBytes);
    if (active) {
      all.active = measured;
    } else {
      all.observe = measured;
    }
    noteSample(measured.runs() <= RUNS_STORED_AT_ONCE);
  }

  /** Takes a read that is {@linkplain #isTimed timed}. */
  void onRead(RecurringApplication all, Access access, long nowMillis) {
    boolean hit = access.getTier() != Tier.TIER_NONE;
    noteSample(
        all.learnFromRead(hit, access.getReadBytes(), access.getDurationMicros(), nowMillis));
  }

  /** The affinity with which to offer the block: the reader's, but for a few probing misses. */
  double affinityFor(ApplicationRun reader, Access access, Policy policy) {
    if (reader.probesLeft > 0
        && access.getTier() == Tier.TIER_NONE
        && reader.source() == ApplicationRun.Source.DEFAULT
        && (isTimed(access) || lacksWarmRuns(reader))) {
      reader.probesLeft--;
      return policy.affinities().learn() ? 1 : reader.affinity();
    }
    return reader.affinity();
  }

  /** A miss that was read ahead is as quick as a hit, so it says nothing of what hits save. */
  boolean isTimed(Access access) {
    return access.getReadBytes() >= leastTimedBytes
        && access.getDurationMicros() > 0
        && access.getAheadBytes() == 0;
  }

  /** Hits that cannot be timed teach only as a warm run, once there are cold ones to compare. */
  private static boolean lacksWarmRuns(ApplicationRun reader) {
    return reader.recurring != null && reader.recurring.runTimes().samples().stayCold();
  }

  long revisions() {
    return revisions;
  }

  long samples() {
    return samples;
  }

  private void noteSample(boolean revised) {
    samples++;
    revisions += revised ? 1 : 0;
  }
}
