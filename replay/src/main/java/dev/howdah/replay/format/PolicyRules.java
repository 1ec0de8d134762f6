package dev.howdah.replay.format;

import dev.howdah.policy.Affinity;
import dev.howdah.policy.Application;
import dev.howdah.policy.Policy;
import dev.howdah.replay.trace.NameHashes;
import dev.howdah.replay.trace.Requester;
import dev.howdah.replay.trace.Requester.Exclusion;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Applies a policy's exclusions, affinities and quotas to the readers of a trace. */
final class PolicyRules {
  private static final int MAX_REMEMBERED = 10_000;

  /** The affinity is that of a rule, if one matches. */
  private record Judgement(double affinity, int tenant, Exclusion exclusion) {}

  private final Policy policy;
  private final Function<String, Application> applications;
  private final Map<String, Judgement> judged = new HashMap<>();

  /** The function says what a reader's name is to the rules. */
  PolicyRules(Policy policy, Function<String, Application> applications) {
    this.policy = policy;
    this.applications = applications;
  }

  /** A rule's affinity beats the line's, as it beats a learned one. */
  Requester requesterOf(TraceEntry entry) {
    if (judged.size() > MAX_REMEMBERED) {
      judged.clear();
    }
    Judgement reader = judged.computeIfAbsent(entry.reader(), this::judge);
    double affinity = reader.affinity >= 0 ? reader.affinity : entry.affinity();
    return new Requester(
        NameHashes.of(entry.reader()),
        affinity >= 0 ? affinity : defaultAffinity(),
        reader.tenant,
        reader.exclusion);
  }

  /** For an entry whose file is a path. */
  Requester requesterOfPath(TraceEntry entry) {
    Requester reader = requesterOf(entry);
    return policy.exclusions().ruleFor(entry.file()).isPresent() ? reader.ofExcludedPath() : reader;
  }

  double defaultAffinity() {
    return policy.affinities().fallback().share();
  }

  private Judgement judge(String name) {
    Application reader = applications.apply(name);
    return new Judgement(
        policy.affinities().ruleFor(reader).map(Affinity::share).orElse(TraceEntry.NO_AFFINITY),
        policy.tenantOf(reader),
        policy.exclusions().excludes(reader) ? Exclusion.READER : Exclusion.NONE);
  }
}
