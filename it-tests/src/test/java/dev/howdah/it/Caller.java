package dev.howdah.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.howdah.sandbox.EmbeddedCluster;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.apache.hadoop.security.UserGroupInformation;

/** Calls REST as one user, and holds every reply to the OpenAPI document. */
final class Caller {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  record Answer(int status, String text) {
    JsonObject json() {
      return JsonParser.parseString(text).getAsJsonObject();
    }

    /** Follows keys and indices, as in {@code blocks.0.reason}; null if the last is absent. */
    JsonElement at(String path) {
      JsonElement found = json();
      for (String step : path.split("\\.", -1)) {
        found =
            found instanceof JsonArray list
                ? list.get(Integer.parseInt(step))
                : found.getAsJsonObject().get(step);
      }
      return found;
    }

    String string(String path) {
      return at(path).getAsString();
    }

    double number(String path) {
      return at(path).getAsDouble();
    }

    /** One field of each item of a list. */
    List<String> column(String list, String field) {
      return at(list).getAsJsonArray().asList().stream()
          .map(item -> item.getAsJsonObject().get(field).getAsString())
          .toList();
    }
  }

  final OpenApi openApi;
  private final URI base;
  private final String user;

  Caller(EmbeddedCluster cluster, String user) throws IOException {
    base = cluster.httpUri();
    this.user = user;
    openApi = new OpenApi(cluster.rest().send("GET", "v1/openapi.json", "").body());
  }

  static Caller administrator(EmbeddedCluster cluster) throws IOException {
    return new Caller(cluster, UserGroupInformation.getLoginUser().getShortUserName());
  }

  /** Throws unless it succeeds. */
  Answer get(String route) {
    Answer answer = send("GET", route, "");
    assertThat(answer.status()).as(answer.text()).isEqualTo(200);
    return answer;
  }

  Answer explain(String path) {
    return get("v1/explain?path=" + URLEncoder.encode(path, UTF_8));
  }

  Answer send(String method, String route, String body) {
    URI uri =
        base.resolve("/howdah/" + route + (route.contains("?") ? "&" : "?") + "user.name=" + user);
    HttpResponse<String> reply =
        HTTP.sendAsync(
                HttpRequest.newBuilder(uri)
                    .method(method, HttpRequest.BodyPublishers.ofString(body))
                    .build(),
                HttpResponse.BodyHandlers.ofString())
            .join();
    openApi.check(method, uri.getPath().substring("/howdah".length()), reply);
    return new Answer(reply.statusCode(), reply.body());
  }
}
