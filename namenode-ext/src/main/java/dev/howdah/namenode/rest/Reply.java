package dev.howdah.namenode.rest;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import java.util.HashMap;
import java.util.Map;

/** What a route answers. */
record Reply(int status, String contentType, String body, Map<String, String> headers) {
  static final Gson GSON = new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

  static Reply json(Object value) {
    return text("application/json", GSON.toJson(value));
  }

  static Reply text(String contentType, String body) {
    return new Reply(200, contentType, body, Map.of());
  }

  Reply withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Reply(status, contentType, body, more);
  }
}
