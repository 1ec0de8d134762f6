package dev.howdah.namenode.applications;

import dev.howdah.policy.Affinities;
import dev.howdah.policy.Affinity;
import dev.howdah.policy.Application;
import dev.howdah.policy.Policy;
import dev.howdah.policy.ranking.Read;
import dev.howdah.proto.Outcome;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whoever is behind a read: one YARN application, a user outside YARN, or nobody known. */
public final class ApplicationRun {
  /** Where an affinity comes from. */
  public enum Source {
    RULE,
    LEARNED,
    DEFAULT
  }

  final @Nullable Application application;
  final @Nullable RecurringApplication recurring;
  final Map<CacheReason, Long> missBytesByReason = new EnumMap<>(CacheReason.class);
  long hitBytes;
  long missBytes;
  long shortCircuitBytes;
  double savedSeconds;

  /** The parts of its misses that were read ahead in time and late, and what it left unread. */
  long aheadBytes;

  long lateBytes;
  long wastedBytes;

  /** The spell of one mode in which it began; null if that was not seen. */
  @Nullable Object spell;

  /** Null until it has ended. */
  @Nullable Outcome outcome;

  /** How many more of its misses are offered as if its affinity were 1, to learn what hits do. */
  int probesLeft;

  /** Null unless it is a session of Hive's. */
  @Nullable HiveSession session;

  /** The recurring name of the session's present query; null before the first, or if unknown. */
  @Nullable String queryName;

  /** Null until a query of that name has had a read to learn from. */
  @Nullable RecurringApplication query;

  private @Nullable Policy judgedBy;
  private Affinities affinities = Affinities.DEFAULT;
  private Optional<Affinity> rule = Optional.empty();
  private int tenant;
  private boolean excluded;

  ApplicationRun(@Nullable Application application, @Nullable RecurringApplication recurring) {
    this.application = application;
    this.recurring = recurring;
  }

  /** Matches it against the policy, unless that has been done. */
  @SuppressWarnings("ReferenceEquality") // A policy is replaced whole, and equals would be slow.
  ApplicationRun under(Policy policy) {
    if (judgedBy != policy) {
      judgedBy = policy;
      affinities = policy.affinities();
      if (application != null) {
        rule = affinities.ruleFor(application);
        tenant = policy.tenantOf(application);
        excluded = policy.exclusions().excludes(application);
      }
    }
    return this;
  }

  /** Null if nobody is known. */
  public @Nullable Application application() {
    return application;
  }

  /** Empty if nobody is known. */
  String user() {
    return application == null ? "" : application.user();
  }

  public double affinity() {
    return affinityAs(teacher());
  }

  Source source() {
    return sourceAs(teacher());
  }

  /** A query that has learned nothing goes by what all sessions have. */
  private @Nullable RecurringApplication teacher() {
    return query != null && query.learned().isPresent() ? query : recurring;
  }

  double affinityAs(@Nullable RecurringApplication all) {
    if (rule.isPresent()) {
      return rule.get().share();
    }
    double fallback = affinities.fallback().share();
    return all != null && affinities.learn() ? all.learned().orElse(fallback) : fallback;
  }

  Source sourceAs(@Nullable RecurringApplication all) {
    if (rule.isPresent()) {
      return Source.RULE;
    }
    return all != null && affinities.learn() && all.learned().isPresent()
        ? Source.LEARNED
        : Source.DEFAULT;
  }

  public int tenant() {
    return tenant;
  }

  public boolean isExcluded() {
    return excluded;
  }

  /** Its number for {@link Read#application}. */
  public int recurringNumber() {
    return recurring == null ? Read.UNKNOWN_APPLICATION : recurring.number;
  }
}
