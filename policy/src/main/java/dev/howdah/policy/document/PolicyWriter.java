package dev.howdah.policy.document;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.howdah.policy.Affinities;
import dev.howdah.policy.ApplicationMatch;
import dev.howdah.policy.CacheRule;
import dev.howdah.policy.Glob;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Quota;
import dev.howdah.policy.Scheduling;
import dev.howdah.policy.Steering;
import dev.howdah.policy.Text;
import dev.howdah.policy.TierLimit;
import dev.howdah.policy.Units;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;

/** Writes a policy with every field spelt out, so that later defaults cannot change its meaning. */
public final class PolicyWriter {
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

  private PolicyWriter() {}

  /** JSON that {@link PolicyDocument} reads back as the same policy. */
  public static String toJson(Policy policy) {
    return toJson(toTree(policy));
  }

  /** The same, for a policy that was edited as a tree. */
  public static String toJson(JsonObject tree) {
    // JSON allows characters in strings that YAML, and so our reader, allows only escaped.
    return Text.escapeNonAscii(GSON.toJson(tree));
  }

  static JsonObject toTree(Policy policy) {
    JsonObject top = new JsonObject();
    top.addProperty("mode", Values.word(policy.mode()));
    top.add("disabledNodes", GSON.toJsonTree(policy.disabledNodes()));
    top.addProperty("ranking", Values.word(policy.ranking()));
    top.addProperty("window", Units.formatDuration(policy.window()));
    top.addProperty("maxCopies", policy.maxCopies());
    top.add("affinity", affinities(policy.affinities()));
    JsonArray exclude = list(policy.exclusions().paths(), PolicyWriter::path);
    exclude.addAll(list(policy.exclusions().readers(), PolicyWriter::selection));
    top.add("exclude", exclude);
    top.add("cache", list(policy.cacheRules(), PolicyWriter::cacheRule));
    top.add("quotas", list(policy.quotas(), PolicyWriter::quota));
    top.add("limits", list(policy.limits(), PolicyWriter::limit));
    top.add("scheduling", scheduling(policy.scheduling()));
    JsonObject steering = new JsonObject();
    steering.addProperty("reads", policy.steering().reads());
    steering.add("listings", list(policy.steering().listings(), PolicyWriter::listing));
    steering.add(
        "hideCachedHostsFrom", list(policy.steering().hideCachedHostsFrom(), PolicyWriter::user));
    top.add("steering", steering);
    top.add("firstReads", GSON.toJsonTree(policy.firstReads()));
    return top;
  }

  private static JsonObject affinities(Affinities affinities) {
    JsonObject section = new JsonObject();
    section.addProperty("default", affinities.fallback().share());
    section.addProperty("learn", affinities.learn());
    section.add("rules", list(affinities.rules(), PolicyWriter::rule));
    return section;
  }

  private static JsonObject rule(Affinities.Rule rule) {
    JsonObject item = applicationMatch(rule.match());
    item.addProperty("affinity", rule.affinity().share());
    return item;
  }

  private static JsonObject path(Glob path) {
    JsonObject item = new JsonObject();
    item.addProperty("path", path.pattern());
    return item;
  }

  /** As the policy's {@code cache} list spells it. */
  public static JsonObject cacheRule(CacheRule rule) {
    JsonObject item = path(rule.path());
    item.addProperty("keep", Values.word(rule.keep()));
    if (rule.keep() == CacheRule.Keep.NEWEST) {
      item.addProperty("partitions", rule.partitions());
    } else if (rule.keep() == CacheRule.Keep.WRITTEN) {
      item.addProperty("for", Units.formatDuration(rule.time()));
    }
    return item;
  }

  private static JsonObject user(Glob user) {
    JsonObject item = new JsonObject();
    item.addProperty("user", user.pattern());
    return item;
  }

  private static JsonObject listing(Steering.Listing listing) {
    JsonObject item = new JsonObject();
    addGlob(item, "context", listing.context());
    addGlob(item, "user", listing.user());
    if (item.isEmpty() || !listing.path().equals(Steering.Listing.ANY_PATH)) {
      item.addProperty("path", listing.path().pattern());
    }
    return item;
  }

  private static JsonObject quota(Quota quota) {
    JsonObject item = selection(quota.match());
    item.addProperty("share", quota.share());
    return item;
  }

  private static JsonObject limit(TierLimit limit) {
    JsonObject item = new JsonObject();
    item.addProperty("tier", Values.word(limit.tier()));
    addGlob(item, "node", limit.node());
    item.addProperty("capacity", Units.formatExactBytes(limit.capacityBytes()));
    return item;
  }

  /** For a rule that must name at least one pattern. */
  private static JsonObject selection(ApplicationMatch match) {
    JsonObject item = applicationMatch(match);
    if (item.isEmpty()) {
      item.addProperty("user", Glob.ANY.pattern());
    }
    return item;
  }

  private static JsonObject applicationMatch(ApplicationMatch match) {
    JsonObject item = new JsonObject();
    addGlob(item, "name", match.name());
    addGlob(item, "user", match.user());
    addGlob(item, "queue", match.queue());
    addGlob(item, "type", match.type());
    return item;
  }

  private static void addGlob(JsonObject item, String key, Glob glob) {
    if (!glob.equals(Glob.ANY)) {
      item.addProperty(key, glob.pattern());
    }
  }

  private static JsonObject scheduling(Scheduling scheduling) {
    JsonObject section = new JsonObject();
    section.addProperty("enabled", scheduling.enabled());
    section.add("cacheSkips", countOrAuto(scheduling.cacheSkips()));
    section.add("dataSkips", countOrAuto(scheduling.dataSkips()));
    section.addProperty("resetSkips", Values.word(scheduling.resetSkips()));
    section.addProperty("maxAllocations", scheduling.maxAllocations());
    section.addProperty("maxWait", Units.formatDuration(scheduling.maxWait()));
    return section;
  }

  private static JsonPrimitive countOrAuto(OptionalInt count) {
    return count.isPresent() ? new JsonPrimitive(count.getAsInt()) : new JsonPrimitive("auto");
  }

  private static <T> JsonArray list(List<T> items, Function<T, JsonObject> writer) {
    JsonArray array = new JsonArray();
    items.forEach(item -> array.add(writer.apply(item)));
    return array;
  }
}
