package dev.howdah.agent;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.DamagedException;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.agent.tier.StalledException;
import dev.howdah.base.Faults;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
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
  }

  /** Takes in the copies from before this start. None is served until its pool is admitted. */
  void recover() {
    for (FileTier tier : tiers) {
      List<FileTier.Survivor> survivors = tier.recover();
      for (FileTier.Survivor survivor : survivors) {
        Copy copy = new Copy(survivor.header(), survivor.rank(), survivor.room());
        pools.named(copy.replica().pool()).copies().merge(copy.blockId(), copy, this::keepNewer);
      }
      if (!survivors.isEmpty()) {
        LOG.info("Howdah found {} copies in its {}", survivors.size(), tier.kind());
      }
    }
  }

  /** A crash can leave two copies of a block. Of two equal ones, the faster tier's stays. */
  private Copy keepNewer(Copy first, Copy second) {
    boolean newer = second.replica().generationStamp() > first.replica().generationStamp();
    unlinker.unlinkNow((newer ? first : second).room());
    return newer ? second : first;
  }

  /** Brings into service a pool whose replicas the DataNode has loaded. */
  void admit(Pool pool) {
    List<Copy> unlocked =
        pool.copies().values().stream()
            .filter(copy -> copy.header().isLocked() && copy.volume().isEmpty())
            .toList();
    unlocked.forEach(copy -> copy.setVolume(replicas.volumeOf(pool.id(), copy.blockId())));
    for (Copy copy : pool.copies().values()) {
      if (pool.validate(copy, replicas) && !copy.header().isLocked()) {
        retireIfOlderThanItsReplica(pool, copy);
      }
    }
    divide();
    unlocked.forEach(copy -> lockAgain(pool, copy));
    pool.markRecovered();
  }

  /** A rollback of HDFS rewinds ids and stamps, so another block may now have this one's. */
  private void retireIfOlderThanItsReplica(Pool pool, Copy copy) {
    try {
      FileTime copied =
          copy.room().device().call(() -> Files.getLastModifiedTime(copy.room().file()));
      if (Files.getLastModifiedTime(replicas.filesOf(copy.replica()).data()).compareTo(copied)
          > 0) {
        pool.retire(copy, Reason.REASON_STALE);
      }
    } catch (IOException e) {
      if (pool.isAttached()) { // A detached pool's replicas only seem to be gone.
        pool.retire(copy, Pool.reasonFor(e));
      }
    }
  }

  private void lockAgain(Pool pool, Copy copy) {
    if (!copy.room().tier().locks()) {
      pool.retire(copy, Reason.REASON_NO_ROOM);
    } else if (!copy.isRetired()
        && !faults.contain(
            "lock",
            copy,
            () ->
                Locking.lock(
                    replicas,
                    copy.room(),
                    copy.header(),
                    copy.header().chunks(),
                    /* withMeta= */ true))) {
      pool.retire(copy, Reason.REASON_IO_ERROR);
    }
  }

  /** Saves what the next start needs, and gives locked memory back. */
  void close() {
    tiers.forEach(FileTier::saveBudget);
    saveRanks(/* everywhere= */ true);
    pools
        .all()
        .forEach(pool -> pool.copies().values().forEach(copy -> copy.room().locks().release()));
  }

  void probe(Predicate<FileTier> writing) {
    tiers.forEach(tier -> tier.probe(writing.test(tier)));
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
      long bytes = copy.room().device().call(() -> Files.size(copy.room().file()));
      // In this order: a copy that is growing gets its new header before its fill ends.
      if (!pool.fills().containsKey(copy.blockId())
          && header.equals(copy.header())
          && bytes != header.fileBytes()) {
        throw new DamagedException("the copy's length has changed");
      }
    } catch (StalledException e) {
      faults.report("sweep", copy, e);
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
