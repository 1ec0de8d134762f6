package dev.howdah.yarn;

import dev.howdah.policy.Application;
import dev.howdah.proto.Steered;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.jspecify.annotations.Nullable;

/**
 * The applications and users whose listings were steered, as the coordinators have said. An entry
 * needs no running application, since a listing may come first. One thread adds and expires, and
 * any may ask.
 */
final class SteeredCallers {
  static final int MAX_CALLERS = 10_000;

  private static final long MAX_VALID_MILLIS = Duration.ofHours(1).toMillis();

  private final Map<String, Long> untilMillisByApplication = new ConcurrentHashMap<>();
  private final Map<String, Long> untilMillisByUser = new ConcurrentHashMap<>();
  private final Function<ApplicationId, @Nullable Application> applications;
  private final Runnable onDrop;

  SteeredCallers(Function<ApplicationId, @Nullable Application> applications, Runnable onDrop) {
    this.applications = applications;
    this.onDrop = onDrop;
  }

  void add(Steered steered, long nowMillis) {
    Map<String, Long> table = steered.hasUser() ? untilMillisByUser : untilMillisByApplication;
    String name = steered.hasUser() ? steered.getUser() : steered.getApplicationId();
    if (name.isEmpty()
        || name.length() > CoordinatorLinks.MAX_TEXT_LENGTH
        || (size() >= MAX_CALLERS && !table.containsKey(name))) {
      onDrop.run();
      return;
    }
    long validMillis = steered.getValidMillis(); // Unsigned.
    boolean tooLong = Long.compareUnsigned(validMillis, MAX_VALID_MILLIS) > 0;
    table.merge(name, nowMillis + (tooLong ? MAX_VALID_MILLIS : validMillis), Math::max);
  }

  boolean covers(ApplicationId id, long nowMillis) {
    if (!untilMillisByApplication.isEmpty()
        && untilMillisByApplication.getOrDefault(id.toString(), nowMillis) > nowMillis) {
      return true;
    }
    Application application = untilMillisByUser.isEmpty() ? null : applications.apply(id);
    return application != null
        && untilMillisByUser.getOrDefault(application.user(), nowMillis) > nowMillis
        && placesByListing(application.type());
  }

  void expire(long nowMillis) {
    untilMillisByApplication.values().removeIf(until -> until <= nowMillis);
    untilMillisByUser.values().removeIf(until -> until <= nowMillis);
  }

  int size() {
    return untilMillisByApplication.size() + untilMillisByUser.size();
  }

  static boolean placesByListing(String type) {
    String name = type.toUpperCase(Locale.ROOT);
    return name.contains("SPARK") || name.contains("TEZ");
  }
}
