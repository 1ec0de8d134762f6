package dev.howdah.namenode.locations;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.howdah.proto.HeldHosts;
import dev.howdah.proto.Load;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Where a new task would have to queue, by the word of the connected ResourceManagers. The
 * coordinator's thread writes, and any thread reads without a lock.
 */
public final class ClusterLoad {
  /**
   * All reports together. With none, every host has room.
   *
   * @param openHosts if any are named, then no other host can run a task
   * @param ownHosts where the caller has containers, which take its tasks however full the host is
   */
  public record Reading(
      boolean busy, Set<String> fullHosts, Set<String> openHosts, Set<String> ownHosts) {
    public boolean hasRoomOn(String host) {
      String name = host.toLowerCase(Locale.ROOT);
      return ownHosts.contains(name)
          || (!busy
              && !fullHosts.contains(name)
              && (openHosts.isEmpty() || openHosts.contains(name)));
    }
  }

  private record Report(Reading reading, Map<String, Set<String>> hostsByApplication) {}

  /** A report of more hosts, or of a longer name, is not kept, and counts as busy. */
  static final int MAX_HOSTS = 10_000;

  private static final int MAX_HOST_LENGTH = 255;

  /** Of all applications together. Those beyond it are left out. */
  private static final int MAX_HELD_HOSTS = 50_000;

  private final Map<Object, Report> reports = new HashMap<>();
  private volatile Report latest =
      new Report(new Reading(false, Set.of(), Set.of(), Set.of()), Map.of());
  private volatile boolean reported;

  /** As an application would meet it. The id may be of none. */
  public Reading latestFor(String applicationId) {
    Report all = latest;
    return new Reading(
        all.reading().busy(),
        all.reading().fullHosts(),
        all.reading().openHosts(),
        all.hostsByApplication().getOrDefault(applicationId, Set.of()));
  }

  /** Whether any ResourceManager says what the load is. */
  public boolean isReported() {
    return reported;
  }

  /** Replaces the last report of that stream. */
  public void hear(Object stream, Load load) {
    List<String> full = load.getFullHostsList();
    List<String> open = load.getOpenHostsList();
    boolean tooLarge =
        full.size() + open.size() > MAX_HOSTS
            || Stream.concat(full.stream(), open.stream())
                .anyMatch(host -> host.length() > MAX_HOST_LENGTH);
    Reading reading =
        tooLarge
            ? new Reading(true, Set.of(), Set.of(), Set.of())
            : new Reading(load.getBusy(), lowerCase(full), lowerCase(open), Set.of());
    reports.put(stream, new Report(reading, heldIn(load)));
    combine();
    reported = true;
  }

  public void forget(Object stream) {
    reports.remove(stream);
    reported = !reports.isEmpty();
    combine();
  }

  private void combine() {
    Map<String, Set<String>> held = new HashMap<>();
    reports.values().forEach(report -> held.putAll(report.hostsByApplication()));
    latest =
        new Report(
            new Reading(
                reports.values().stream().anyMatch(report -> report.reading().busy()),
                union(Reading::fullHosts),
                union(Reading::openHosts),
                Set.of()),
            held);
  }

  private static Map<String, Set<String>> heldIn(Load load) {
    Map<String, Set<String>> held = new HashMap<>();
    int hosts = 0;
    for (HeldHosts application : load.getHeldList()) {
      hosts += 1 + application.getHostsCount();
      if (hosts <= MAX_HELD_HOSTS) {
        held.put(application.getApplicationId(), lowerCase(application.getHostsList()));
      }
    }
    return held;
  }

  private Set<String> union(Function<Reading, Set<String>> hosts) {
    return reports.values().stream()
        .map(Report::reading)
        .map(hosts)
        .flatMap(Set::stream)
        .collect(toUnmodifiableSet());
  }

  private static Set<String> lowerCase(List<String> hosts) {
    return hosts.stream().map(host -> host.toLowerCase(Locale.ROOT)).collect(toUnmodifiableSet());
  }
}
