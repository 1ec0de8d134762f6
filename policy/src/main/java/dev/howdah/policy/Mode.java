package dev.howdah.policy;

/** How much Howdah does. */
public enum Mode {
  /** Ranks blocks, but changes nothing. */
  OBSERVE,
  /** Caches blocks, and steers readers and tasks to them. */
  ACTIVE,
  /** Does nothing, and frees the tiers. */
  DISABLED
}
