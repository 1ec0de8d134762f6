package dev.howdah.namenode.rest;

import dev.howdah.base.runtime.Faults;
import dev.howdah.base.runtime.Metrics;
import dev.howdah.namenode.hadoop.HostNameNode;
import dev.howdah.policy.document.InvalidPolicyException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import javax.servlet.http.HttpServletRequest;

/** The routes under {@code /howdah/}, and how a request finds one. */
public final class Api {
  private static final int READS_AT_ONCE = 16;

  private final Semaphore readers = new Semaphore(READS_AT_ONCE);
  private final HostNameNode host;
  private final Faults faults;
  private final List<Route> routes = new ArrayList<>();

  private Api(HostNameNode host, Faults faults) {
    this.host = host;
    this.faults = faults;
  }

  public static void serve(Backend backend, Metrics metrics, Faults faults) {
    HostNameNode host = backend.host();
    Api api = new Api(host, faults);
    api.routes.addAll(new PolicyRoutes(backend).routes());
    api.routes.addAll(new ModeRoute(backend).routes());
    api.routes.addAll(new StatusRoutes(backend).routes());
    api.routes.addAll(new ApplicationRoutes(backend).routes());
    api.routes.addAll(new UsageRoutes(backend).routes());
    ListingTurns turns = new ListingTurns();
    api.routes.addAll(new ExplainRoute(backend, turns).routes());
    api.routes.addAll(new HealthRoute(backend).routes());
    api.routes.addAll(new CacheRoutes(backend, turns).routes());
    api.routes.addAll(Documents.routes());
    api.routes.add(
        new Route(
            "GET",
            "metrics",
            Set.of(),
            call -> Reply.text("text/plain; version=0.0.4", metrics.scrape())));
    HowdahServlet.serve(host, api::answer);
  }

  /** Answers every request with the reason. */
  public static void serveOff(HostNameNode host, String reason) {
    HowdahServlet.serve(
        host, request -> new Problem(503, "Howdah is off in this NameNode: " + reason).reply());
  }

  private Reply answer(HttpServletRequest request) {
    if (request.getPathInfo() == null) {
      return Documents.toPage(request);
    }
    String path = request.getPathInfo().substring(1);
    List<Route> atPath = routes.stream().filter(route -> route.serves(path)).toList();
    if (atPath.isEmpty()) {
      String all =
          routes.stream()
              .map(Route::path)
              .filter(each -> each.startsWith("v1/") || each.equals("metrics"))
              .distinct()
              .collect(Collectors.joining(", "));
      return new Problem(404, "there is no such route; under /howdah/ there are " + all).reply();
    }
    String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
    for (Route route : atPath) {
      if (route.method().equals(method)) {
        return run(route, request);
      }
    }
    String allowed = atPath.stream().map(Route::method).collect(Collectors.joining(", "));
    return new Problem(405, path + " takes " + allowed).reply().withHeader("Allow", allowed);
  }

  private Reply run(Route route, HttpServletRequest request) {
    // The web server's threads also serve WebHDFS and checkpoints, and an operator's switch-off.
    boolean limited = route.method().equals("GET") && route.path().startsWith("v1/");
    if (limited && !readers.tryAcquire()) {
      return new Problem(503, READS_AT_ONCE + " other requests are being answered; try again")
          .reply();
    }
    try {
      return handle(route, new RestCall(request, host, route));
    } catch (Problem problem) {
      return problem.reply(request);
    } catch (InvalidPolicyException invalid) {
      return Problem.of(invalid).reply();
    } catch (IOException away) {
      return new Problem(503, String.valueOf(away.getMessage())).reply();
    } catch (RuntimeException | LinkageError bug) {
      faults.report("rest", route.path(), bug);
      return new Problem(500, "Howdah failed; the NameNode's log has the cause").reply();
    } finally {
      if (limited) {
        readers.release();
      }
    }
  }

  private static Reply handle(Route route, RestCall call)
      throws Problem, IOException, InvalidPolicyException {
    try {
      return route.handler().handle(call);
    } catch (Problem problem) {
      throw problem.asSeenBy(call);
    } catch (IOException e) {
      if (!route.method().equals("GET")) {
        // The store or the coordinator may have acted before it failed to answer.
        call.audit("outcomeUnknown", "route", route.method() + " " + route.path());
      }
      throw e;
    }
  }
}
