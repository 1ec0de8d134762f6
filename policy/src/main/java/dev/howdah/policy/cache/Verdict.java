package dev.howdah.policy.cache;

/** What became of an offer. The name labels a metric and answers an operator's "why?". */
public enum Verdict {
  ADMITTED,
  /** Some node has a copy, or is filling one. */
  ALREADY_CACHED,
  /** The node that served the read has no tier that admits. */
  NO_TIER,
  /** Its reads so far add up to too small a part of it. */
  READ_TOO_LITTLE,
  /** It is larger than the tier. */
  TOO_LARGE,
  /** The room is taken by a copy that is at least as good. */
  OUTRANKED,
  /** The room is taken by copies that are held, whatever their goodness. */
  HELD,
  /** The room belongs to other tenants, who are within their quotas. */
  RESERVED,
  /** Its reader is beyond its quota, and it outranks nothing that it may replace. */
  OVER_QUOTA,
  /** The policy excludes it, or an operator has evicted it and asked to keep it out. */
  EXCLUDED,
  /** It takes the room of very many small copies; some went, and a later offer goes on. */
  MAKING_ROOM,
  /** There are as many copies as can be tracked, and its node has no worse one. */
  UNTRACKED
}
