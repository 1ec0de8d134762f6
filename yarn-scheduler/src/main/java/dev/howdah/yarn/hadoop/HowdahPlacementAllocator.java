package dev.howdah.yarn.hadoop;

import dev.howdah.policy.schedule.LaunchDecision;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.NodeType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.activities.DiagnosticsCollector;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.SchedulingMode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ContainerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.LocalityAppPlacementAllocator;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import org.jspecify.annotations.Nullable;

/**
 * The stock allocator, with a veto for the attempt's {@link Advisor}. It only ever declines a node
 * that the stock one accepts; for an attempt without an advisor it adds one map lookup.
 *
 * <p>The Capacity scheduler asks {@link #precheckNode}, and then {@link #canAllocate}. The Fair
 * scheduler asks neither. It begins each offer by asking for the host's count and then whether
 * locality may be relaxed, so a veto is told to it as strict asks for other hosts.
 */
public final class HowdahPlacementAllocator extends LocalityAppPlacementAllocator<SchedulerNode> {
  /** Static because Hadoop builds allocators by name, and hands them nothing of ours. */
  static final Map<AppSchedulingInfo, Advised> ADVISED = new ConcurrentHashMap<>();

  private final AtomicReference<@Nullable AskTable> table = new AtomicReference<>();

  /** About the Fair scheduler's latest offer, and guarded by its lock. */
  private boolean vetoed;

  @Override
  public boolean precheckNode(
      SchedulerNode node, SchedulingMode mode, Optional<DiagnosticsCollector> diagnostics) {
    return super.precheckNode(node, mode, diagnostics)
        && consult(asks -> !asks.mayDecline(node) || offer(asks, node));
  }

  /** Asynchronous scheduling queues many proposals for one node, so the cap is checked again. */
  @Override
  public boolean canAllocate(NodeType type, SchedulerNode node) {
    return super.canAllocate(type, node)
        && consult(
            asks ->
                !asks.mayDecline(node)
                    || asks.advised.advisor().confirm(asks.candidate(node)).launches());
  }

  @Override
  public int getOutstandingAsksCount(String name) {
    if (rmContext.getScheduler() instanceof FairScheduler && AskTable.isHost(name)) {
      vetoed = !consult(asks -> offerFairly(asks, name));
      if (vetoed) {
        return 0;
      }
    }
    return super.getOutstandingAsksCount(name);
  }

  @Override
  public boolean canDelayTo(String name) {
    return !vetoed && super.canDelayTo(name);
  }

  @Override
  public ContainerRequest allocate(SchedulerRequestKey key, NodeType type, SchedulerNode node) {
    consult(
        asks -> {
          if (asks.isAdvised()) {
            asks.advised.advisor().launched(asks.candidate(node));
          }
          return true;
        });
    return super.allocate(key, type, node);
  }

  /** The answer is yes if the attempt has no advisor, or on any fault. */
  private boolean consult(Predicate<AskTable> question) {
    Advised advised = ADVISED.get(appSchedulingInfo);
    if (advised == null) {
      return true;
    }
    try {
      return question.test(tableFor(advised));
    } catch (Throwable e) {
      advised.advisor().onFault(e);
      return true;
    }
  }

  /** Scheduler threads must agree on one, since to an advisor another table means new asks. */
  private AskTable tableFor(Advised advised) {
    AskTable asks = table.get();
    while (asks == null || !asks.advised.advisor().equals(advised.advisor())) {
      table.compareAndSet(
          asks, new AskTable(advised, this, schedulerRequestKey.getPriority().getPriority()));
      asks = table.get();
    }
    return asks;
  }

  private boolean offerFairly(AskTable asks, String nodeName) {
    SchedulerNode reporting = null;
    for (SchedulerNode node : asks.advised.cluster().nodesNamed(nodeName)) {
      if (reporting == null
          || node.getLastHeartbeatMonotonicTime() > reporting.getLastHeartbeatMonotonicTime()) {
        reporting = node;
      }
    }
    // Fair checks the queue's limit afterwards. What it will refuse must not count as a wait.
    return reporting == null
        || !asks.mayDecline(reporting)
        || !asks.queueAllows(1)
        || offer(asks, reporting);
  }

  private boolean offer(AskTable asks, SchedulerNode node) {
    LaunchDecision answer = asks.advised.advisor().offer(asks.candidate(node));
    if (answer == LaunchDecision.SKIP) {
      // The scheduler's own locality delay then runs during our wait, instead of after it.
      asks.advised.attempt().addSchedulingOpportunity(schedulerRequestKey);
    }
    return answer.launches();
  }
}
