package dev.howdah.policy.cache;

/**
 * The comparison that kept a block out, as it stood at that moment.
 *
 * @param bid what the block offered for a place
 * @param rival the copy that it would have had to replace, which may be gone by now
 * @param rivalGoodness never below the bid
 */
public record Refusal(long blockId, double bid, PlannedCopy rival, double rivalGoodness) {}
