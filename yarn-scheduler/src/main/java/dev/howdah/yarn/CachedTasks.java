package dev.howdah.yarn;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How many of a job's pending tasks each host caches and has not yet been given a container for.
 *
 * <p>A job's hints lag. Its counts in one call reflect the containers delivered by earlier calls,
 * but not those granted since. Taking them at face value would grant the same tasks twice, and the
 * second container would run a task that is cached elsewhere. So grants are subtracted until the
 * call after the one that delivers them. A grant that is never delivered, because its node was
 * lost, is forgotten after two calls. Not thread-safe.
 */
final class CachedTasks {
  /** All that is known of one host, so that an offer costs one lookup. */
  private static final class Host {
    final String name;
    int hinted;
    int grantedBeforeCall;
    int grantedSinceCall;
    int deliveredByCall;
    boolean isUnsettled;

    Host(String name) {
      this.name = name;
    }

    int granted() {
      return grantedBeforeCall + grantedSinceCall;
    }

    int left() {
      return hinted - granted();
    }
  }

  private final Map<String, Host> hosts = new LinkedHashMap<>();

  /** Those with a grant or a delivery, which are all that a call has to visit. */
  private final List<Host> unsettled = new ArrayList<>();

  private int hintedHosts;

  /** Begins an allocate call, whose hints account for all that has been delivered. */
  void beginCall() {
    unsettled.removeIf(this::settle);
  }

  void hint(String name, int tasks) {
    Host host = tasks == 0 ? hosts.get(name) : hosts.computeIfAbsent(name, Host::new);
    if (host != null) {
      hintedHosts += Integer.signum(tasks) - Integer.signum(host.hinted);
      host.hinted = tasks;
      forgetIfUnused(host);
    }
  }

  void onGranted(String name) {
    unsettle(name).grantedSinceCall++;
  }

  void onDelivered(String name) {
    unsettle(name).deliveredByCall++;
  }

  boolean anyOn(String name) {
    Host host = hosts.get(name);
    return host != null && host.left() > 0;
  }

  boolean any() {
    for (Host host : hosts.values()) {
      if (host.left() > 0) {
        return true;
      }
    }
    return false;
  }

  /** The hosts that have any. */
  Map<String, Integer> byHost() {
    Map<String, Integer> tasks = new HashMap<>();
    for (Host host : hosts.values()) {
      if (host.left() > 0) {
        tasks.put(host.name, host.left());
      }
    }
    return tasks;
  }

  boolean names(String name) {
    Host host = hosts.get(name);
    return host != null && host.hinted > 0;
  }

  int hosts() {
    return hintedHosts;
  }

  private Host unsettle(String name) {
    Host host = hosts.computeIfAbsent(name, Host::new);
    if (!host.isUnsettled) {
      host.isUnsettled = true;
      unsettled.add(host);
    }
    return host;
  }

  /** Returns whether no grant is left on its way. */
  private boolean settle(Host host) {
    // A call delivers all that was granted before it began, and perhaps some of the rest.
    int undelivered = Math.min(host.grantedSinceCall, host.granted() - host.deliveredByCall);
    host.grantedBeforeCall = Math.max(0, undelivered);
    host.grantedSinceCall = 0;
    host.deliveredByCall = 0;
    host.isUnsettled = undelivered > 0;
    forgetIfUnused(host);
    return !host.isUnsettled;
  }

  private void forgetIfUnused(Host host) {
    if (host.hinted == 0 && !host.isUnsettled) {
      hosts.remove(host.name);
    }
  }
}
