package dev.howdah.yarn.hadoop;

import dev.howdah.policy.schedule.LaunchDecision;
import java.util.Map;

/**
 * Decides where one application attempt's containers may go.
 *
 * <p>The scheduler's threads call it while they hold the scheduler's locks, so it must not wait or
 * call back into the scheduler. If it throws, the scheduler carries on as stock.
 */
public interface Advisor {
  /**
   * A node as the scheduler sees it, for the asks of one priority.
   *
   * @param id the host and port
   * @param heartbeat grows whenever the node reports
   * @param hasReplica whether the asks name this host, or name none
   * @param hasRoom whether one more container fits now
   * @param pending how many containers are asked for, counting the one on offer
   * @param asks a different object once the attempt has taken back all its asks
   */
  record Candidate(
      int priority,
      String id,
      String host,
      long heartbeat,
      boolean hasReplica,
      boolean hasRoom,
      int clusterNodes,
      int pending,
      Asks asks) {}

  /**
   * What an attempt asks for. Use it only during the call that brought it. It takes only locks
   * under which Hadoop never calls an advisor.
   */
  interface Asks {
    /** How many containers are asked for on each host, if any. */
    Map<String, Integer> byHost();

    /** How many hosts and racks have been named, which is what {@link #byHost} costs. */
    int names();

    /** How many of these containers the host could take now: none if it is barred or unknown. */
    int roomOn(String host);

    /** Whether the attempt's queue and the cluster could take this many more. It is costly. */
    boolean queueAllows(int containers);

    /** Whether most of the cluster is in use. */
    boolean isClusterBusy();
  }

  /** Answers when the scheduler considers the node. */
  LaunchDecision offer(Candidate node);

  /** Answers again, without effect, just before the scheduler commits a container. */
  LaunchDecision confirm(Candidate node);

  /** Notes a committed container, whether or not it was asked about. */
  void launched(Candidate node);

  /** Whether it has a view on these asks. Nothing else is called otherwise. */
  boolean advises(int priority, boolean namesHosts);

  void onFault(Throwable cause);
}
