package dev.howdah.namenode.rest;

import dev.howdah.namenode.store.StoredPolicy;
import dev.howdah.policy.Policy;
import dev.howdah.policy.document.InvalidPolicyException;
import dev.howdah.policy.document.PolicyDocument;
import dev.howdah.policy.document.PolicyWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Reading and replacing the policy. Its ETag is its version. */
final class PolicyRoutes {
  private final Backend backend;

  PolicyRoutes(Backend backend) {
    this.backend = backend;
  }

  List<Route> routes() {
    return List.of(
        new Route("GET", "v1/policy", Set.of(), call -> reply(backend.policy())),
        new Route("PUT", "v1/policy", Set.of("dryRun"), this::put));
  }

  private Reply put(Call call) throws Problem, IOException, InvalidPolicyException {
    String user = call.requireAdministrator();
    backend.requireActive();
    // Checked before the store is touched, so that a bad policy is told so even while that is away.
    PolicyDocument.read(call.body(), Policy.DEFAULT.mode());
    if (call.flag("dryRun")) {
      StoredPolicy current = backend.policy();
      if (!matches(call, current.version())) {
        throw overtaken();
      }
      return document(PolicyDocument.read(call.body(), current.policy().mode()));
    }
    StoredPolicy stored =
        backend
            .keeper()
            .change(
                current -> PolicyDocument.read(call.body(), current.mode()),
                version -> matches(call, version),
                user)
            .orElseThrow(PolicyRoutes::overtaken);
    Audit.record("setPolicy", "version=" + stored.version(), user, call);
    return reply(stored);
  }

  private static boolean matches(Call call, long version) {
    return Arrays.stream(call.header("If-Match").orElse("*").split(",", -1))
        .map(tag -> tag.strip().replace("\"", ""))
        .anyMatch(tag -> tag.equals("*") || tag.equals(Long.toString(version)));
  }

  private static Problem overtaken() {
    return new Problem(
        412, "the policy has changed since that ETag; GET it again and redo the edit");
  }

  private static Reply reply(StoredPolicy stored) {
    return document(stored.policy()).withHeader("ETag", "\"" + stored.version() + "\"");
  }

  private static Reply document(Policy policy) {
    return Reply.text("application/json", PolicyWriter.toJson(policy));
  }
}
