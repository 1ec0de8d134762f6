package dev.howdah.policy.document;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.howdah.policy.Policy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One difference between two policies, as their documents spell them.
 *
 * @param field such as {@code scheduling.maxWait}
 * @param from null for an item that is added to a list
 * @param to null for an item that is removed from a list
 */
public record PolicyChange(String field, @Nullable JsonElement from, @Nullable JsonElement to) {
  /** Empty only if they are equal. */
  public static List<PolicyChange> between(Policy before, Policy after) {
    List<PolicyChange> changes = new ArrayList<>();
    compare("", PolicyWriter.toTree(before), PolicyWriter.toTree(after), changes);
    return changes;
  }

  private static void compare(
      String field, JsonElement from, JsonElement to, List<PolicyChange> changes) {
    if (from instanceof JsonObject section) {
      for (String key : section.keySet()) {
        compare(
            field.isEmpty() ? key : field + "." + key,
            section.get(key),
            to.getAsJsonObject().get(key),
            changes);
      }
    } else if (from instanceof JsonArray before
        && to instanceof JsonArray after
        && without(before, without(before, after.asList()))
            .equals(without(after, without(after, before.asList())))) {
      without(before, after.asList())
          .forEach(item -> changes.add(new PolicyChange(field, item, null)));
      without(after, before.asList())
          .forEach(item -> changes.add(new PolicyChange(field, null, item)));
    } else if (!from.equals(to)) {
      // Also a list whose items have changed places, which matters since the first match wins.
      changes.add(new PolicyChange(field, from, to));
    }
  }

  private static List<JsonElement> without(JsonArray all, List<JsonElement> some) {
    List<JsonElement> rest = new ArrayList<>(all.asList());
    some.forEach(rest::remove);
    return rest;
  }
}
