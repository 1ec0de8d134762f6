package dev.howdah.cacheadmin;

import com.github.difflib.DiffUtils;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What differs between two policies, field by field and rule by rule. */
final class PolicyDiff {
  /** A rule that is added has no {@code before}, and one that is removed no {@code after}. */
  private record Change(String field, @Nullable JsonElement before, @Nullable JsonElement after) {}

  private final List<Change> changes = new ArrayList<>();

  private PolicyDiff() {}

  static PolicyDiff between(JsonObject before, JsonObject after) {
    PolicyDiff diff = new PolicyDiff();
    diff.compare("", before, after);
    return diff;
  }

  boolean isEmpty() {
    return changes.isEmpty();
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (Change change : changes) {
      if (change.before != null) {
        lines.add("- " + change.field + ": " + PolicyYaml.inline(change.before));
      }
      if (change.after != null) {
        lines.add("+ " + change.field + ": " + PolicyYaml.inline(change.after));
      }
    }
    return lines;
  }

  JsonArray toJson() {
    JsonArray items = new JsonArray();
    for (Change change : changes) {
      JsonObject item = new JsonObject();
      item.addProperty("field", change.field);
      item.add("before", change.before);
      item.add("after", change.after);
      items.add(item);
    }
    return items;
  }

  private void compare(String field, @Nullable JsonElement before, @Nullable JsonElement after) {
    if (before instanceof JsonObject was && after instanceof JsonObject is) {
      Set<String> keys = new LinkedHashSet<>(is.keySet());
      keys.addAll(was.keySet());
      keys.forEach(
          key -> compare(field.isEmpty() ? key : field + "." + key, was.get(key), is.get(key)));
    } else if (before instanceof JsonArray was && after instanceof JsonArray is) {
      for (AbstractDelta<JsonElement> delta :
          DiffUtils.diff(was.asList(), is.asList()).getDeltas()) {
        addRules(field, delta.getSource(), false);
        addRules(field, delta.getTarget(), true);
      }
    } else if (before == null || !before.equals(after)) {
      changes.add(new Change(field, before, after));
    }
  }

  private void addRules(String field, Chunk<JsonElement> rules, boolean added) {
    int index = rules.getPosition();
    for (JsonElement rule : rules.getLines()) {
      String place = field + "[" + index++ + "]";
      changes.add(added ? new Change(place, null, rule) : new Change(place, rule, null));
    }
  }
}
