package dev.howdah.namenode.rest;

import dev.howdah.api.CacheStatus;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.coordinator.stats.Timeline;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What the cache holds, what it has gained, and what other sizes would. */
record StatusRoutes(Backend backend) {
  List<Route> routes() {
    return List.of(
        new Route("GET", "v1/status", Page.PARAMETERS, this::status),
        new Route("GET", "v1/timeline", Set.of("span"), this::timeline),
        new Route(
            "GET",
            "v1/sizing",
            Set.of(),
            call -> Reply.json(backend.ask(state -> state.forecast().orElseThrow()))));
  }

  private Reply status(RestCall call) throws IOException, Problem {
    CacheStatus status = backend.ask(state -> state.status().orElseThrow());
    CacheStatus.PolicyState policy =
        new CacheStatus.PolicyState(
            backend.policy().policy().disabledNodes(), backend.policyProblem(call).orElse(null));
    Viewer viewer = call.viewer();
    Set<String> present =
        status.nodes().stream().map(CacheStatus.Node::uuid).collect(Collectors.toSet());
    List<CacheStatus.AbsentNode> absent =
        backend.host().workers().stream()
            .filter(worker -> !present.contains(worker.uuid()))
            .map(worker -> new CacheStatus.AbsentNode(worker.host(), worker.alive()))
            .sorted(Comparator.comparing(CacheStatus.AbsentNode::host))
            .toList();
    Page page = Page.orWhole(call);
    return Reply.json(
        status,
        policy,
        new CacheStatus.HostState(viewer.user(), viewer.operator(), absent),
        Map.of("nodes", page.from(status.nodes())),
        page.info(status.nodes().size(), null));
  }

  private Reply timeline(RestCall call) throws IOException, Problem {
    Duration span = call.duration("span", Timeline.LONGEST_SPAN).orElse(Duration.ofHours(1));
    return Reply.json(backend.ask(state -> state.timeline(span)));
  }
}
