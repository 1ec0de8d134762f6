package dev.howdah.namenode.rest;

import dev.howdah.api.ProblemDetails;
import dev.howdah.policy.document.InvalidPolicyException;
import dev.howdah.policy.document.InvalidPolicyException.Fault;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** A request that cannot be met, as an RFC 9457 reply whose detail gives the remedy. */
final class Problem extends Exception {
  private static final long serialVersionUID = 1;

  private final int status;
  private @Nullable String activeNameNode;
  private transient @Nullable List<Fault> errors;
  private @Nullable String confidentialCause;

  Problem(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  static Problem of(InvalidPolicyException invalid) {
    Problem problem = new Problem(400, String.valueOf(invalid.getMessage()));
    problem.errors = invalid.faults();
    return problem;
  }

  static Problem standby(Optional<URI> active) {
    Problem problem =
        new Problem(
            503,
            "this NameNode is not active; ask the active one"
                + active.map(address -> ", at " + address + "/howdah/").orElse(""));
    problem.activeNameNode = active.map(URI::toString).orElse(null);
    return problem;
  }

  /** Adds a cause that other callers must not see. */
  Problem tellingOperators(String cause) {
    confidentialCause = cause;
    return this;
  }

  Problem asSeenBy(RestCall call) throws Problem, IOException {
    return confidentialCause != null && call.viewer().operator()
        ? new Problem(status, getMessage() + ": " + confidentialCause)
        : this;
  }

  Reply reply() {
    ProblemDetails body =
        new ProblemDetails(
            "about:blank",
            title(status),
            status,
            String.valueOf(getMessage()),
            activeNameNode,
            errors);
    return new Reply(status, "application/problem+json", Reply.GSON.toJson(body), Map.of());
  }

  /** With a header that says where else to send the request, if that is known. */
  Reply reply(HttpServletRequest request) {
    if (activeNameNode == null) {
      return reply();
    }
    String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
    return reply().withHeader("Location", activeNameNode + request.getRequestURI() + query);
  }

  private static String title(int status) {
    return switch (status) {
      case 400 -> "Bad Request";
      case 401 -> "Unauthorized";
      case 403 -> "Forbidden";
      case 404 -> "Not Found";
      case 405 -> "Method Not Allowed";
      case 409 -> "Conflict";
      case 412 -> "Precondition Failed";
      case 413 -> "Content Too Large";
      case 503 -> "Service Unavailable";
      default -> "Internal Server Error";
    };
  }
}
