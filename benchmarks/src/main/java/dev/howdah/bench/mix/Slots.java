package dev.howdah.bench.mix;

import dev.howdah.policy.Scheduling;
import dev.howdah.policy.schedule.NodeOffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Stands for YARN's scheduler. Each worker reports once a heartbeat and, as a NodeManager does, at
 * once when a task ends. Its free slots are offered to the jobs through the shipped skip rule, the
 * job with the fewest tasks first. Only a timeline's events may call.
 */
final class Slots {
  /** Starts a task, and must not wait for it. */
  interface Launcher {
    void launch(Job job, int block, String host);
  }

  private final List<String> hosts;
  private final Scheduling policy;
  private final Timeline timeline;
  private final Launcher launcher;
  private final int[] free;
  private final int allSlots;
  private final List<Job> jobs = new ArrayList<>();
  private boolean heartbeatIsScheduled;
  private long reports;

  Slots(List<String> hosts, int each, Scheduling policy, Timeline timeline, Launcher launcher) {
    this.hosts = hosts;
    this.policy = policy;
    this.timeline = timeline;
    this.launcher = launcher;
    free = new int[hosts.size()];
    Arrays.fill(free, each);
    allSlots = each * hosts.size();
  }

  void add(Job job) {
    jobs.add(job);
    scheduleHeartbeat();
  }

  void onTaskEnd(Job job, String host) {
    int worker = hosts.indexOf(host);
    job.running--;
    free[worker]++;
    if (job.isDone()) {
      jobs.remove(job);
    }
    report(worker);
  }

  /** The workers' heartbeats are spread evenly. Those that could launch nothing are left out. */
  private void scheduleHeartbeat() {
    if (heartbeatIsScheduled
        || jobs.stream().noneMatch(Job::wantsASlot)
        || Arrays.stream(free).allMatch(slots -> slots == 0)) {
      return;
    }
    long gapNanos = Scale.nanos(Scale.HEARTBEAT) / hosts.size();
    long next = timeline.nowNanos() / gapNanos + 1;
    heartbeatIsScheduled = true;
    timeline.at(
        next * gapNanos,
        () -> {
          heartbeatIsScheduled = false;
          report((int) (next % hosts.size()));
        });
  }

  private void report(int worker) {
    reports++;
    while (free[worker] > 0 && launchOn(hosts.get(worker))) {
      free[worker]--;
    }
    scheduleHeartbeat();
  }

  private boolean isBusy() {
    return allSlots - Arrays.stream(free).sum() >= Scheduling.BUSY_SHARE * allSlots;
  }

  private boolean launchOn(String host) {
    long nowMillis = Math.round(1000 * Scale.seconds(timeline.nowNanos()));
    List<Job> inTurn =
        jobs.stream()
            .filter(Job::wantsASlot)
            .sorted(Comparator.comparingInt(job -> job.running))
            .toList();
    for (Job job : inTurn) {
      PendingTasks pending = job.pending;
      // As in the plugin, where a busy cluster makes a hit across the network the better choice.
      boolean settles = policy.cacheSkips().isEmpty() && pending.cachedShare() > 0 && isBusy();
      Scheduling own = settles ? policy.withoutCacheSkips().withoutWaiting() : policy;
      NodeOffer offer =
          new NodeOffer(
              host,
              reports,
              pending.bestOn(host),
              true,
              settles ? 0 : pending.cachedShare(),
              hosts.size(),
              nowMillis);
      if (job.rule.offer(own, offer).launches()) {
        boolean roomForMore =
            job.running + 1 < Scale.SLOTS_PER_JOB && Arrays.stream(free).sum() > 1;
        // With nothing cached the rule stands for YARN's own delay, which each launch restarts.
        job.rule.launched(own, offer, offer.cachedShare() > 0 && roomForMore);
        job.running++;
        launcher.launch(job, pending.takeFor(host), host);
        return true;
      }
    }
    return false;
  }
}
