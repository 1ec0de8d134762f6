package dev.howdah.namenode.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.howdah.base.config.SiteKeys;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.hadoop.HostNameNode;
import dev.howdah.namenode.store.AuditLog;
import dev.howdah.policy.Units;
import dev.howdah.policy.document.PolicyDocument;
import dev.howdah.policy.document.Values;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import javax.servlet.http.HttpServletRequest;
import org.apache.hadoop.hdfs.DFSUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** One request, checked. */
final class RestCall {
  /** Hadoop's own parameters, which every route takes. */
  private static final Set<String> IDENTITY = Set.of("user.name", "doas", "doAs");

  private final HttpServletRequest request;
  private final HostNameNode host;
  private final byte[] body;
  private final Map<String, String> parameters = new HashMap<>();

  /**
   * Reads the body before anything asks the request for a parameter: Jetty would take a body that
   * curl has labelled as a form, and leave none.
   *
   * @param route a parameter that it lacks is refused, or a misspelt dry run would be a real one.
   *     The page is the exception, since links to it pick up parameters on their way.
   */
  RestCall(HttpServletRequest request, HostNameNode host, Route route) throws IOException, Problem {
    Set<String> known = route.parameters();
    this.request = request;
    this.host = host;
    int limit = PolicyDocument.MAX_BYTES;
    boolean announcedTooLarge = request.getContentLengthLong() > limit;
    // A caller who sends it slowly would hold one of the few places for reads.
    boolean wanted = request.getMethod().equals("PUT") && !announcedTooLarge;
    body = wanted ? request.getInputStream().readNBytes(limit + 1) : new byte[0];
    if (announcedTooLarge || body.length > limit) {
      throw new Problem(413, "the body is larger than " + limit / 1024 + " KiB");
    }
    // Hadoop's filter HTML-escapes what getParameter returns, so the query is read as it came.
    for (String pair : Objects.requireNonNullElse(request.getQueryString(), "").split("&", -1)) {
      String[] parts = pair.split("=", 2);
      String name = decode(parts[0]);
      boolean taken = known.contains(name) || IDENTITY.contains(name) || route.path().isEmpty();
      if (!pair.isEmpty() && !taken) {
        String takes = known.isEmpty() ? "none" : String.join(", ", known);
        throw new Problem(400, name + " is not a parameter of this route, which takes " + takes);
      }
      parameters.put(name, parts.length == 2 ? decode(parts[1]) : "");
    }
  }

  byte[] body() {
    return body;
  }

  Optional<String> header(String name) {
    return Optional.ofNullable(request.getHeader(name));
  }

  /** False if absent, and true if given with no value. */
  boolean flag(String name) throws Problem {
    return parameter(name, text -> text.isEmpty() || Units.parseFlag(text)).orElse(false);
  }

  Optional<String> text(String name) {
    return Optional.ofNullable(parameters.get(name));
  }

  Optional<Integer> count(String name, int least, int most) throws Problem {
    return parameter(name, Values.count(least, most));
  }

  Optional<Duration> duration(String name, Duration most) throws Problem {
    return parameter(name, Values.duration(Duration.ZERO, most));
  }

  /** The {@code path} parameter, which must be there. */
  String path() throws Problem {
    String path = parameters.getOrDefault("path", "").replaceFirst("(?<=.)/$", "");
    if (!DFSUtil.isValidName(path)) {
      throw new Problem(400, "path must be an absolute HDFS path, such as ?path=/data/sales");
    }
    return path;
  }

  String lastSegment() {
    String route = request.getPathInfo();
    return route.substring(route.lastIndexOf('/') + 1);
  }

  UserGroupInformation caller() throws Problem {
    try {
      return host.caller(request);
    } catch (IOException | IllegalArgumentException e) {
      throw new Problem(403, "cannot tell who is calling: " + e.getMessage());
    }
  }

  Viewer viewer() throws IOException, Problem {
    UserGroupInformation caller = caller();
    return new Viewer(caller.getShortUserName(), host.isOperator(caller));
  }

  /**
   * As whom the namespace is read. An operator sees every path, as the NameNode's own user does.
   */
  UserGroupInformation namespaceUser() throws IOException, Problem {
    return viewer().operator() ? UserGroupInformation.getLoginUser() : caller();
  }

  /** Returns the caller's name, if the caller may read the policy and change things. */
  String requireOperator() throws IOException, Problem {
    requireOwnOrigin();
    Viewer viewer = viewer();
    if (!viewer.operator()) {
      throw refuseAsNoOperator("");
    }
    return viewer.user();
  }

  /** A browser sends a form to any site, with the user's credentials, but says where it is from. */
  void requireOwnOrigin() throws Problem {
    String ownOrigin = request.getScheme() + "://" + header("Host").orElse("");
    if (!header("Origin").orElse(ownOrigin).equalsIgnoreCase(ownOrigin)) {
      throw refuse("a page of another site may not give orders, or read the policy");
    }
  }

  /** The text stands between the user's name and the rest. */
  Problem refuseAsNoOperator(String otherLack) throws Problem {
    return refuse(
        "%s %sis not an HDFS administrator or in a group of %s; act as a user who is"
            .formatted(caller().getShortUserName(), otherLack, SiteKeys.OPERATOR_GROUPS.key()));
  }

  /** Records a change that this request has made, with names and values in turn. */
  void audit(String command, @Nullable Object... fields) throws Problem {
    List<@Nullable Object> all = new ArrayList<>(Arrays.asList(fields));
    all.addAll(List.of("user", caller().getShortUserName(), "ip", request.getRemoteAddr()));
    AuditLog.record(command, all.toArray());
  }

  private Problem refuse(String why) throws Problem {
    audit("refused", "route", request.getMethod() + " " + request.getPathInfo());
    return new Problem(403, why);
  }

  <T> Optional<T> parameter(String name, Function<String, T> parser) throws Problem {
    try {
      return Optional.ofNullable(parameters.get(name)).map(parser);
    } catch (IllegalArgumentException e) {
      throw new Problem(400, name + ": " + e.getMessage());
    }
  }

  private static String decode(String text) throws Problem {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new Problem(400, "the query is not properly encoded; write % as %25");
    }
  }
}
