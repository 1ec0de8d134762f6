package dev.howdah.namenode.rest;

import com.google.gson.JsonParser;
import dev.howdah.api.PolicyDiff;
import dev.howdah.namenode.store.PolicyHistory;
import dev.howdah.namenode.store.PolicyManager;
import dev.howdah.namenode.store.StoredPolicy;
import dev.howdah.policy.Policy;
import dev.howdah.policy.document.InvalidPolicyException;
import dev.howdah.policy.document.PolicyChange;
import dev.howdah.policy.document.PolicyDocument;
import dev.howdah.policy.document.PolicyWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reading and replacing the policy, and its history. Its ETag is its version. */
record PolicyRoutes(Backend backend) {
  List<Route> routes() {
    return List.of(
        new Route("GET", "v1/policy", Set.of(), this::get),
        new Route("PUT", "v1/policy", Set.of("dryRun", "diff"), this::put),
        new Route("GET", "v1/policy/history", Page.PARAMETERS, this::history),
        new Route("GET", "v1/policy/history/ID", Set.of(), this::version));
  }

  private Reply get(RestCall call) throws Problem, IOException {
    StoredPolicy current = shown(call);
    return tagged(document(current.policy()), current);
  }

  private Reply put(RestCall call) throws Problem, IOException, InvalidPolicyException {
    String user = call.requireOperator();
    backend.requireActive();
    boolean diff = call.flag("diff");
    // Checked before the store is touched, so that a bad policy is told so even while that is away.
    PolicyDocument.read(call.body(), Policy.DEFAULT.mode());
    if (call.flag("dryRun")) {
      // A whole policy is also how a store that never could be read is mended.
      StoredPolicy current = backend.policies().current().orElse(StoredPolicy.NEW_INSTALL);
      if (!matches(call, current.version())) {
        throw overtaken();
      }
      Policy next = PolicyDocument.read(call.body(), current.policy());
      return diff
          ? diff(current.version(), PolicyChange.between(current.policy(), next), next)
          : document(next);
    }
    PolicyManager.Change change =
        backend
            .policies()
            .change(
                current -> PolicyDocument.read(call.body(), current),
                version -> matches(call, version),
                user)
            .orElseThrow(PolicyRoutes::overtaken);
    StoredPolicy stored = change.stored();
    call.audit(
        "setPolicy",
        "version",
        stored.version(),
        "changed",
        change.changes().stream()
            .map(PolicyChange::field)
            .distinct()
            .collect(Collectors.joining(",")));
    return tagged(
        diff
            ? diff(stored.version() - 1, change.changes(), stored.policy())
            : document(stored.policy()),
        stored);
  }

  private Reply history(RestCall call) throws Problem, IOException {
    long newest = shown(call).version();
    return Page.of(call).reply(Map.of(), "versions", backend.policies().history().upTo(newest));
  }

  private Reply version(RestCall call) throws Problem, IOException {
    long newest = shown(call).version();
    String version = call.lastSegment();
    Optional<Policy> found =
        version.matches("\\d{1,18}")
            ? backend.policies().history().find(Long.parseLong(version), newest)
            : Optional.empty();
    return document(
        found.orElseThrow(
            () ->
                new Problem(
                    404,
                    "the history has no version "
                        + version
                        + "; it keeps the last "
                        + PolicyHistory.VERSIONS
                        + ", and the newest is "
                        + newest)));
  }

  /** The policy and its history name paths, users and applications that HDFS and YARN may hide. */
  private StoredPolicy shown(RestCall call) throws Problem, IOException {
    call.requireOperator();
    return backend.policy();
  }

  private Reply diff(long baseVersion, List<PolicyChange> changes, Policy policy) {
    return Reply.json(
        new PolicyDiff(
            baseVersion,
            changes,
            JsonParser.parseString(PolicyWriter.toJson(policy)),
            backend.policies().problem().orElse(null)));
  }

  private static boolean matches(RestCall call, long version) {
    return Arrays.stream(call.header("If-Match").orElse("*").split(",", -1))
        .map(tag -> tag.strip().replace("\"", ""))
        .anyMatch(tag -> tag.equals("*") || tag.equals(Long.toString(version)));
  }

  private static Problem overtaken() {
    return new Problem(
        412, "the policy has changed since that ETag; GET it again and redo the edit");
  }

  private static Reply tagged(Reply reply, StoredPolicy stored) {
    return reply.withHeader("ETag", "\"" + stored.version() + "\"");
  }

  private static Reply document(Policy policy) {
    return Reply.text("application/json", PolicyWriter.toJson(policy));
  }
}
