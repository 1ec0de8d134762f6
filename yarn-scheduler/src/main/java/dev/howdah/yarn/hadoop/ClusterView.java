package dev.howdah.yarn.hadoop;

import dev.howdah.base.runtime.Clock;
import dev.howdah.policy.Scheduling;
import dev.howdah.proto.Load;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.util.resource.DominantResourceCalculator;
import org.apache.hadoop.yarn.util.resource.ResourceCalculator;
import org.apache.hadoop.yarn.util.resource.Resources;

/**
 * Where a scheduler has room. Any thread may ask, also one that holds the scheduler's locks. An
 * answer may be out of date at once, so it decides only whether a wait is worth while.
 */
public final class ClusterView {
  /** Long enough for a preempted container to end, and for its node to report a few times. */
  private static final long PREEMPTION_MILLIS = 5_000;

  /** The Fair scheduler fits every resource, though its own calculator looks only at memory. */
  private static final ResourceCalculator EVERY_RESOURCE = new DominantResourceCalculator();

  private record NodeIndex(int nodes, Map<String, List<SchedulerNode>> byName) {}

  private final AbstractYarnScheduler<?, ?> scheduler;
  private final Clock clock;
  private volatile NodeIndex index = new NodeIndex(0, Map.of());
  private volatile long preemptedContainers;
  private volatile long preemptingUntilMillis = Long.MIN_VALUE;

  public ClusterView(AbstractYarnScheduler<?, ?> scheduler, Clock clock) {
    this.scheduler = scheduler;
    this.clock = clock;
  }

  /**
   * Finds the nodes again, and says which have room for a container of the usual size. Only the
   * default partition counts, since the lens cannot tell who may use another.
   */
  public Load survey() {
    notePreemption();
    List<List<SchedulerNode>> hosts =
        list().byName().values().stream()
            .map(nodes -> nodes.stream().filter(this::isInDefaultPartition).toList())
            .filter(nodes -> !nodes.isEmpty())
            .toList();
    // With no node at all it is busy too: empty lists would mean that every host has room.
    if (hosts.isEmpty() || isBusy()) {
      return Load.newBuilder().setBusy(true).build();
    }
    Resource container = usualContainer(hosts);
    Load.Builder load = Load.newBuilder();
    for (List<SchedulerNode> nodes : hosts) {
      String host = nodes.get(0).getNodeID().getHost();
      if (nodes.stream().anyMatch(node -> fits(container, node.getUnallocatedResource()))) {
        load.addOpenHosts(host);
      } else {
        load.addFullHosts(host);
      }
    }
    return load.build();
  }

  /**
   * Whether so much of the default partition is in use at this moment that few hosts have room for
   * long. Cores count only where the scheduler heeds them.
   */
  boolean isBusy() {
    QueueMetrics root = scheduler.getRootQueueMetrics();
    return isMostlyUsed(root.getAllocatedMB(), root.getAvailableMB())
        || (calculator() instanceof DominantResourceCalculator
            && isMostlyUsed(root.getAllocatedVirtualCores(), root.getAvailableVirtualCores()));
  }

  boolean isFair() {
    return scheduler instanceof FairScheduler;
  }

  int size() {
    return scheduler.getNumClusterNodes();
  }

  /**
   * The nodes of this name: one, unless NodeManagers share a host. The scheduler's own lookup is
   * unsafe between threads, and logs each name that it does not know.
   */
  List<SchedulerNode> nodesNamed(String name) {
    NodeIndex known = index;
    return (known.nodes() == size() ? known : list()).byName().getOrDefault(name, List.of());
  }

  boolean fits(Resource container, Resource room) {
    return calculator().fitsIn(container, room);
  }

  int containersIn(Resource room, Resource container) {
    long count = calculator().computeAvailableContainers(room, container);
    return (int) Math.max(0, Math.min(Integer.MAX_VALUE, count));
  }

  /**
   * Whether the limits of the attempt's queue and user, and the cluster's size, allow this more.
   */
  boolean allows(SchedulerApplicationAttempt attempt, Resource more) {
    if (!(attempt instanceof FSAppAttempt fair)) {
      return fits(more, attempt.getHeadroom());
    }
    // Its headroom ends at the queue's fair share, which is no limit.
    for (FSQueue queue = fair.getQueue(); queue != null; queue = queue.getParent()) {
      Resource most =
          queue.getParent() == null ? scheduler.getClusterResource() : queue.getMaxShare();
      if (!fits(Resources.add(queue.getResourceUsage(), more), most)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a container was preempted a moment ago. */
  boolean isPreempting() {
    notePreemption();
    return preemptingUntilMillis != Long.MIN_VALUE
        && clock.monotonicMillis() < preemptingUntilMillis;
  }

  private static boolean isMostlyUsed(long allocated, long available) {
    return allocated > 0
        && (double) allocated >= Scheduling.BUSY_SHARE * (double) (allocated + available);
  }

  private boolean isInDefaultPartition(SchedulerNode node) {
    return isFair() || node.getPartition().isEmpty(); // Fair has no labels.
  }

  private void notePreemption() {
    long preempted = scheduler.getRootQueueMetrics().getAggregatePreemptedContainers();
    if (preempted != preemptedContainers) {
      preemptingUntilMillis = clock.monotonicMillis() + PREEMPTION_MILLIS;
      preemptedContainers = preempted;
    }
  }

  private NodeIndex list() {
    List<? extends SchedulerNode> nodes = scheduler.getNodeTracker().getAllNodes();
    Map<String, List<SchedulerNode>> byName = new HashMap<>();
    for (SchedulerNode node : nodes) {
      byName.computeIfAbsent(node.getNodeName(), unused -> new ArrayList<>(1)).add(node);
    }
    NodeIndex listed = new NodeIndex(nodes.size(), byName);
    index = listed;
    return listed;
  }

  /** The mean of those that run, since the smallest allowed may be far below any that is asked. */
  private Resource usualContainer(List<List<SchedulerNode>> hosts) {
    Resource allocated = Resource.newInstance(0, 0);
    long containers = 0;
    for (List<SchedulerNode> nodes : hosts) {
      for (SchedulerNode node : nodes) {
        Resources.addTo(allocated, node.getAllocatedResource());
        containers += node.getNumContainers();
      }
    }
    containers = Math.max(1, containers);
    return Resources.componentwiseMax(
        scheduler.getMinimumResourceCapability(),
        Resource.newInstance(
            Math.max(1, allocated.getMemorySize() / containers),
            (int) (allocated.getVirtualCores() / containers)));
  }

  private ResourceCalculator calculator() {
    return isFair() ? EVERY_RESOURCE : scheduler.getResourceCalculator();
  }
}
