package dev.howdah.agent;

import dev.howdah.agent.tier.FileTier;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings the tiers into service, keeps their folders checked, and takes them out. For one thread.
 */
final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  private final Pools pools;
  private final List<FileTier> tiers;
  private final Survivors survivors;
  private final Shares shares;
  private final Unlinker unlinker;

  Upkeep(Pools pools, List<FileTier> tiers, Survivors survivors, Shares shares, Unlinker unlinker) {
    this.pools = pools;
    this.tiers = tiers;
    this.survivors = survivors;
    this.shares = shares;
    this.unlinker = unlinker;
  }

  /** Brings into service a pool whose replicas the DataNode has loaded. */
  void admit(Pool pool) {
    List<Copy> toLock = pool.copies().values().stream().filter(Survivors::awaitsLocking).toList();
    pool.copies().values().forEach(copy -> survivors.compare(pool, copy));
    shares.divide();
    toLock.forEach(copy -> survivors.lockAgain(pool, copy));
    pool.markRecovered();
  }

  /** Gives locked memory back. */
  void unlockAll() {
    pools
        .all()
        .forEach(pool -> pool.copies().values().forEach(copy -> copy.room().locks().release()));
  }

  /** Checks the folders, and takes in any copies from before this start that are still in them. */
  void probe(Predicate<FileTier> writing) {
    for (FileTier tier : tiers) {
      List<FileTier.Survivor> found = tier.probe(writing.test(tier));
      if (!found.isEmpty()) {
        LOG.info("Howdah found {} copies in its {}", found.size(), tier.kind());
        if (survivors.takeIn(found)) {
          shares.divide();
        }
      }
    }
    unlinker.retry();
  }
}
