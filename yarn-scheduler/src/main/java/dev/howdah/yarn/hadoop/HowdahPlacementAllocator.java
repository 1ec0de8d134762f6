package dev.howdah.yarn.hadoop;

import dev.howdah.policy.schedule.Answer;
import dev.howdah.yarn.hadoop.Advisor.Candidate;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.NodeType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.activities.DiagnosticsCollector;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.SchedulingMode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.ContainerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.LocalityAppPlacementAllocator;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;

/**
 * The stock allocator, with a veto for the attempt's {@link Advisor}. It only ever declines a node
 * that the stock one accepts; for an attempt without an advisor it adds one map lookup.
 */
public final class HowdahPlacementAllocator extends LocalityAppPlacementAllocator<SchedulerNode> {
  record Advised(SchedulerApplicationAttempt attempt, Advisor advisor) {}

  /** Static because Hadoop builds allocators by name, and hands them nothing of ours. */
  static final Map<AppSchedulingInfo, Advised> ADVISED = new ConcurrentHashMap<>();

  @Override
  public boolean precheckNode(
      SchedulerNode node, SchedulingMode mode, Optional<DiagnosticsCollector> diagnostics) {
    if (!super.precheckNode(node, mode, diagnostics)) {
      return false;
    }
    Advised advised = ADVISED.get(appSchedulingInfo);
    if (advised == null) {
      return true;
    }
    try {
      if (isLeftToStock(advised, node)) {
        return true;
      }
      Answer answer = advised.advisor().offer(candidate(node));
      if (answer == Answer.SKIP) {
        // The scheduler's own locality delay then runs during our wait, instead of after it.
        advised.attempt().addSchedulingOpportunity(schedulerRequestKey);
      }
      return answer.launches();
    } catch (Throwable e) {
      advised.advisor().onFault(e);
      return true;
    }
  }

  /** Asynchronous scheduling queues many proposals for one node, so the cap is checked again. */
  @Override
  public boolean canAllocate(NodeType type, SchedulerNode node) {
    if (!super.canAllocate(type, node)) {
      return false;
    }
    Advised advised = ADVISED.get(appSchedulingInfo);
    if (advised == null) {
      return true;
    }
    try {
      return isLeftToStock(advised, node)
          || holdsReservationOn(node)
          || advised.advisor().confirm(candidate(node)).launches();
    } catch (Throwable e) {
      advised.advisor().onFault(e);
      return true;
    }
  }

  @Override
  public ContainerRequest allocate(SchedulerRequestKey key, NodeType type, SchedulerNode node) {
    Advised advised = ADVISED.get(appSchedulingInfo);
    if (advised != null) {
      try {
        if (advised.advisor().advises(priority())) {
          advised.advisor().launched(candidate(node));
        }
      } catch (Throwable e) {
        advised.advisor().onFault(e);
      }
    }
    return super.allocate(key, type, node);
  }

  /** Strict asks have chosen their nodes, and a blacklisted node is no offer at all. */
  private boolean isLeftToStock(Advised advised, SchedulerNode node) {
    return !advised.advisor().advises(priority())
        || !canDelayTo(ResourceRequest.ANY)
        || appSchedulingInfo.isPlaceBlacklisted(node.getNodeName(), false)
        || appSchedulingInfo.isPlaceBlacklisted(node.getRackName(), false);
  }

  private boolean holdsReservationOn(SchedulerNode node) {
    RMContainer reserved = node.getReservedContainer();
    return reserved != null
        && reserved.getApplicationAttemptId().equals(appSchedulingInfo.getApplicationAttemptId());
  }

  private Candidate candidate(SchedulerNode node) {
    ResourceScheduler scheduler = rmContext.getScheduler();
    Resource container = getPendingAsk(ResourceRequest.ANY).getPerAllocationResource();
    return new Candidate(
        priority(),
        node.getNodeID().toString(),
        node.getNodeID().getHost(),
        node.getLastHeartbeatMonotonicTime(),
        getOutstandingAsksCount(node.getNodeName()) > 0 || getUniqueLocationAsks() <= 1,
        scheduler.getResourceCalculator().fitsIn(container, node.getUnallocatedResource()),
        scheduler.getNumClusterNodes());
  }

  private int priority() {
    return schedulerRequestKey.getPriority().getPriority();
  }
}
