package dev.howdah.hooks;

import dev.howdah.hooks.hadoop.PendingMaps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;

/**
 * Describes a backlog to the ResourceManager, as resource requests with reserved names. The names
 * are a contract with scheduler plugins of every release, set out in docs/scheduling.md.
 *
 * <p>As with real asks, only changes are sent. Hints have an allocation id of their own, under
 * which nothing asks for {@code *}: a stock scheduler files them apart and never acts on them.
 */
final class HintWriter {
  private static final String SHARE = "howdah:v1:share";
  private static final String HOST = "howdah:v1:host:";
  private static final int WHOLE_SHARE = 1000;

  /** "Howdah" in ASCII. */
  private static final long ALLOCATION_ID = 0x486f77646168L;

  private final Map<String, Integer> sent = new HashMap<>();
  private int fullCallsDue;

  List<ResourceRequest> changes(Backlog backlog) {
    Map<String, Integer> now = new HashMap<>();
    sent.keySet().forEach(name -> now.put(name, 0));
    backlog.countsByHost().forEach((host, maps) -> now.put(HOST + host, maps));
    now.put(SHARE, (int) Math.ceil(backlog.cachedShare() * WHOLE_SHARE));

    List<ResourceRequest> hints = new ArrayList<>();
    now.forEach(
        (name, count) -> {
          Integer before = sent.put(name, count);
          if (fullCallsDue > 0 || !count.equals(before)) {
            hints.add(hint(name, count));
          }
        });
    fullCallsDue = Math.max(0, fullCallsDue - 1);
    return hints;
  }

  boolean hasSent() {
    return !sent.isEmpty();
  }

  /**
   * Sends everything in the next two calls. If only a response was lost, the ResourceManager takes
   * the first of them for a repeat, and answers without reading it.
   */
  void resendAll() {
    fullCallsDue = 2;
  }

  private static ResourceRequest hint(String name, int count) {
    return ResourceRequest.newBuilder()
        .allocationRequestId(ALLOCATION_ID)
        .priority(Priority.newInstance(PendingMaps.PRIORITY))
        .resourceName(name)
        .capability(Resource.newInstance(1, 1))
        .numContainers(count)
        .build();
  }
}
