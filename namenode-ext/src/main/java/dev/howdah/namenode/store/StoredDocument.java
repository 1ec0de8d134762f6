package dev.howdah.namenode.store;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.IOException;
import java.util.Optional;

/** A value that only the active NameNode writes, stored as JSON beside the number of its format. */
public final class StoredDocument<T> {
  private static final int FORMAT = 1;
  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

  private final Store store;
  private final String name;
  private final Class<T> type;

  /** The type must be written as a JSON object. Gson leaves null whatever a text lacks. */
  public StoredDocument(Store store, String name, Class<T> type) {
    this.store = store;
    this.name = name;
    this.type = type;
  }

  /** Empty if there is none, or it is damaged. */
  public Optional<T> load() throws IOException {
    return decode(store.read(name));
  }

  public void save(T value) throws IOException {
    Optional<Store.Revision> stored = store.read(name);
    decode(stored); // Refuses a later format.
    JsonObject json = GSON.toJsonTree(value).getAsJsonObject();
    json.addProperty("format", FORMAT);
    if (!store.replace(name, stored, GSON.toJson(json))) {
      throw new IOException("another NameNode has just written " + name + " to " + store);
    }
  }

  private Optional<T> decode(Optional<Store.Revision> stored) throws IOException {
    try {
      JsonElement json = JsonParser.parseString(stored.map(Store.Revision::text).orElse(""));
      if (!(json instanceof JsonObject object
          && object.get("format") instanceof JsonPrimitive format)) {
        return Optional.empty();
      }
      if (format.getAsInt() > FORMAT) {
        throw new IOException(name + " has format " + format + ", of a later Howdah");
      }
      return Optional.of(GSON.fromJson(json, type));
    } catch (JsonParseException | NumberFormatException damaged) {
      return Optional.empty();
    }
  }
}
