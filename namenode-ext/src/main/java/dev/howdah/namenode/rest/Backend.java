package dev.howdah.namenode.rest;

import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.coordinator.CoordinatorService;
import dev.howdah.namenode.hadoop.ClientProtocolInterceptor;
import dev.howdah.namenode.hadoop.HostNameNode;
import dev.howdah.namenode.hadoop.Namespace;
import dev.howdah.namenode.hadoop.OtherNameNodes;
import dev.howdah.namenode.rules.HoldKeeper;
import dev.howdah.namenode.rules.RuleKeeper;
import dev.howdah.namenode.store.PolicyManager;
import dev.howdah.namenode.store.StoredPolicy;
import dev.howdah.namenode.usage.UsageAccounts;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.fs.InvalidPathException;
import org.apache.hadoop.security.AccessControlException;

/** What the routes reach, and the problems of a NameNode that cannot answer yet. */
public record Backend(
    HostNameNode host,
    Namespace namespace,
    OtherNameNodes others,
    CoordinatorService coordinator,
    PolicyManager policies,
    ClientProtocolInterceptor lens,
    UsageAccounts usage,
    RuleKeeper rules,
    HoldKeeper holds) {
  void requireActive() throws Problem {
    if (!host.isActive()) {
      throw Problem.standby(others.active());
    }
  }

  StoredPolicy policy() throws Problem {
    requireActive();
    return policies.current().orElseThrow(this::notStarted);
  }

  /** Runs on the coordinator's thread, if it leads. */
  <T> T ask(Function<Coordinator, T> question) throws Problem, IOException {
    requireActive();
    return coordinator
        .<Optional<T>>ask(
            state -> state.isActive() ? Optional.of(question.apply(state)) : Optional.empty())
        .orElseThrow(this::notStarted);
  }

  /**
   * Why the policy's store cannot be used. That may quote the policy, so not every caller is told.
   */
  Optional<String> policyProblem(RestCall call) throws Problem, IOException {
    Optional<String> problem = policies.problem();
    return problem.isEmpty() || call.viewer().operator()
        ? problem
        : Optional.of("an operator is shown the cause");
  }

  /** The files under the request's path that its caller can read. */
  List<Namespace.FileBlocks> filesOf(RestCall call) throws Problem, IOException {
    requireActive();
    Viewer viewer = call.viewer();

    try {
      return viewer.operator()
          ? namespace.filesUnder(call.path(), call.namespaceUser())
          : namespace.readableFilesUnder(call.path(), call.caller());
    } catch (FileNotFoundException e) {
      throw new Problem(404, call.path() + " does not exist");
    } catch (AccessControlException e) {
      throw new Problem(
          403, viewer.user() + " cannot read " + call.path() + "; call as a user who can");
    } catch (Namespace.TooLargeException | InvalidPathException e) {
      throw new Problem(400, String.valueOf(e.getMessage()));
    }
  }

  private Problem notStarted() {
    Problem problem = new Problem(503, "Howdah has not read its policy");
    return problem.tellingOperators(policies.problem().orElse("it is starting"));
  }
}
