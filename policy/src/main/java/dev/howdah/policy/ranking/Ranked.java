package dev.howdah.policy.ranking;

/** A member of one {@link VictimOrder}, which keeps its position here to find it at no cost. */
public abstract class Ranked {
  int slot;
  int position = -1;

  protected Ranked(int slot) {
    this.slot = slot;
  }

  /** Whether it is in its order at present. */
  public final boolean isMember() {
    return position >= 0;
  }

  /** The block's slot in its ranking. */
  public final int slot() {
    return slot;
  }

  /** Only while it is in no order. */
  protected final void setSlot(int slot) {
    this.slot = slot;
  }
}
