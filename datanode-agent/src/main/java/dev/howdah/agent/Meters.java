package dev.howdah.agent;

import dev.howdah.agent.tier.FileTier;
import dev.howdah.proto.Loss.Reason;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Locale;

/** The agent's metrics. docs/tiers.md lists them. */
final class Meters {
  final Counter hitBytes;
  final Counter missBytes;
  final Counter droppedAccesses;
  final Counter filledBytes;
  final Counter ignoredCommands;
  final Counter shortCircuitHits;
  final Counter shortCircuitMisses;
  final Counter shortCircuitRefusals;

  private final MeterRegistry registry;

  Meters(MeterRegistry registry) {
    this.registry = registry;
    hitBytes = registry.counter("howdah.agent.hit.bytes");
    missBytes = registry.counter("howdah.agent.miss.bytes");
    droppedAccesses = registry.counter("howdah.agent.accesses.dropped");
    filledBytes = registry.counter("howdah.agent.filled.bytes");
    ignoredCommands = registry.counter("howdah.agent.commands.ignored");
    String shortCircuit = "howdah.agent.short.circuit";
    shortCircuitHits = registry.counter(shortCircuit, "outcome", "hit");
    shortCircuitMisses = registry.counter(shortCircuit, "outcome", "miss");
    shortCircuitRefusals = registry.counter(shortCircuit, "outcome", "refused");
  }

  void watch(FileTier tier) {
    String name = label(tier.kind());
    Gauge.builder("howdah.tier.capacity.bytes", tier::capacityBytes)
        .tag("tier", name)
        .register(registry);
    Gauge.builder("howdah.tier.used.bytes", tier::usedBytes).tag("tier", name).register(registry);
    Gauge.builder("howdah.tier.pinned.bytes", tier::pinnedBytes)
        .tag("tier", name)
        .register(registry);
    FunctionCounter.builder("howdah.tier.written.bytes", tier, each -> (double) each.writtenBytes())
        .tag("tier", name)
        .register(registry);
    Gauge.builder("howdah.tier.admits", () -> tier.admits() ? 1 : 0)
        .tag("tier", name)
        .register(registry);
  }

  void watch(ElasticDram dram) {
    Gauge.builder("howdah.agent.memory.spare.bytes", dram::spareBytes).register(registry);
  }

  void fillFailed(Reason reason) {
    registry.counter("howdah.agent.fills.failed", "reason", label(reason)).increment();
  }

  void copyRemoved(Reason reason) {
    registry.counter("howdah.agent.copies.removed", "reason", label(reason)).increment();
  }

  /** The constant's name without its type's prefix. */
  private static String label(Enum<?> constant) {
    String name = constant.name();
    return name.substring(name.indexOf('_') + 1).toLowerCase(Locale.ROOT);
  }
}
