package dev.howdah.yarn.hadoop;

import dev.howdah.yarn.hadoop.Advisor.Candidate;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.AppPlacementAllocator;
import org.apache.hadoop.yarn.util.resource.Resources;

/**
 * Reads one allocator's asks for an advisor. It takes no lock of the allocator's: the scheduler
 * holds one of the attempt's, which keeps the asks still.
 */
final class AskTable implements Advisor.Asks {
  final Advised advised;
  private final AppPlacementAllocator<SchedulerNode> allocator;
  private final Map<String, ResourceRequest> asks;
  private final AppSchedulingInfo info;
  private final ClusterView cluster;
  private final int priority;

  AskTable(Advised advised, AppPlacementAllocator<SchedulerNode> allocator, int priority) {
    this.advised = advised;
    this.allocator = allocator;
    this.priority = priority;
    asks = allocator.getResourceRequests();
    info = advised.attempt().getAppSchedulingInfo();
    cluster = advised.cluster();
  }

  boolean isAdvised() {
    return advised.advisor().advises(priority, asks.size() > 1)
        && asks.containsKey(ResourceRequest.ANY);
  }

  /**
   * Whether the advisor may decline the node. Strict asks have chosen their nodes, a blacklisted
   * node is no offer at all, and a reservation is honoured. Room that was made by preemption must
   * not be declined, or it would go back to its last owner and be preempted again.
   */
  boolean mayDecline(SchedulerNode node) {
    return isAdvised()
        && any().getRelaxLocality()
        && !isBlacklisted(node)
        && !holdsReservationOn(node)
        && !cluster.isPreempting();
  }

  @Override
  public boolean queueAllows(int containers) {
    Resource container = any().getCapability();
    return cluster.allows(
        advised.attempt(), containers == 1 ? container : Resources.multiply(container, containers));
  }

  Candidate candidate(SchedulerNode node) {
    ResourceRequest any = any();
    ResourceRequest here = asks.get(node.getNodeName());
    return new Candidate(
        priority,
        node.getRMNode().getNodeAddress(),
        node.getRMNode().getHostName(),
        node.getLastHeartbeatMonotonicTime(),
        here == null ? asks.size() <= 1 : here.getNumContainers() > 0,
        cluster.fits(any.getCapability(), node.getUnallocatedResource()),
        cluster.size(),
        any.getNumContainers(),
        this);
  }

  @Override
  public Map<String, Integer> byHost() {
    Map<String, Integer> counts = new HashMap<>();
    asks.forEach(
        (name, ask) -> {
          if (isHost(name) && ask.getNumContainers() > 0) {
            counts.put(name, ask.getNumContainers());
          }
        });
    return counts;
  }

  @Override
  public int names() {
    return asks.size();
  }

  @Override
  public int roomOn(String host) {
    int room = 0;
    for (SchedulerNode node : cluster.nodesNamed(host)) {
      boolean inPartition =
          cluster.isFair() // Which has no labels.
              || node.getPartition().equals(allocator.getPrimaryRequestedNodePartition());
      if (inPartition && !isBlacklisted(node) && node.getReservedContainer() == null) {
        room =
            Math.max(
                room, cluster.containersIn(node.getUnallocatedResource(), any().getCapability()));
      }
    }
    return room;
  }

  @Override
  public boolean isClusterBusy() {
    return cluster.isBusy();
  }

  static boolean isHost(String resourceName) {
    return !resourceName.startsWith("/") && !resourceName.equals(ResourceRequest.ANY);
  }

  private ResourceRequest any() {
    return Objects.requireNonNull(asks.get(ResourceRequest.ANY));
  }

  private boolean isBlacklisted(SchedulerNode node) {
    return info.isPlaceBlacklisted(node.getNodeName(), false)
        || info.isPlaceBlacklisted(node.getRackName(), false);
  }

  private boolean holdsReservationOn(SchedulerNode node) {
    RMContainer reserved = node.getReservedContainer();
    return reserved != null
        && reserved.getApplicationAttemptId().equals(info.getApplicationAttemptId());
  }
}
