package dev.howdah.namenode.rest;

import com.google.common.collect.Lists;
import dev.howdah.api.Coverage;
import dev.howdah.api.PathExplanation;
import dev.howdah.api.PathExplanation.BlockExplanation;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.coordinator.agents.CacheInspector;
import dev.howdah.namenode.explain.BlockExplainer;
import dev.howdah.namenode.explain.BlockState;
import dev.howdah.namenode.hadoop.Namespace;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.policy.Policy;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.security.UserGroupInformation;

/** Says for each block under a path where it is cached, or why not. */
record ExplainRoute(Backend backend, ListingTurns turns) {
  /** Reports get their turn on the coordinator's thread between batches. */
  private static final int BLOCKS_IN_A_BATCH = 1000;

  private record Part(String path, int index, BlockReplicas block) {}

  List<Route> routes() {
    return List.of(
        new Route(
            "GET", "v1/explain", Set.of("path", "offset", "limit"), turns.inTurn(this::explain)));
  }

  private Reply explain(RestCall call) throws Problem, IOException {
    Policy policy = backend.policy().policy();
    Page page = Page.of(call);
    Viewer viewer = call.viewer();
    call.audit("explain", "path", call.path());
    List<Namespace.FileBlocks> files = backend.filesOf(call);
    List<Part> parts = new ArrayList<>();
    for (Namespace.FileBlocks file : files) {
      for (int i = 0; i < file.blocks().size(); i++) {
        parts.add(new Part(file.path(), i, file.blocks().get(i)));
      }
    }
    Map<String, String> hosts = new HashMap<>();
    backend.host().workers().forEach(worker -> hosts.put(worker.uuid(), worker.host()));

    // The sums and the rows come from one look at each block, so they agree.
    Coverage sum = Coverage.NONE;
    Map<String, Integer> byReason = new TreeMap<>();
    List<BlockState> shown = new ArrayList<>();
    int number = 0;
    for (List<Part> batch : Lists.partition(parts, BLOCKS_IN_A_BATCH)) {
      List<BlockState> states =
          backend.ask(
              state -> {
                CacheInspector inspector = state.inspection().orElseThrow();
                return batch.stream()
                    .map(part -> inspector.of(part.block(), viewer, hosts))
                    .toList();
              });
      for (BlockState state : states) {
        Part part = parts.get(number);
        boolean excluded = policy.exclusions().ruleFor(part.path()).isPresent();
        sum = sum.plus(Coverage.of(part.block().bytes(), state.copies(), state.waiting()));
        byReason.merge(
            Values.word(BlockExplainer.reason(state, policy.mode(), excluded)), 1, Integer::sum);
        if (number++ >= page.offset() && shown.size() < page.limit()) {
          shown.add(state);
        }
      }
    }

    BlockExplainer explainer =
        new BlockExplainer(policy, viewer.operator(), rivalPaths(shown, call));
    List<BlockExplanation> blocks = new ArrayList<>();
    for (Part part : page.from(parts)) {
      blocks.add(
          explainer.explain(part.path(), part.index(), part.block(), shown.get(blocks.size())));
    }
    return Reply.json(
        new PathExplanation(
            call.path(),
            Values.word(policy.mode()),
            files.size(),
            sum.bytes(),
            sum.cachedBlocks(),
            sum.cachedBytes(),
            sum.partialBlocks(),
            byReason,
            blocks),
        page.info(parts.size(), null));
  }

  /** By block, those that the caller can read. */
  private Map<Long, String> rivalPaths(List<BlockState> states, RestCall call)
      throws Problem, IOException {
    Namespace namespace = backend.namespace();
    List<Long> rivalIds =
        states.stream()
            .map(BlockState::rival)
            .filter(Objects::nonNull)
            .map(BlockState.Rival::blockId)
            .distinct()
            .toList();
    UserGroupInformation user = call.namespaceUser();
    Map<Long, String> paths = new HashMap<>();
    for (Map.Entry<Long, String> rival : namespace.pathsOf(rivalIds).entrySet()) {
      if (namespace.canRead(rival.getValue(), user)) {
        paths.put(rival.getKey(), rival.getValue());
      }
    }
    return paths;
  }
}
