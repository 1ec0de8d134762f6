package dev.howdah.yarn;

import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.records.ResourceRequest;

/**
 * The resource names in which a job describes its cached input. They are a contract with job hooks
 * of every release, set out in docs/scheduling.md. No host or rack can have such a name.
 */
final class Hints {
  /** Every version's names start so. */
  static final String RESERVED = "howdah:";

  /** Its count is the cached share of the pending tasks, out of {@link #WHOLE_SHARE}. */
  static final String SHARE = RESERVED + "v1:share";

  /** Followed by a host name; its count is the number of pending tasks that the host caches. */
  static final String HOST = RESERVED + "v1:host:";

  static final int WHOLE_SHARE = 1000;
  static final int LONGEST_HOST = 255;

  private Hints() {}

  static boolean isWellFormed(ResourceRequest hint) {
    String name = hint.getResourceName();
    if (hint.getPriority() == null || hint.getNumContainers() < 0) {
      return false;
    }
    if (name.equals(SHARE)) {
      return hint.getNumContainers() <= WHOLE_SHARE;
    }
    int hostLength = name.length() - HOST.length();
    return name.startsWith(HOST) && hostLength > 0 && hostLength <= LONGEST_HOST;
  }

  /** Removes the hints from the request and returns them. Without any, it is left untouched. */
  static List<ResourceRequest> strip(AllocateRequest request) {
    List<ResourceRequest> hints = new ArrayList<>();
    List<ResourceRequest> real = new ArrayList<>();
    for (ResourceRequest ask : request.getAskList()) {
      String name = ask.getResourceName();
      (name != null && name.startsWith(RESERVED) ? hints : real).add(ask);
    }
    if (!hints.isEmpty()) {
      request.setAskList(real);
    }
    return hints;
  }
}
