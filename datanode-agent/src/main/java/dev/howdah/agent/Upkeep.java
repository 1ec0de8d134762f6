package dev.howdah.agent;

import dev.howdah.agent.format.DamagedException;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.base.Faults;
import dev.howdah.proto.Loss.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The slow work that nothing waits for: recovery, the folders' health, and the sweep that finds
 * what no hook announced. For one thread.
 */
final class Upkeep {
  private static final Logger LOG = LoggerFactory.getLogger(Upkeep.class);

  private final Pools pools;
  private final List<FileTier> tiers;
  private final Replicas replicas;
  private final Unlinker unlinker;
  private final Duration poolPatience;
  private final Faults faults;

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
  }

  /** Takes in the copies from before this start. None is served until its pool is admitted. */
  void recover() {
    for (FileTier tier : tiers) {
      List<FileTier.Survivor> survivors = new ArrayList<>(tier.recover());
      // A crash can leave two copies of a block, of which only the newer can be current.
      survivors.sort(Comparator.comparingLong(each -> -each.header().replica().generationStamp()));
      for (FileTier.Survivor survivor : survivors) {
        Copy copy = new Copy(survivor.header(), survivor.rank(), survivor.room());
        if (pools.named(copy.replica().pool()).copies().putIfAbsent(copy.blockId(), copy) != null) {
          unlinker.unlinkNow(copy.room());
        }
      }
      if (!survivors.isEmpty()) {
        LOG.info("Howdah found {} copies in its {}", survivors.size(), tier.kind());
      }
    }
  }

  /** Brings into service a pool whose replicas the DataNode has loaded. */
  void admit(Pool pool) {
    pool.copies().values().forEach(copy -> pool.validate(copy, replicas));
    divide();
    pool.markRecovered();
  }

  void probe(boolean writing) {
    tiers.forEach(tier -> tier.probe(writing));
    unlinker.retry();
  }

  void sweep() {
    for (Pool pool : pools.all()) {
      if (pool.isAwayLongerThan(poolPatience)) {
        pool.dropAll(Reason.REASON_STALE);
      } else if (pool.isReady()) {
        for (Copy copy : pool.copies().values()) {
          if (pool.validate(copy, replicas)) {
            checkFile(pool, copy);
          }
        }
      }
    }
    divide();
    saveRanks();
  }

  void saveRanks() {
    for (Pool pool : pools.all()) {
      for (Copy copy : pool.copies().values()) {
        try {
          copy.saveRank();
        } catch (IOException e) {
          if (!copy.isRetired()) {
            faults.report("rank", copy, e);
          }
        }
      }
    }
  }

  private void checkFile(Pool pool, Copy copy) {
    try {
      if (Files.size(copy.room().file()) != copy.header().layout().fileBytes()) {
        throw new DamagedException("the copy's length has changed");
      }
    } catch (IOException e) {
      if (pool.retire(copy, Pool.reasonFor(e))) {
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
            .map(copy -> new Ranked(copy, copy.rank().goodnessAt(nowMillis)))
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
