package dev.howdah.policy;

import java.util.List;
import java.util.Optional;

/**
 * The affinities that an operator has given.
 *
 * @param fallback for an application that no rule matches, and a read of no known application
 * @param learn whether a value that was learned comes before the fallback
 * @param rules the first match wins, and beats a learned value
 */
public record Affinities(Affinity fallback, boolean learn, List<Rule> rules) {
  public static final Affinities DEFAULT = new Affinities(new Affinity(0.25), true, List.of());

  /** Gives an affinity to the applications that it matches. */
  public record Rule(ApplicationMatch match, Affinity affinity) {}

  public Affinities {
    rules = List.copyOf(rules);
  }

  /** The affinity of the first rule that matches. */
  public Optional<Affinity> ruleFor(Application application) {
    return rules.stream()
        .filter(rule -> rule.match().matches(application))
        .findFirst()
        .map(Rule::affinity);
  }
}
