package dev.howdah.agent;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.DamagedException;
import dev.howdah.base.Faults;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;

/**
 * Visits every copy, to find what no hook announced and to save its rank. For the upkeep thread.
 */
final class Sweep {
  private static final Duration POOL_PATIENCE = Duration.ofMinutes(10);

  /** A rank costs a page of flash, so a tier that wears out has them saved less often. */
  private static final int SWEEPS_PER_LASTING_SAVE = 60;

  private final Pools pools;
  private final Replicas replicas;
  private final Shares shares;
  private final Faults faults;
  private long sweeps;

  Sweep(Pools pools, Replicas replicas, Shares shares, Faults faults) {
    this.pools = pools;
    this.replicas = replicas;
    this.shares = shares;
    this.faults = faults;
  }

  void run() {
    for (Pool pool : pools.all()) {
      if (pool.isAwayLongerThan(POOL_PATIENCE)) {
        pool.dropAll(Reason.REASON_STALE);
      } else if (pool.isReady()) {
        for (Copy copy : pool.copies().values()) {
          if (pool.validate(copy, replicas) && copy.room().device().serves()) {
            checkFile(pool, copy);
          }
        }
      }
    }
    shares.divide();
    saveRanks(/* everywhere= */ ++sweeps % SWEEPS_PER_LASTING_SAVE == 0);
  }

  void saveRanks(boolean everywhere) {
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
      if (pool.blame(copy, e)) {
        faults.report("sweep", copy, e);
      }
    }
  }
}
