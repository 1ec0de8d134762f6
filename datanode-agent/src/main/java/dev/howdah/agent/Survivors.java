package dev.howdah.agent;

import dev.howdah.agent.tier.FileTier;
import dev.howdah.base.Faults;
import dev.howdah.proto.Loss.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Decides which copies from before this start come back into service. For the upkeep thread. */
final class Survivors {
  private final Pools pools;
  private final Replicas replicas;
  private final Unlinker unlinker;
  private final Faults faults;

  Survivors(Pools pools, Replicas replicas, Unlinker unlinker, Faults faults) {
    this.pools = pools;
    this.replicas = replicas;
    this.unlinker = unlinker;
    this.faults = faults;
  }

  /**
   * Gives copies to their pools. One that is not in service yet will have them compared when it is
   * admitted; for any other that happens here, before a reader can find them.
   *
   * @return whether a pool that is in service has gained any
   */
  boolean takeIn(List<FileTier.Survivor> found) {
    Set<Pool> gainers = new HashSet<>();
    for (FileTier.Survivor survivor : found) {
      Copy copy =
          new Copy(survivor.header(), survivor.rank(), survivor.room(), survivor.writtenMillis());
      Pool pool = pools.named(copy.replica().pool());
      if (!pool.isReady()) {
        pool.copies().merge(copy.blockId(), copy, this::keepNewer);
      } else if (takeInLate(pool, copy)) {
        gainers.add(pool);
      }
    }
    gainers.forEach(Pool::noteLateCopies);
    return !gainers.isEmpty();
  }

  static boolean awaitsLocking(Copy copy) {
    return copy.header().isLocked() && copy.volume().isEmpty();
  }

  /** Retires the copy unless it is of the live replica. */
  void compare(Pool pool, Copy copy) {
    if (awaitsLocking(copy)) {
      copy.setVolume(replicas.volumeOf(pool.id(), copy.blockId()));
    }
    if (pool.validate(copy, replicas) && !copy.header().isLocked()) {
      retireIfOlderThanItsReplica(pool, copy);
    }
  }

  void lockAgain(Pool pool, Copy copy) {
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

  private boolean takeInLate(Pool pool, Copy copy) {
    compare(pool, copy);
    if (copy.header().isLocked()) {
      lockAgain(pool, copy);
    }
    if (copy.isRetired()
        || pool.fills().containsKey(copy.blockId())
        || pool.copies().putIfAbsent(copy.blockId(), copy) != null) {
      pool.retire(copy, Reason.REASON_STALE); // The block may have been cached anew meanwhile.
      return false;
    }
    return true;
  }

  /** A crash can leave two copies of a block. Of two equal ones, the one found first stays. */
  private Copy keepNewer(Copy first, Copy second) {
    boolean newer = second.replica().generationStamp() > first.replica().generationStamp();
    Copy other = newer ? first : second;
    if (other.retire()) {
      unlinker.unlinkSoon(other.room());
    }
    return newer ? second : first;
  }

  /** A rollback of HDFS rewinds ids and stamps, so another block may now have this one's. */
  private void retireIfOlderThanItsReplica(Pool pool, Copy copy) {
    try {
      if (Files.getLastModifiedTime(replicas.filesOf(copy.replica()).data()).toMillis()
          > copy.writtenMillis()) {
        pool.retire(copy, Reason.REASON_STALE);
      }
    } catch (IOException e) {
      if (pool.isAttached()) { // A detached pool's replicas only seem to be gone.
        pool.retire(copy, Pool.reasonFor(e));
      }
    }
  }
}
