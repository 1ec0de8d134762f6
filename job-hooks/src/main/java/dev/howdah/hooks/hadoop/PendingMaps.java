package dev.howdah.hooks.hadoop;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptId;
import org.apache.hadoop.mapreduce.v2.app.rm.RMContainerAllocator;
import org.apache.hadoop.mapreduce.v2.app.rm.RMContainerRequestor;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.util.RackResolver;

/**
 * The stock allocator's own tables of maps that wait for a container. Use them only under its
 * monitor, which it holds during an allocate call.
 *
 * <p>It gives each container, in turn, the first pending map in its host's queue. Those left over
 * then get the first in their rack's queue, and then any. It passes over entries that are no longer
 * pending, so adding a pending map to a queue, or taking a stale one out, can never lose a map.
 */
public final class PendingMaps {
  /** Of ordinary maps. Retries of failed maps, and opportunistic maps, have no locality. */
  public static final int PRIORITY = 20;

  private final Map<TaskAttemptId, ?> requests;
  private final Map<String, LinkedList<TaskAttemptId>> byHost;
  private final Map<String, LinkedList<TaskAttemptId>> byRack;
  private final Field requestPriority;

  @SuppressWarnings("unchecked") // The types are the same from Hadoop 3.3 to 3.5.
  PendingMaps(RMContainerAllocator allocator) throws ReflectiveOperationException {
    Object tables = Fields.named(RMContainerAllocator.class, "scheduledRequests").get(allocator);
    Class<?> type = tables.getClass();
    requests = (Map<TaskAttemptId, ?>) Fields.named(type, "maps").get(tables);
    byHost =
        (Map<String, LinkedList<TaskAttemptId>>) Fields.named(type, "mapsHostMapping").get(tables);
    byRack =
        (Map<String, LinkedList<TaskAttemptId>>) Fields.named(type, "mapsRackMapping").get(tables);
    String request = RMContainerRequestor.class.getName() + "$ContainerRequest";
    requestPriority =
        Fields.named(Class.forName(request, false, type.getClassLoader()), "priority");
  }

  /** The pending maps of ordinary priority, oldest first. */
  public List<TaskAttemptId> attempts() throws IllegalAccessException {
    List<TaskAttemptId> attempts = new ArrayList<>(requests.size());
    for (Map.Entry<TaskAttemptId, ?> each : requests.entrySet()) {
      if (((Priority) requestPriority.get(each.getValue())).getPriority() == PRIORITY) {
        attempts.add(each.getKey());
      }
    }
    return attempts;
  }

  public boolean contains(TaskAttemptId attempt) {
    return requests.containsKey(attempt);
  }

  @SuppressWarnings("JdkObsolete") // The stock allocator expects this class.
  public Deque<TaskAttemptId> queueOfHost(String host) {
    return byHost.computeIfAbsent(host, unused -> new LinkedList<>());
  }

  public Deque<TaskAttemptId> queueOfRackOf(String host) {
    Deque<TaskAttemptId> queue = byRack.get(RackResolver.resolve(host).getNetworkLocation());
    return queue == null ? new ArrayDeque<>() : queue;
  }
}
