package dev.howdah.namenode;

import dev.howdah.namenode.hadoop.ClientProtocolInterceptor;
import dev.howdah.namenode.hadoop.HostNameNode;
import dev.howdah.namenode.store.PolicyManager;
import dev.howdah.namenode.store.StoredPolicy;
import dev.howdah.policy.Mode;
import dev.howdah.policy.document.Values;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;

/** The NameNode's gauges that do not come from the coordinator. */
final class NameNodeGauges {
  /** Registered at zero, since Prometheus sees no increase in a counter's first sample. */
  private static final List<String> FAULT_KINDS =
      List.of(
          "affinities",
          "coordinator",
          "holds",
          "lens",
          "paths",
          "policy",
          "rest",
          "rules",
          "sizing",
          "state",
          "thread",
          "top");

  private NameNodeGauges() {}

  static void register(
      MeterRegistry meters,
      HostNameNode host,
      PolicyManager policies,
      ClientProtocolInterceptor interceptor) {
    for (Mode mode : Mode.values()) {
      Gauge.builder(
              "howdah.policy.mode",
              () ->
                  policies.current().filter(stored -> stored.policy().mode() == mode).isPresent()
                      ? 1
                      : 0)
          .tag("mode", Values.word(mode))
          .register(meters);
    }
    Gauge.builder(
            "howdah.policy.version", () -> policies.current().map(StoredPolicy::version).orElse(0L))
        .register(meters);
    Gauge.builder(
            "howdah.policy.disabled.nodes",
            () ->
                policies.current().map(stored -> stored.policy().disabledNodes().size()).orElse(0))
        .register(meters);
    Gauge.builder("howdah.store.up", () -> policies.problem().isEmpty() ? 1 : 0).register(meters);
    Gauge.builder("howdah.store.unstored.switchoffs", () -> policies.unstored().size())
        .register(meters);
    Gauge.builder("howdah.lens.installed", () -> interceptor.isInstalled() ? 1 : 0)
        .register(meters);
    Gauge.builder(
            "howdah.datanodes.live",
            () -> host.workers().stream().filter(HostNameNode.Worker::alive).count())
        .register(meters);
    FAULT_KINDS.forEach(kind -> meters.counter("howdah.faults", "kind", kind));
  }
}
