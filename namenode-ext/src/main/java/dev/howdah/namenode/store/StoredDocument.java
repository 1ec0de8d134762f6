package dev.howdah.namenode.store;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** A value that only the active NameNode writes, stored as JSON beside the number of its format. */
public final class StoredDocument<T> {
  private static final int FORMAT = 1;
  private final Store store;
  private final String name;
  private final Class<T> type;
  private final Gson gson;

  /** The type must be written as a JSON object. Gson leaves null whatever a text lacks. */
  public StoredDocument(Store store, String name, Class<T> type) {
    this(store, name, type, new GsonBuilder());
  }

  StoredDocument(Store store, String name, Class<T> type, GsonBuilder adapters) {
    this.store = store;
    this.name = name;
    this.type = type;
    gson = adapters.disableHtmlEscaping().create();
  }

  /** Empty if there is none, or it is damaged. */
  public Optional<T> load() throws IOException {
    return decode(store.read(name));
  }

  public void save(T value) throws IOException {
    Optional<Store.Revision> stored = store.read(name);
    decode(stored); // Refuses a later format.
    if (!store.replace(name, stored, encode(value))) {
      throw new IOException("another NameNode has just written " + name + " to " + store);
    }
  }

  /** The room that the value would take. */
  int bytesOf(T value) {
    return encode(value).getBytes(StandardCharsets.UTF_8).length;
  }

  private String encode(T value) {
    JsonObject json = gson.toJsonTree(value).getAsJsonObject();
    json.addProperty("format", FORMAT);
    return gson.toJson(json);
  }

  private Optional<T> decode(Optional<Store.Revision> stored) throws IOException {
    String text = stored.map(Store.Revision::text).orElse("");
    try {
      JsonElement json = JsonParser.parseString(text);
      if (!(json instanceof JsonObject object
          && object.get("format") instanceof JsonPrimitive format)) {
        return Optional.empty();
      }
      if (format.getAsInt() > FORMAT) {
        throw new IOException(name + " has format " + format + ", of a later Howdah");
      }
      // Not from the tree, whose reader wraps a number that is too large.
      return Optional.of(gson.fromJson(text, type));
    } catch (JsonParseException | NumberFormatException damaged) {
      return Optional.empty();
    }
  }
}
