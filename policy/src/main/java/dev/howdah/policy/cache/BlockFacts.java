package dev.howdah.policy.cache;

import java.util.List;
import java.util.Optional;

/**
 * What a planner knows of a block, for explaining it.
 *
 * @param bid what it would offer for a place now
 * @param reads since it was first tracked, counted up to 65,535
 * @param lastApplication as in its last read
 * @param lastVerdict on its last offer; empty if it has had none
 * @param refusal that verdict's numbers, if a copy stood in its way and they are still remembered
 */
public record BlockFacts(
    double goodness,
    double bid,
    int reads,
    long idleSeconds,
    int lastApplication,
    Optional<Verdict> lastVerdict,
    Optional<Refusal> refusal,
    List<PlannedCopy> copies) {}
