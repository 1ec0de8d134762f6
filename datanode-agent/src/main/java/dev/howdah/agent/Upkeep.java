package dev.howdah.agent;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.DamagedException;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.base.Faults;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The slow work that nothing waits for: recovery, the folders' health, and the sweep that finds
 * what no hook announced. For one thread.
 */
final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  /** A rank costs a page of flash, so a tier that wears out has them saved less often. */
  private static final int SWEEPS_PER_LASTING_SAVE = 60;

  private final Pools pools;
  private final List<FileTier> tiers;
  private final Replicas replicas;
  private final Unlinker unlinker;
  private final Survivors survivors;
  private final Duration poolPatience;
  private final Faults faults;
  private long sweeps;

  Upkeep(
      Pools pools,
      List<FileTier> tiers,
      Replicas replicas,
      Unlinker unlinker,
      Duration poolPatience,
      Faults faults) {
    this.pools = pools;
    this.tiers = tiers;
    this.replicas = replicas;
    this.unlinker = unlinker;
    this.poolPatience = poolPatience;
    this.faults = faults;
    survivors = new Survivors(pools, replicas, unlinker, faults);
  }

  /** Brings into service a pool whose replicas the DataNode has loaded. */
  void admit(Pool pool) {
    List<Copy> toLock = pool.copies().values().stream().filter(Survivors::awaitsLocking).toList();
    pool.copies().values().forEach(copy -> survivors.compare(pool, copy));
    divide();
    toLock.forEach(copy -> survivors.lockAgain(pool, copy));
    pool.markRecovered();
  }

  /** Saves what the next start needs, and gives locked memory back. */
  void close() {
    tiers.forEach(FileTier::saveBudget);
    saveRanks(/* everywhere= */ true);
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
          divide();
        }
      }
    }
    unlinker.retry();
  }

  void sweep() {
    for (Pool pool : pools.all()) {
      if (pool.isAwayLongerThan(poolPatience)) {
        pool.dropAll(Reason.REASON_STALE);
      } else if (pool.isReady()) {
        for (Copy copy : pool.copies().values()) {
          if (pool.validate(copy, replicas) && copy.room().device().serves()) {
            checkFile(pool, copy);
          }
        }
      }
    }
    divide();
    saveRanks(/* everywhere= */ ++sweeps % SWEEPS_PER_LASTING_SAVE == 0);
  }

  private void saveRanks(boolean everywhere) {
    for (Pool pool : pools.all()) {
      for (Copy copy : pool.copies().values()) {
        try {
          if (everywhere || copy.room().tier().kind() == Tier.TIER_DRAM) {
            copy.saveRank();
          }
        } catch (IOException e) {
          if (!copy.isRetired()) {
            faults.report("rank", copy, e);
          }
        }
      }
    }
  }

  private void checkFile(Pool pool, Copy copy) {
    CopyHeader header = copy.header();
    try {
      long bytes = copy.room().device().callApart(() -> Files.size(copy.room().file()));
      // In this order: a copy that is growing gets its new header before its fill ends.
      if (!pool.fills().containsKey(copy.blockId())
          && header.equals(copy.header())
          && !copy.room().tier().isBorrowed()
          && bytes != header.fileBytes()) {
        throw new DamagedException("the copy's length has changed");
      }
    } catch (IOException e) {
      if (!Pool.condemns(e) || pool.retire(copy, Pool.reasonFor(e))) {
        faults.report("sweep", copy, e);
      }
    }
  }

  /** A pool that is away keeps its share for as long as it keeps its copies. */
  private void divide() {
    List<Pool> sharers =
        pools.all().stream()
            .filter(
                pool ->
                    pool.isAttached() || !pool.copies().values().stream().allMatch(Copy::isRetired))
            .toList();
    for (FileTier tier : tiers) {
      tier.divideAmong(sharers.size());
      sharers.forEach(pool -> keepBest(pool, tier));
    }
  }

  private static void keepBest(Pool pool, FileTier tier) {
    record Ranked(Copy copy, double goodness) {}

    List<Copy> held =
        pool.copies().values().stream()
            .filter(copy -> copy.room().tier().equals(tier) && !copy.isRetired())
            .toList();
    long leftBytes = tier.entitlementBytes();
    if (held.stream().mapToLong(copy -> copy.room().bytes()).sum() <= leftBytes) {
      return;
    }
    long nowMillis = System.currentTimeMillis();
    List<Ranked> bestFirst =
        held.stream()
            .map(
                copy ->
                    new Ranked(
                        copy,
                        copy.isPinned()
                            ? Double.POSITIVE_INFINITY
                            : copy.rank().goodnessAt(nowMillis)))
            .sorted(Comparator.comparingDouble(Ranked::goodness).reversed())
            .toList();
    for (Ranked next : bestFirst) {
      if (next.copy().room().bytes() <= leftBytes) {
        leftBytes -= next.copy().room().bytes();
      } else {
        pool.retire(next.copy(), Reason.REASON_NO_ROOM);
      }
    }
  }
}
