package dev.howdah.cacheadmin;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.howdah.policy.Units;
import java.util.List;
import java.util.Optional;

/** An object in a reply. Asking for a field that it lacks throws {@link JsonParseException}. */
record Fields(JsonObject object) {
  static Fields parse(String json) {
    if (JsonParser.parseString(json) instanceof JsonObject object) {
      return new Fields(object);
    }
    throw new JsonParseException("it is not a JSON object");
  }

  boolean has(String key) {
    return object.has(key) && !object.get(key).isJsonNull();
  }

  String text(String key) {
    return get(key).getAsString();
  }

  Optional<String> optionalText(String key) {
    return has(key) ? Optional.of(text(key)) : Optional.empty();
  }

  long whole(String key) {
    return get(key).getAsLong();
  }

  /** NaN if it is absent, which {@link Figures} prints as a dash. */
  double number(String key) {
    return has(key) ? get(key).getAsDouble() : Double.NaN;
  }

  boolean flag(String key) {
    return has(key) && get(key).getAsBoolean();
  }

  String size(String key) {
    return Units.formatBytes(whole(key));
  }

  /** Of an object with {@code hitBytes} and {@code missBytes}. */
  String hitShare() {
    return Figures.percent(number("hitBytes") / (number("hitBytes") + number("missBytes")));
  }

  String hitsAndMisses() {
    return "%s (%s from the cache, %s from disk)"
        .formatted(hitShare(), size("hitBytes"), size("missBytes"));
  }

  List<String> texts(String key) {
    return get(key).getAsJsonArray().asList().stream().map(JsonElement::getAsString).toList();
  }

  Fields child(String key) {
    return new Fields(get(key).getAsJsonObject());
  }

  List<Fields> list(String key) {
    return get(key).getAsJsonArray().asList().stream()
        .map(item -> new Fields(item.getAsJsonObject()))
        .toList();
  }

  private JsonElement get(String key) {
    if (!has(key)) {
      throw new JsonParseException("it has no " + key);
    }
    return object.get(key);
  }
}
