package dev.howdah.policy.document;

import java.util.List;
import java.util.stream.Collectors;

/** A policy document that cannot be used, with all that is wrong with it. */
public final class InvalidPolicyException extends Exception {
  private static final long serialVersionUID = 1;

  /**
   * One thing to mend.
   *
   * @param field such as {@code affinity.rules[2].affinity}; empty for the document as a whole
   * @param line from 1; 0 if there is none
   * @param message what is wrong, and the remedy
   */
  public record Fault(String field, int line, String message) {
    @Override
    public String toString() {
      return (line > 0 ? "line " + line + ": " : "")
          + (field.isEmpty() ? "" : field + ": ")
          + message;
    }
  }

  private final transient List<Fault> faults;

  InvalidPolicyException(List<Fault> faults) {
    super(faults.stream().map(Fault::toString).collect(Collectors.joining("\n")));
    this.faults = List.copyOf(faults);
  }

  InvalidPolicyException(int line, String message) {
    this(List.of(new Fault("", line, message)));
  }

  public List<Fault> faults() {
    return faults;
  }
}
