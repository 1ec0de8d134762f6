package dev.howdah.namenode.coordinator;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.howdah.proto.Load;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Where a new task would have to queue, by the word of the connected ResourceManagers. The
 * coordinator's thread writes, and any thread reads without a lock.
 */
public final class ClusterLoad {
  /** All reports together. With none, every host has room. */
  public record Reading(boolean busy, Set<String> fullHosts) {
    public boolean hasRoomOn(String host) {
      return !busy && !fullHosts.contains(host.toLowerCase(Locale.ROOT));
    }
  }

  private final Map<Object, Load> reports = new HashMap<>();
  private volatile Reading latest = new Reading(false, Set.of());

  public Reading latest() {
    return latest;
  }

  /** Replaces the last report of that stream. */
  void hear(Object stream, Load load) {
    reports.put(stream, load);
    combine();
  }

  void forget(Object stream) {
    reports.remove(stream);
    combine();
  }

  private void combine() {
    latest =
        new Reading(
            reports.values().stream().anyMatch(Load::getBusy),
            reports.values().stream()
                .flatMap(load -> load.getFullHostsList().stream())
                .map(host -> host.toLowerCase(Locale.ROOT))
                .collect(toUnmodifiableSet()));
  }
}
