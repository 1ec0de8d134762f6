package dev.howdah.namenode.coordinator.exclusion;

/** Whether a block may be cached, as far as is known without a lookup. */
public enum Clearance {
  ALLOWED,
  /** By the policy, or for a time by an operator. */
  EXCLUDED,
  /** By one of the default patterns for staging directories. */
  STAGING,
  UNKNOWN;

  public boolean excludes() {
    return this == EXCLUDED || this == STAGING;
  }
}
