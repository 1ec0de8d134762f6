package dev.howdah.cacheadmin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;

/** A route under {@code /howdah/} with its query, ready to send. */
record Route(String encoded) {
  Route with(String parameter, Object value) {
    return new Route(
        encoded + (encoded.contains("?") ? "&" : "?") + parameter + "=" + encode(value));
  }

  Route withSegment(String segment) {
    return new Route(encoded + "/" + encode(segment));
  }

  private static String encode(Object value) {
    return URLEncoder.encode(value.toString(), UTF_8).replace("+", "%20");
  }
}
