package dev.howdah.yarn;

import dev.howdah.policy.schedule.Locality;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** What placement counts. All are made at the start, so that no scheduler thread registers one. */
final class PlacementMeters {
  final Counter skips;
  final Counter namedLaunches;
  final Counter excessSteered;
  final Counter malformedHints;
  final Counter excessHints;
  private final Map<Locality, Counter> launches = new EnumMap<>(Locality.class);

  PlacementMeters(MeterRegistry meters) {
    skips = meters.counter("howdah.scheduler.skips");
    malformedHints = meters.counter("howdah.scheduler.hints.dropped", "reason", "malformed");
    excessHints = meters.counter("howdah.scheduler.hints.dropped", "reason", "excess");
    namedLaunches = meters.counter("howdah.scheduler.launches", "locality", "named");
    excessSteered = meters.counter("howdah.scheduler.steered.dropped");
    for (Locality locality : Locality.values()) {
      String label = locality.name().toLowerCase(Locale.ROOT);
      launches.put(locality, meters.counter("howdah.scheduler.launches", "locality", label));
    }
  }

  Counter launches(Locality locality) {
    return Objects.requireNonNull(launches.get(locality));
  }
}
