package dev.howdah.yarn.hadoop;

import dev.howdah.policy.schedule.Answer;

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
   */
  record Candidate(
      int priority,
      String id,
      String host,
      long heartbeat,
      boolean hasReplica,
      boolean hasRoom,
      int clusterNodes) {}

  /** Answers when the scheduler considers the node. */
  Answer offer(Candidate node);

  /** Answers again, without effect, just before the scheduler commits a container. */
  Answer confirm(Candidate node);

  /** Notes a committed container, whether or not it was asked about. */
  void launched(Candidate node);

  /** Whether the attempt has sent hints for this priority. Nothing else is called otherwise. */
  boolean advises(int priority);

  void onFault(Throwable cause);
}
