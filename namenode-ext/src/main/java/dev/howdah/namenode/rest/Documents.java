package dev.howdah.namenode.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** What is served from the jar. */
final class Documents {
  private Documents() {}

  static List<Route> routes() {
    return List.of(
        new Route(
            "GET",
            "v1/openapi.json",
            Set.of(),
            call ->
                Reply.json(
                    new Load(LoadSettings.builder().build())
                        .loadFromString(read("openapi.yaml")))));
  }

  private static String read(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Documents.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
