package dev.howdah.namenode.rest;

import dev.howdah.api.ModeSwitch;
import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.store.PolicyManager;
import dev.howdah.namenode.store.StoredPolicy;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Spelling;
import dev.howdah.policy.document.InvalidPolicyException;
import dev.howdah.policy.document.PolicyDocument;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Switches the cluster or one node, and leaves the rest of the policy alone. */
record ModeRoute(Backend backend) {
  List<Route> routes() {
    return List.of(new Route("POST", "v1/mode", Set.of("mode", "node"), this::set));
  }

  private Reply set(RestCall call) throws Problem, IOException, InvalidPolicyException {
    String user = call.requireOperator();
    backend.requireActive();
    Mode mode =
        call.parameter("mode", Values.choice(Mode.class))
            .orElseThrow(() -> new Problem(400, "mode must be given: observe, active or disabled"));
    String node = call.text("node").isPresent() ? node(call.text("node").get(), mode) : null;
    PolicyManager policies = backend.policies();
    if (mode == Mode.DISABLED) {
      policies.switchOff(node, user);
    } else {
      policies.amend(
          current -> node == null ? current.withMode(mode) : current.withNode(node, false), user);
    }
    StoredPolicy now = policies.current().orElseThrow();
    boolean stored = policies.unstored().isEmpty();
    call.audit(
        "setMode",
        "mode",
        Values.word(mode),
        "node",
        node,
        "version",
        now.version(),
        "stored",
        stored);
    return Reply.json(
        new ModeSwitch(
            Values.word(now.policy().mode()),
            now.policy().disabledNodes(),
            now.version(),
            stored,
            policies.problem().orElse(null)));
  }

  /** A misspelt name is refused, or the operator would believe that a node is off. */
  private String node(String typed, Mode mode) throws Problem, IOException {
    Policy policy = backend.policy().policy();
    if (mode == Mode.OBSERVE && policy.mode() != Mode.OBSERVE) {
      throw new Problem(
          409, "a node is disabled or in the cluster's mode; give disabled or active");
    }
    if (mode == Mode.DISABLED && policy.disabledNodes().size() >= PolicyDocument.MAX_LIST_LENGTH) {
      throw new Problem(
          409,
          "no more than "
              + PolicyDocument.MAX_LIST_LENGTH
              + " nodes can be disabled; disable the cluster");
    }
    List<String> known = new ArrayList<>(policy.disabledNodes());
    backend.coordinator().ask(Coordinator::agentFacts).forEach(agent -> known.add(agent.host()));
    backend.host().workers().forEach(worker -> known.add(worker.host()));
    known.removeIf(host -> !Values.isHost(host));
    return known.stream()
        .filter(typed::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                new Problem(
                    404,
                    "no DataNode is called "
                        + typed
                        + Spelling.nearest(typed, known)
                            .map(meant -> "; did you mean " + meant + "?")
                            .orElse("; the status lists their names")));
  }
}
