package dev.howdah.policy.ranking;

import java.util.List;

/** The copies in one tier, arranged so that the next victim is cheap to find. */
public interface VictimOrder<T extends Ranked> {
  void add(T member, long nowMillis);

  void remove(T member);

  /** Says that the member's block has just been read. */
  void touch(T member, long nowMillis);

  /** The member to evict next, which stays a member. There must be one. */
  T worst(long nowMillis);

  /** Whether {@link #worst} is always the very worst. If not, the planner may cut corners too. */
  default boolean isExact() {
    return true;
  }

  /** A view of the members, in no order. */
  List<T> members();
}
