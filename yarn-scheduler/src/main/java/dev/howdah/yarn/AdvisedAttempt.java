package dev.howdah.yarn;

import dev.howdah.base.runtime.Clock;
import dev.howdah.policy.Scheduling;
import dev.howdah.policy.schedule.LaunchDecision;
import dev.howdah.policy.schedule.Locality;
import dev.howdah.proto.Launches;
import dev.howdah.yarn.hadoop.Advisor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.jspecify.annotations.Nullable;

/**
 * An attempt that has sent hints, or whose listings were steered. Hints say more, so an attempt
 * that has sent any is placed by them alone.
 *
 * <p>Hints are kept while scheduling is off, since a job sends only changes and the policy may
 * switch at any moment. This object's monitor is held for a bounded amount of work however much the
 * job sends, and under it only those locks are taken that {@link Asks} allows.
 */
final class AdvisedAttempt implements Advisor {
  static final int MAX_PRIORITIES = 4;
  static final int MAX_HOSTS = 10_000;

  /** Tez has a priority for each vertex. Those that fall idle are forgotten. */
  private static final int MAX_STEERED_PRIORITIES = 64;

  /** Enough to take back every host and name as many others. */
  private static final int MAX_HINTS_PER_CALL = 2 * MAX_HOSTS + MAX_PRIORITIES;

  /** Searched at each offer, which for so few is cheaper than a map. It is replaced to add one. */
  private volatile PendingTasks[] hinted = {};

  private final Map<Integer, PendingTasks> steered = new HashMap<>();
  private final Supplier<Scheduling> policy;
  private final PlacementMeters meters;
  private final Consumer<Throwable> faults;
  private final Clock clock;
  private final Launches.Builder launches = Launches.newBuilder();
  private volatile boolean isSteered;

  /** When it first declined an offer since its last launch. */
  private OptionalLong firstSkipMillis = OptionalLong.empty();

  AdvisedAttempt(
      Supplier<Scheduling> policy,
      PlacementMeters meters,
      Consumer<Throwable> faults,
      Clock clock) {
    this.clock = clock;
    this.policy = policy;
    this.meters = meters;
    this.faults = faults;
  }

  /** Called before the scheduler sees each allocate call, with or without hints. */
  synchronized void beginCall(List<ResourceRequest> hints, boolean listingsAreSteered) {
    for (PendingTasks tasks : hinted) {
      tasks.beginCall();
    }
    steered.values().forEach(PendingTasks::beginCall);
    int taken = Math.min(hints.size(), MAX_HINTS_PER_CALL);
    hints.subList(0, taken).forEach(this::take);
    meters.excessHints.increment(hints.size() - taken);
    isSteered = listingsAreSteered && hinted.length == 0;
  }

  synchronized void endCall(List<Container> delivered) {
    for (Container container : delivered) {
      PendingTasks tasks = hintedAt(container.getPriority().getPriority());
      if (tasks != null) {
        tasks.hinted.onDelivered(container.getNodeId().getHost());
      }
    }
  }

  synchronized void forgetIdleSince(long millis) {
    for (PendingTasks tasks : hinted) {
      tasks.forgetNodesIdleSince(millis);
    }
    steered.values().removeIf(tasks -> tasks.forgetNodesIdleSince(millis));
  }

  @Override
  public boolean advises(int priority, boolean namesHosts) {
    return isSteered ? namesHosts : hintedAt(priority) != null;
  }

  @Override
  public synchronized LaunchDecision offer(Candidate node) {
    PendingTasks tasks = tasksOf(node);
    LaunchDecision answer =
        tasks == null ? LaunchDecision.ANY_TASK : tasks.offer(policy.get(), node);
    if (answer == LaunchDecision.SKIP) {
      meters.skips.increment();
      launches.setSkips(launches.getSkips() + 1);
      if (firstSkipMillis.isEmpty()) {
        firstSkipMillis = OptionalLong.of(clock.monotonicMillis());
      }
    }
    return answer;
  }

  @Override
  public synchronized LaunchDecision confirm(Candidate node) {
    PendingTasks tasks = tasksOf(node);
    return tasks == null ? LaunchDecision.ANY_TASK : tasks.confirm(policy.get(), node);
  }

  @Override
  public synchronized void launched(Candidate node) {
    PendingTasks tasks = tasksOf(node);
    if (tasks == null) {
      return;
    }
    Locality locality = tasks.launched(policy.get(), node);
    if (isSteered) {
      // A host that it named may hold only a replica, of a block that is cached nowhere.
      (locality == Locality.CACHE ? meters.namedLaunches : meters.launches(locality)).increment();
      return;
    }
    meters.launches(locality).increment();
    switch (locality) {
      case CACHE -> launches.setCacheLocal(launches.getCacheLocal() + 1);
      case REPLICA -> launches.setReplicaLocal(launches.getReplicaLocal() + 1);
      case REMOTE -> launches.setRemote(launches.getRemote() + 1);
    }
    firstSkipMillis.ifPresent(
        since ->
            launches.setWaitedMillis(launches.getWaitedMillis() + clock.monotonicMillis() - since));
    firstSkipMillis = OptionalLong.empty();
  }

  /** Empty unless it has sent hints. */
  synchronized Optional<Launches> launches() {
    return hinted.length == 0 ? Optional.empty() : Optional.of(launches.build());
  }

  @Override
  public void onFault(Throwable cause) {
    faults.accept(cause);
  }

  private void take(ResourceRequest hint) {
    if (!Hints.isWellFormed(hint)) {
      meters.malformedHints.increment();
      return;
    }
    int priority = hint.getPriority().getPriority();
    PendingTasks tasks = hintedAt(priority);
    if (tasks == null) {
      if (hinted.length >= MAX_PRIORITIES) {
        meters.excessHints.increment();
        return;
      }
      tasks = new PendingTasks(priority, false, clock);
      PendingTasks[] more = Arrays.copyOf(hinted, hinted.length + 1);
      more[hinted.length] = tasks;
      hinted = more;
    }
    int count = hint.getNumContainers();
    if (hint.getResourceName().equals(Hints.SHARE)) {
      tasks.hintedShare = (double) count / Hints.WHOLE_SHARE;
      return;
    }
    String host = hint.getResourceName().substring(Hints.HOST.length());
    if (count > 0 && tasks.hinted.hosts() >= MAX_HOSTS && !tasks.hinted.names(host)) {
      meters.excessHints.increment();
    } else {
      tasks.hinted.hint(host, count);
    }
  }

  private @Nullable PendingTasks hintedAt(int priority) {
    for (PendingTasks tasks : hinted) {
      if (tasks.priority == priority) {
        return tasks;
      }
    }
    return null;
  }

  /** Null beyond the limit, or if an allocate call has just ended the steering. */
  private @Nullable PendingTasks tasksOf(Candidate node) {
    if (!isSteered) {
      return hintedAt(node.priority());
    }
    return steered.computeIfAbsent(
        node.priority(),
        unused ->
            steered.size() < MAX_STEERED_PRIORITIES
                ? new PendingTasks(node.priority(), true, clock)
                : null);
  }
}
