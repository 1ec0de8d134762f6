package dev.howdah.namenode.rest;

import com.google.gson.JsonObject;
import dev.howdah.namenode.coordinator.Status;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** What the cache holds, who uses it, and what other sizes would gain. */
final class StatusRoutes {
  private final Backend backend;

  StatusRoutes(Backend backend) {
    this.backend = backend;
  }

  List<Route> routes() {
    return List.of(
        new Route("GET", "v1/status", Set.of(), call -> status()),
        new Route(
            "GET",
            "v1/sizing",
            Set.of(),
            call -> Reply.json(backend.ask(state -> state.forecast().orElseThrow()))),
        new Route("GET", "v1/applications", Page.PARAMETERS, this::applications),
        new Route("GET", "v1/applications/ID", Set.of(), this::application));
  }

  private Reply status() throws IOException, Problem {
    Status status = backend.ask(state -> state.status().orElseThrow());
    JsonObject body = Reply.GSON.toJsonTree(status).getAsJsonObject();
    backend.keeper().problem().ifPresent(problem -> body.addProperty("policyProblem", problem));
    return Reply.json(body);
  }

  private Reply applications(Call call) throws IOException, Problem {
    return Page.of(call, "applications", backend.ask(state -> state.applications().facts()));
  }

  private Reply application(Call call) throws IOException, Problem {
    String id = call.lastSegment();
    return Reply.json(
        backend
            .ask(state -> state.applications().factsOf(id))
            .orElseThrow(
                () ->
                    new Problem(
                        404, "no ResourceManager has told this NameNode of an application " + id)));
  }
}
