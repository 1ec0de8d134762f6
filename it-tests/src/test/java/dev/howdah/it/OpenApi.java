package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * The served document. It is stricter than JSON Schema: a field that is not declared is a fault.
 */
final class OpenApi {
  private final JsonObject document;

  OpenApi(String json) {
    document = JsonParser.parseString(json).getAsJsonObject();
  }

  JsonObject paths() {
    return document.getAsJsonObject("paths");
  }

  List<String> queryParameters(JsonObject operation) {
    return list(operation, "parameters").stream()
        .map(this::resolve)
        .filter(each -> each.get("in").getAsString().equals("query"))
        .map(each -> each.get("name").getAsString())
        .toList();
  }

  void check(String method, String path, HttpResponse<String> reply) {
    String template = paths().has(path) ? path : path.replaceFirst("[^/]*$", "{id}");
    JsonObject responses =
        paths()
            .getAsJsonObject(template)
            .getAsJsonObject(method.toLowerCase(Locale.ROOT))
            .getAsJsonObject("responses");
    JsonObject content =
        resolve(responses.get(reply.statusCode() == 200 ? "200" : "default"))
            .getAsJsonObject("content");
    String type = reply.headers().firstValue("Content-Type").orElseThrow().split(";", -1)[0];
    assertThat(content.keySet()).contains(type);
    if (type.endsWith("json")) {
      assertThat(
              faults(
                  "",
                  JsonParser.parseString(reply.body()),
                  content.getAsJsonObject(type).get("schema")))
          .as("%s %s gave %s", method, path, reply.body())
          .isEmpty();
    }
  }

  private List<String> faults(String where, JsonElement value, JsonElement reference) {
    JsonObject schema = resolve(reference);
    if (schema.has("anyOf")) {
      return list(schema, "anyOf").stream()
          .map(each -> faults(where, value, each))
          .min(Comparator.comparing(List::size))
          .orElseThrow();
    }
    if (!schema.has("type")) {
      return List.of();
    }
    if (!hasType(value, schema.get("type").getAsString())
        || (schema.has("enum") && !list(schema, "enum").contains(value))) {
      return List.of(where + " does not fit " + schema);
    }
    List<String> faults = new ArrayList<>();
    if (value instanceof JsonArray items) {
      items.forEach(item -> faults.addAll(faults(where + "[]", item, schema.get("items"))));
    } else if (value instanceof JsonObject object
        && (schema.has("properties") || schema.has("additionalProperties"))) {
      list(schema, "required").stream()
          .filter(key -> !object.has(key.getAsString()))
          .forEach(key -> faults.add(where + " lacks " + key));
      for (String key : object.keySet()) {
        JsonElement declared =
            schema.has("properties")
                ? schema.getAsJsonObject("properties").get(key)
                : schema.get("additionalProperties");
        faults.addAll(
            declared == null
                ? List.of(where + "." + key + " is not in openapi.yaml")
                : faults(where + "." + key, object.get(key), declared));
      }
    }
    return faults;
  }

  private static boolean hasType(JsonElement value, String type) {
    return switch (type) {
      case "object" -> value.isJsonObject();
      case "array" -> value.isJsonArray();
      case "string" -> value instanceof JsonPrimitive single && single.isString();
      case "boolean" -> value instanceof JsonPrimitive single && single.isBoolean();
      case "number" -> value instanceof JsonPrimitive single && single.isNumber();
      case "integer" -> value.toString().matches("-?\\d+");
      default -> false;
    };
  }

  private JsonObject resolve(JsonElement element) {
    JsonObject found = element.getAsJsonObject();
    if (found.has("$ref")) {
      String[] steps = found.get("$ref").getAsString().substring("#/".length()).split("/", -1);
      found = document;
      for (String step : steps) {
        found = found.getAsJsonObject(step);
      }
    }
    return found;
  }

  private static List<JsonElement> list(JsonObject parent, String key) {
    return parent.has(key) ? parent.getAsJsonArray(key).asList() : List.of();
  }
}
