package dev.howdah.namenode.applications;

import dev.howdah.api.ApplicationFacts;
import dev.howdah.api.Comparison;
import dev.howdah.policy.Policy;
import dev.howdah.policy.document.Values;
import dev.howdah.policy.learning.Estimate;
import dev.howdah.policy.learning.ReadTimes;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The recurring applications. At its limit, one that ran only once makes way first. */
final class RecurringTable {
  static final int MAX_APPLICATIONS = 1000;

  /** The one that ran longest ago is first. */
  private final Map<String, RecurringApplication> byName = new LinkedHashMap<>(16, 0.75f, true);

  RecurringApplication named(String name) {
    RecurringApplication found = byName.get(name);
    if (found == null) {
      found = new RecurringApplication(name, freeNumber());
      byName.put(name, found);
    }
    return found;
  }

  @Nullable RecurringApplication find(String name) {
    return byName.get(name);
  }

  Optional<RecurringApplication> numbered(int number) {
    return byName.values().stream().filter(each -> each.number == number).findAny();
  }

  List<Summary> summaries() {
    return byName.values().stream()
        .map(
            each ->
                new Summary(
                    each.name,
                    each.runs,
                    each.readTimes(),
                    each.runTimes(),
                    each.owner,
                    each.observe,
                    each.active))
        .toList();
  }

  /** Keeps whichever knows more: the stored summary, or what has been seen here. */
  void restore(Collection<Summary> stored) {
    for (Summary summary : stored) {
      RecurringApplication recurring = named(summary.name());
      recurring.runs = Math.max(recurring.runs, summary.runs());
      recurring.noteOwner(Objects.requireNonNullElse(summary.owner(), Viewer.SEVERAL_OWNERS));
      recurring.observe = recurring.observe.orLonger(summary.observe());
      recurring.active = recurring.active.orLonger(summary.active());
      recurring.restore(summary.readTimes(), summary.runTimes());
    }
  }

  List<Comparison> comparisons(Viewer viewer) {
    return byName.values().stream()
        .filter(each -> viewer.sees(each.owner) && each.observe.runs() + each.active.runs() > 0)
        .map(each -> Measured.compare(each.name, each.observe, each.active))
        .sorted(Comparator.comparing(Comparison::name))
        .toList();
  }

  List<ApplicationFacts> facts(Policy policy, Viewer viewer) {
    return byName.values().stream()
        .filter(each -> viewer.sees(each.owner))
        .map(each -> facts(each, policy))
        .sorted(Comparator.comparing(ApplicationFacts::name))
        .toList();
  }

  static ApplicationFacts facts(RecurringApplication recurring, Policy policy) {
    ApplicationRun run =
        recurring.latest == null ? new ApplicationRun(null, recurring) : recurring.latest;
    run.under(policy);
    Double learned = recurring.learned().isPresent() ? recurring.learned().getAsDouble() : null;
    String signal = recurring.isEstimatedFromReads() ? "reads" : "runs";
    Double low = null;
    Double high = null;
    if (recurring.estimate().isPresent()) {
      Estimate estimate = recurring.estimate().get();
      // The value in use may be a step behind the estimate.
      double value = learned == null ? estimate.value() : learned;
      low = RecurringApplication.rounded(Math.min(estimate.low(), value));
      high = RecurringApplication.rounded(Math.max(estimate.high(), value));
    }
    ReadTimes reads = recurring.readTimes();
    return new ApplicationFacts(
        recurring.name,
        run.affinityAs(recurring),
        Values.word(run.sourceAs(recurring)),
        learned,
        low,
        high,
        learned == null ? null : signal,
        learned == null ? Values.word(NotLearned.of(recurring)) : null,
        reads.hits(),
        reads.misses(),
        recurring.runTimes().runs(),
        recurring.runs,
        recurring.hitBytes,
        recurring.missBytes,
        recurring.savedSeconds);
  }

  private int freeNumber() {
    if (byName.size() < MAX_APPLICATIONS) {
      return byName.size() + 1;
    }
    // Only the older half is searched, so that a newcomer lives long enough to run again.
    RecurringApplication leaving =
        byName.values().stream()
            .limit(MAX_APPLICATIONS / 2)
            .filter(each -> each.runs <= 1)
            .findFirst()
            .orElse(byName.values().iterator().next());
    byName.remove(leaving.name);
    return leaving.number;
  }
}
