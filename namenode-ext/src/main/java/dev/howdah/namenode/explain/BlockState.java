package dev.howdah.namenode.explain;

import dev.howdah.api.CachedCopy;
import dev.howdah.policy.cache.BlockFacts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the coordinator knows of one block, for explaining it.
 *
 * @param facts null if it is not tracked; its copies are for the coordinator's thread alone
 * @param waiting it is wanted by order, and its turn has not come
 * @param obstacles if none of its DataNodes admits blocks, why each does not; else empty
 * @param rival the copy that kept it out when it was last offered
 */
public record BlockState(
    List<CachedCopy> copies,
    @Nullable BlockFacts facts,
    @Nullable String lastReader,
    boolean waiting,
    boolean keptOut,
    List<String> obstacles,
    @Nullable Rival rival) {
  /** A copy of another block, with its goodness and the bid that it met at that moment. */
  public record Rival(long blockId, String host, String tier, double goodness, double bid) {}
}
