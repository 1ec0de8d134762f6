package dev.howdah.namenode.rest;

import dev.howdah.api.DaemonFacts;
import dev.howdah.api.Health;
import dev.howdah.base.install.InstallFacts;
import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.hadoop.HostNameNode;
import dev.howdah.namenode.store.FileStore;
import dev.howdah.namenode.store.PolicyManager;
import dev.howdah.namenode.store.StoredPolicy;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what the NameNode knows of the install. It needs neither a policy nor the store. */
record HealthRoute(Backend backend) {
  List<Route> routes() {
    return List.of(new Route("GET", "v1/health", Page.PARAMETERS, this::health));
  }

  private Reply health(RestCall call) throws Problem, IOException {
    backend.requireActive();
    HostNameNode host = backend.host();
    InstallFacts install = InstallFacts.of(host.site());
    DaemonFacts nameNode =
        new DaemonFacts(
            host.hostName(),
            null,
            install.howdahVersion(),
            install.hadoopVersion(),
            install.siteProblems(),
            null);
    List<DaemonFacts> agents = backend.coordinator().ask(Coordinator::agentFacts);
    List<DaemonFacts> schedulers = backend.coordinator().ask(Coordinator::schedulerFacts);
    List<HostNameNode.Worker> live =
        host.workers().stream().filter(HostNameNode.Worker::alive).toList();
    Set<@Nullable String> connected = new HashSet<>();
    agents.forEach(agent -> connected.add(agent.uuid()));
    List<String> without =
        live.stream()
            .filter(worker -> !connected.contains(worker.uuid()))
            .map(HostNameNode.Worker::host)
            .sorted()
            .toList();
    boolean lensInstalled = backend.lens().isInstalled();
    PolicyManager policies = backend.policies();

    Optional<String> policyProblem = backend.policyProblem(call);

    HealthChecks findings = new HealthChecks();
    findings.checkLens(lensInstalled);
    findings.checkStore(policies, policyProblem, host.isHighlyAvailable());
    findings.checkAgents(agents, without);
    findings.checkRules(backend.rules().rulesCutShort());
    policies
        .current()
        .ifPresent(stored -> findings.checkPolicy(stored.policy(), schedulers.size()));
    backend
        .coordinator()
        .ask(Coordinator::status)
        .ifPresent(
            status -> {
              findings.checkTiers(status, policies.current().orElseThrow().policy());
              findings.checkPins(status);
              findings.checkShortCircuit(status);
              findings.checkLending(status);
            });
    findings.checkInstalls(nameNode, Stream.concat(schedulers.stream(), agents.stream()).toList());

    Health health =
        new Health(
            findings.isHealthy(),
            findings.list(),
            nameNode,
            lensInstalled,
            storeOf(policies, policyProblem, call),
            schedulers,
            live.size(),
            without);
    return Page.of(call).reply(health, "agents", agents);
  }

  private static Health.StoreState storeOf(
      PolicyManager policies, Optional<String> problem, RestCall call) throws Problem, IOException {
    // Who gave an order, and when, is a part of the policy's history.
    boolean showOrders = !policies.unstored().isEmpty() && call.viewer().operator();
    return new Health.StoreState(
        policies.store() instanceof FileStore ? "file" : "zookeeper",
        policies.store().toString(),
        policies.current().map(StoredPolicy::version).orElse(null),
        problem.orElse(null),
        policies.unstored().stream()
            .filter(order -> showOrders)
            .map(order -> new Health.UnstoredSwitchOff(order.node(), order.by(), order.at()))
            .toList());
  }
}
