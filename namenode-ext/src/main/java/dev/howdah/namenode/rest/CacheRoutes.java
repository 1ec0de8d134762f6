package dev.howdah.namenode.rest;

import dev.howdah.api.Coverage;
import dev.howdah.api.RuleReport;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.hadoop.Namespace;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.policy.Application;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Orders for the files under a path, from an operator or from its owner, and what is kept by order.
 * A dry run only tells how much is cached.
 */
record CacheRoutes(Backend backend, ListingTurns turns) {
  private static final Duration LONGEST_TIME = Duration.ofDays(30);
  private static final Duration POLL_PAUSE = Duration.ofMillis(50);
  private static final int MAX_POLLS = 100;

  List<Route> routes() {
    return List.of(
        new Route("POST", "v1/warm", Set.of("path", "hold", "dryRun"), ordered(this::warm)),
        new Route("POST", "v1/evict", Set.of("path", "keepOut", "dryRun"), ordered(this::evict)),
        new Route("GET", "v1/rules", Set.of(), this::rules));
  }

  /** An operator never waits for a turn. */
  private Route.Handler ordered(Route.Handler handler) {
    return call -> {
      call.requireOwnOrigin();
      if (call.viewer().operator()) {
        return handler.handle(call);
      }
      backend.requireActive();
      if (!backend.namespace().isOwner(call.path(), call.caller())) {
        throw call.refuseAsNoOperator("does not own " + call.path() + ", and ");
      }
      if (!call.flag("dryRun")) {
        refuseToUndoOthersOrders(call);
      }
      return turns.inTurn(handler).handle(call);
    };
  }

  private void refuseToUndoOthersOrders(RestCall call) throws Problem, IOException {
    if (backend.holds().hasOperatorsOrderFor(call.path())) {
      throw new Problem(
          409, "an operator holds this path or a part of it, or keeps it out; ask an operator");
    }
    if (backend.holds().hasOthersOrderBelow(call.path(), call.viewer().user())) {
      throw new Problem(
          409,
          "another user holds a part of this path, or keeps it out; name your own parts, or ask an operator");
    }
  }

  private Reply warm(RestCall call) throws Problem, IOException {
    Policy policy = backend.policy().policy();
    Duration hold = call.duration("hold", LONGEST_TIME).orElse(policy.window());
    List<Namespace.FileBlocks> files = backend.filesOf(call);
    if (call.flag("dryRun")) {
      return coverage(files);
    }
    if (policy.mode() != Mode.ACTIVE) {
      throw new Problem(409, "Howdah caches nothing until its mode is active");
    }
    Viewer viewer = call.viewer();
    String owner = viewer.operator() ? null : viewer.user();
    if (owner != null && policy.exclusions().excludes(Application.ofUser(owner))) {
      throw new Problem(403, "the policy lets " + owner + " bring nothing into the cache");
    }
    List<BlockReplicas> allowed =
        blocksOf(
            files.stream()
                .filter(file -> policy.exclusions().ruleFor(realPathOf(file)).isEmpty())
                .toList());
    awaitFullReports();
    Optional<String> refusal = backend.ask(state -> state.warm(allowed, hold, owner));
    if (refusal.isPresent()) {
      throw new Problem(409, refusal.get());
    }
    remember(call, true, hold);
    call.audit("warm", "path", call.path(), "hold", Units.formatDuration(hold));
    return coverage(files);
  }

  private Reply evict(RestCall call) throws Problem, IOException {
    Duration keepOut = call.duration("keepOut", LONGEST_TIME).orElse(Duration.ZERO);
    List<Namespace.FileBlocks> files = backend.filesOf(call);
    if (call.flag("dryRun")) {
      return coverage(files);
    }
    List<BlockReplicas> blocks = blocksOf(files);
    if (!call.viewer().operator()
        && !keepOut.isZero()
        && !backend.ask(state -> state.hasRoomToKeepOut(blocks.size()))) {
      throw new Problem(409, "too many blocks are kept out already; ask an operator");
    }
    awaitFullReports();
    Coverage left =
        backend.ask(
            state -> {
              state.evict(blocks, keepOut);
              return state.coverage(blocks);
            });
    remember(call, false, keepOut);
    call.audit("evict", "path", call.path(), "keepOut", Units.formatDuration(keepOut));
    return Reply.json(left);
  }

  private Reply rules(RestCall call) throws Problem, IOException {
    Viewer viewer = call.viewer();
    Policy policy = backend.policy().policy();
    return Reply.json(
        new RuleReport(
            viewer.operator() ? backend.rules().report(policy) : List.of(),
            backend.holds().report(viewer),
            !viewer.operator()));
  }

  private void remember(RestCall call, boolean warm, Duration time) throws Problem, IOException {
    backend
        .holds()
        .record(call.path(), warm, time, call.viewer(), backend.policies().problem().isEmpty());
  }

  /** Exclusions go by a file's own path, and not by one through a snapshot or /.reserved. */
  private String realPathOf(Namespace.FileBlocks file) {
    if (Namespace.isRealPath(file.path()) || file.blocks().isEmpty()) {
      return file.path();
    }
    long blockId = file.blocks().get(0).blockId();
    return backend.namespace().pathsOf(List.of(blockId)).getOrDefault(blockId, file.path());
  }

  /** After a failover or a change of ranking the coordinator knows no copies for a moment. */
  private void awaitFullReports() throws Problem, IOException {
    for (int poll = 0; poll < MAX_POLLS && backend.ask(Coordinator::awaitsFullReports); poll++) {
      LockSupport.parkNanos(POLL_PAUSE.toNanos());
    }
  }

  private Reply coverage(List<Namespace.FileBlocks> files) throws Problem, IOException {
    List<BlockReplicas> blocks = blocksOf(files);
    return Reply.json(backend.ask(state -> state.coverage(blocks)));
  }

  private static List<BlockReplicas> blocksOf(List<Namespace.FileBlocks> files) {
    return files.stream().flatMap(file -> file.blocks().stream()).toList();
  }
}
