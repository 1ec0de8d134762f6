package dev.howdah.namenode.rest;

import dev.howdah.api.RunFacts;
import dev.howdah.namenode.applications.Viewer;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** Applications and their runs, as far as the caller may know. */
record ApplicationRoutes(Backend backend) {
  /** An id is a ResourceManager's start, and then a number of four digits or more. */
  private static final Comparator<RunFacts.Brief> NEWEST_FIRST =
      Comparator.<RunFacts.Brief, String>comparing(
              run -> run.id().substring(0, run.id().lastIndexOf('_')))
          .thenComparingInt(run -> run.id().length())
          .thenComparing(RunFacts.Brief::id)
          .reversed();

  List<Route> routes() {
    return List.of(
        new Route("GET", "v1/applications", Page.PARAMETERS, this::applications),
        new Route("GET", "v1/applications/ID", Set.of(), this::application),
        new Route("GET", "v1/runs", Set.of("filter", "offset", "limit"), this::runs));
  }

  private Reply applications(RestCall call) throws IOException, Problem {
    Viewer viewer = call.viewer();
    return Page.of(call)
        .reply("applications", backend.ask(state -> state.applications().facts(viewer)), viewer);
  }

  private Reply runs(RestCall call) throws IOException, Problem {
    Viewer viewer = call.viewer();
    String filter = call.text("filter").orElse("").strip();
    List<RunFacts.Brief> runs = backend.ask(state -> state.applications().briefs(viewer, filter));
    return Page.of(call).reply("runs", runs.stream().sorted(NEWEST_FIRST).toList(), viewer);
  }

  private Reply application(RestCall call) throws IOException, Problem {
    Viewer viewer = call.viewer();
    String id = call.lastSegment();
    String hidden = viewer.operator() ? "" : " that " + viewer.user() + " may see";
    return Reply.json(
        backend
            .ask(state -> state.applications().factsOf(id, viewer))
            .orElseThrow(
                () ->
                    new Problem(
                        404,
                        "no ResourceManager has told this NameNode of an application "
                            + id
                            + hidden)));
  }
}
