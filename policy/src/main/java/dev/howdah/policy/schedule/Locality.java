package dev.howdah.policy.schedule;

/** The best that a node can do for any of a job's pending tasks. */
public enum Locality {
  /** It caches a task's input. */
  CACHE,
  /** It has a replica of a task's input on disk. */
  REPLICA,
  /** It has neither. */
  REMOTE
}
