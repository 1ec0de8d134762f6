package dev.howdah.namenode.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.servlet.http.HttpServletRequest;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** What is served from the jar: the OpenAPI document and the page. */
final class Documents {
  /** Scripts, styles and data come from this server alone, and no string can become markup. */
  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

  /** The page's scripts, of which {@code main} is the first. No other resource can be asked for. */
  private static final List<String> MODULES =
      List.of(
          "address",
          "affinity",
          "applications",
          "capacity",
          "chart",
          "dom",
          "explanation",
          "feed",
          "format",
          "frame",
          "main",
          "overview",
          "rest",
          "run",
          "sizing",
          "subject",
          "tables",
          "widgets");

  private Documents() {}

  static List<Route> routes() {
    List<Route> routes =
        new ArrayList<>(
            List.of(
                new Route(
                    "GET",
                    "v1/openapi.json",
                    Set.of(),
                    call ->
                        Reply.json(
                            new Load(LoadSettings.builder().build())
                                .loadFromString(read("openapi.yaml")))),
                new Route(
                    "GET",
                    "",
                    Set.of(),
                    call ->
                        Reply.text("text/html", read("index.html"))
                            .withHeader("Content-Security-Policy", CONTENT_SECURITY_POLICY)),
                file("page.css", "text/css"),
                file("icon.svg", "image/svg+xml")));
    MODULES.forEach(name -> routes.add(file("page/" + name + ".js", "text/javascript")));
    return routes;
  }

  /** The page's own links need the slash. */
  static Reply toPage(HttpServletRequest request) {
    String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
    return new Reply(302, "text/plain", "See howdah/", Map.of("Location", "howdah/" + query));
  }

  private static Route file(String name, String contentType) {
    return new Route("GET", name, Set.of(), call -> Reply.text(contentType, read(name)));
  }

  private static String read(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Documents.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
