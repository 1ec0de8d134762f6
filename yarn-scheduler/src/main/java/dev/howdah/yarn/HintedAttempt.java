package dev.howdah.yarn;

import dev.howdah.policy.Scheduling;
import dev.howdah.policy.schedule.Answer;
import dev.howdah.policy.schedule.Locality;
import dev.howdah.policy.schedule.Offer;
import dev.howdah.policy.schedule.SkipRule;
import dev.howdah.proto.Launches;
import dev.howdah.yarn.hadoop.Advisor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.util.Time;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ResourceRequest;

/**
 * One attempt's hints, and the skip rule that they drive.
 *
 * <p>Hints are kept while scheduling is off, since a job sends only changes and the policy may
 * switch at any moment. This object's monitor is always the innermost lock, and is held for a
 * bounded amount of work however much the job sends.
 */
final class HintedAttempt implements Advisor {
  static final int MAX_PRIORITIES = 4;
  static final int MAX_HOSTS = 10_000;

  /** Enough to take back every host and name as many others. */
  private static final int MAX_HINTS_PER_CALL = 2 * MAX_HOSTS + MAX_PRIORITIES;

  private final Map<Integer, Tasks> byPriority = new ConcurrentHashMap<>();
  private final Supplier<Scheduling> policy;
  private final PlacementMeters meters;
  private final Consumer<Throwable> faults;
  private final Launches.Builder launches = Launches.newBuilder();

  /** When it first declined an offer since its last launch. */
  private OptionalLong firstSkipMillis = OptionalLong.empty();

  HintedAttempt(Supplier<Scheduling> policy, PlacementMeters meters, Consumer<Throwable> faults) {
    this.policy = policy;
    this.meters = meters;
    this.faults = faults;
  }

  /** Called before the scheduler sees each allocate call, with or without hints. */
  synchronized void beginCall(List<ResourceRequest> hints) {
    byPriority.values().forEach(tasks -> tasks.cached.beginCall());
    int taken = Math.min(hints.size(), MAX_HINTS_PER_CALL);
    hints.subList(0, taken).forEach(this::take);
    meters.excessHints.increment(hints.size() - taken);
  }

  synchronized void endCall(List<Container> delivered) {
    for (Container container : delivered) {
      Tasks tasks = byPriority.get(container.getPriority().getPriority());
      if (tasks != null) {
        tasks.cached.onDelivered(container.getNodeId().getHost());
      }
    }
  }

  @Override
  public boolean advises(int priority) {
    return byPriority.containsKey(priority);
  }

  @Override
  public synchronized Answer offer(Candidate node) {
    Tasks tasks = tasksOf(node);
    Answer answer = tasks.rule.offer(policy.get(), tasks.offer(node));
    if (answer == Answer.SKIP) {
      meters.skips.increment();
      launches.setSkips(launches.getSkips() + 1);
      if (firstSkipMillis.isEmpty()) {
        firstSkipMillis = OptionalLong.of(Time.monotonicNow());
      }
    }
    return answer;
  }

  @Override
  public synchronized Answer confirm(Candidate node) {
    Tasks tasks = tasksOf(node);
    return tasks.rule.peek(policy.get(), tasks.offer(node));
  }

  @Override
  public synchronized void launched(Candidate node) {
    Tasks tasks = tasksOf(node);
    Offer offer = tasks.offer(node);
    tasks.rule.launched(policy.get(), offer);
    tasks.cached.onGranted(node.host());
    meters.launches(offer.locality()).increment();
    switch (offer.locality()) {
      case CACHE -> launches.setCacheLocal(launches.getCacheLocal() + 1);
      case REPLICA -> launches.setReplicaLocal(launches.getReplicaLocal() + 1);
      case REMOTE -> launches.setRemote(launches.getRemote() + 1);
    }
    firstSkipMillis.ifPresent(
        since ->
            launches.setWaitedMillis(launches.getWaitedMillis() + Time.monotonicNow() - since));
    firstSkipMillis = OptionalLong.empty();
  }

  synchronized Launches launches() {
    return launches.build();
  }

  @Override
  public void onFault(Throwable cause) {
    faults.accept(cause);
  }

  private void take(ResourceRequest hint) {
    if (!isWellFormed(hint)) {
      meters.malformedHints.increment();
      return;
    }
    int priority = hint.getPriority().getPriority();
    if (!advises(priority) && byPriority.size() >= MAX_PRIORITIES) {
      meters.excessHints.increment();
      return;
    }
    Tasks tasks = byPriority.computeIfAbsent(priority, unused -> new Tasks());
    int count = hint.getNumContainers();
    if (hint.getResourceName().equals(Hints.SHARE)) {
      tasks.cachedShare = (double) count / Hints.WHOLE_SHARE;
      return;
    }
    String host = hint.getResourceName().substring(Hints.HOST.length());
    if (count > 0 && !tasks.cached.names(host) && tasks.cached.hosts() >= MAX_HOSTS) {
      meters.excessHints.increment();
    } else {
      tasks.cached.hint(host, count);
    }
  }

  private static boolean isWellFormed(ResourceRequest hint) {
    String name = hint.getResourceName();
    if (hint.getPriority() == null || hint.getNumContainers() < 0) {
      return false;
    }
    if (name.equals(Hints.SHARE)) {
      return hint.getNumContainers() <= Hints.WHOLE_SHARE;
    }
    int hostLength = name.length() - Hints.HOST.length();
    return name.startsWith(Hints.HOST) && hostLength > 0 && hostLength <= Hints.LONGEST_HOST;
  }

  private Tasks tasksOf(Candidate node) {
    return Objects.requireNonNull(byPriority.get(node.priority()));
  }

  /** The pending tasks of one priority. */
  private static final class Tasks {
    final SkipRule rule = new SkipRule();
    final CachedTasks cached = new CachedTasks();
    double cachedShare;

    Offer offer(Candidate node) {
      Locality onDisk = node.hasReplica() ? Locality.REPLICA : Locality.REMOTE;
      return new Offer(
          node.id(),
          node.heartbeat(),
          cached.anyOn(node.host()) ? Locality.CACHE : onDisk,
          node.hasRoom(),
          cached.any() ? cachedShare : 0,
          node.clusterNodes(),
          Time.monotonicNow());
    }
  }
}
