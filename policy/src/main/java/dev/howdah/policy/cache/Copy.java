package dev.howdah.policy.cache;

import dev.howdah.policy.ranking.Ranked;
import org.jspecify.annotations.Nullable;

/** A block in a tier, from the moment it is admitted. */
public final class Copy extends Ranked {
  private final long blockId;
  private final TierView tier;
  long chargeBytes;
  boolean filled;

  /** Another copy of the same block. */
  @Nullable Copy sibling;

  Copy(int slot, long blockId, TierView tier, long chargeBytes) {
    super(slot);
    this.blockId = blockId;
    this.tier = tier;
    this.chargeBytes = chargeBytes;
  }

  public long blockId() {
    return blockId;
  }

  public TierView tier() {
    return tier;
  }

  public long chargeBytes() {
    return chargeBytes;
  }

  /** Whether its agent has said that it can be read. */
  public boolean isFilled() {
    return filled;
  }
}
