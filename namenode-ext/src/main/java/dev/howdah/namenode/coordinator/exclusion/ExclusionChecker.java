package dev.howdah.namenode.coordinator.exclusion;

import static dev.howdah.namenode.locations.BlockGroups.groupOf;

import com.carrotsearch.hppc.LongArrayDeque;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.howdah.namenode.hadoop.Namespace;
import dev.howdah.namenode.locations.BlockGroups;
import dev.howdah.namenode.locations.RecentBlocks;
import dev.howdah.policy.Exclusions;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * Keeps excluded blocks out of the cache.
 *
 * <p>Agents know no paths. But a read nearly always follows an open, whose path the lens passes on,
 * so each open is judged and its blocks' clearance kept for a few minutes. The latest open counts,
 * which is how a rename takes effect. Any other block is looked up, which takes the namesystem's
 * read lock: in batches, and only if it stands to be admitted or is cached already.
 */
public final class ExclusionChecker {
  /** An offer that waits for its block's path. */
  public interface PathCheck {
    long blockId();

    /** Called once; with {@code UNKNOWN} if the lookup failed. */
    void settle(Clearance clearance);
  }

  static final int MAX_AUDITS = 1 << 20;

  private static final int MAX_KEPT_OUT = 1 << 20;
  private static final int MAX_WAITING_OFFERS = 100_000;
  private static final int BATCH = 256;

  private static final Duration GENERATION_TIME = Duration.ofMinutes(2);

  /** An agent reports a read when its client answers, for which a DataNode waits up to a minute. */
  private static final Duration LATEST_REPORT = Duration.ofSeconds(65);

  private final PathLookup lookup;
  private final LongConsumer onExcluded;
  private final Counter dropped;
  private final Deque<PathCheck> offers = new ArrayDeque<>();
  private final LongArrayDeque audits = new LongArrayDeque();
  private final LongLongHashMap keptOutUntilMillis = new LongLongHashMap();
  private final LongLongHashMap evictedUntilMillis = new LongLongHashMap();
  private final RecentBlocks<Clearance> judged =
      new RecentBlocks<>(GENERATION_TIME, Clearance.UNKNOWN);
  private Exclusions exclusions = Exclusions.DEFAULT;
  private boolean asking;
  private int offersAsked;
  private boolean auditsPaused;

  /**
   * Makes a checker of the default exclusions.
   *
   * @param onExcluded is told of each block that is found to be in an excluded file
   */
  public ExclusionChecker(PathLookup lookup, LongConsumer onExcluded, MeterRegistry meters) {
    this.lookup = lookup;
    this.onExcluded = onExcluded;
    dropped = meters.counter("howdah.coordinator.lookups.dropped");
  }

  public void setExclusions(Exclusions changed) {
    if (!changed.paths().equals(exclusions.paths())) {
      judged.clear();
    }
    exclusions = changed;
  }

  public Clearance clearanceOf(long blockId) {
    if (isBarred(blockId)) {
      return Clearance.EXCLUDED;
    }
    return exclusions.paths().isEmpty() ? Clearance.ALLOWED : judged.get(blockId);
  }

  public void onOpen(long[] blockIds, String path) {
    Clearance clearance = Clearance.UNKNOWN;
    if (Namespace.isRealPath(path)) {
      clearance =
          exclusions
              .ruleFor(path)
              .map(rule -> Exclusions.isStaging(rule) ? Clearance.STAGING : Clearance.EXCLUDED)
              .orElse(Clearance.ALLOWED);
    }
    for (long blockId : blockIds) {
      evictedUntilMillis.remove(groupOf(blockId));
      if (clearance.excludes() && !judged.get(blockId).excludes()) {
        exclude(blockId);
      }
      judged.put(blockId, clearance);
    }
  }

  /** Whether so many more can be kept out, and leave half of the room for operators. */
  public boolean hasRoomToKeepOut(int blocks) {
    return keptOutUntilMillis.size() + blocks <= MAX_KEPT_OUT / 2;
  }

  public boolean isKeptOut(long blockId) {
    return keptOutUntilMillis.containsKey(blockId);
  }

  /**
   * Bars a block that an operator has evicted. Even with no time to keep it out, reads from before
   * the order may still be reported, so it is barred until they must have come or it is opened.
   */
  public void keepOut(long blockId, Duration time, long nowMillis) {
    keptOutUntilMillis.remove(blockId);
    if (!time.isZero() && keptOutUntilMillis.size() < MAX_KEPT_OUT) {
      keptOutUntilMillis.put(blockId, nowMillis + time.toMillis());
    }
    if (evictedUntilMillis.size() < MAX_KEPT_OUT) {
      evictedUntilMillis.put(groupOf(blockId), nowMillis + LATEST_REPORT.toMillis());
    }
  }

  /** Lifts every bar on a block that an operator wants cached, and looks at its path again. */
  public void letIn(long blockId) {
    liftBars(blockId);
    audit(blockId);
  }

  /** The same, for a block whose path has just been judged. */
  public void liftBars(long blockId) {
    keptOutUntilMillis.remove(blockId);
    evictedUntilMillis.remove(groupOf(blockId));
    judged.remove(blockId);
  }

  /** Ends every order to evict. */
  public void liftAllBars() {
    keptOutUntilMillis.release();
    evictedUntilMillis.release();
  }

  /** Queues an offer, ahead of all audits. */
  public void check(PathCheck offer) {
    offers.add(offer);
  }

  /** Queues a block whose file may have been moved or excluded since it was admitted. */
  public void audit(long blockId) {
    if (audits.size() >= MAX_AUDITS) {
      dropped.increment();
    } else if (!exclusions.paths().isEmpty()) {
      audits.addLast(blockId);
    }
  }

  public int waitingOffers() {
    return offers.size() + offersAsked;
  }

  /** Whether so many offers wait that no more should be made, as while the lock is held. */
  public boolean isBackedUp() {
    return offers.size() > MAX_WAITING_OFFERS;
  }

  /** Sends the next batch, unless one is out. */
  public void flush() {
    if (asking || (offers.isEmpty() && (audits.isEmpty() || auditsPaused))) {
      return;
    }
    List<PathCheck> checks = new ArrayList<>();
    List<Long> blockIds = new ArrayList<>();
    while (blockIds.size() < BATCH && !offers.isEmpty()) {
      blockIds.add(offers.element().blockId());
      checks.add(offers.remove());
    }
    while (blockIds.size() < BATCH && !audits.isEmpty()) {
      blockIds.add(audits.removeFirst());
    }
    Exclusions asked = exclusions;
    lookup.findExcluded(blockIds, asked, answer -> settle(checks, blockIds, asked, answer));
    asking = true;
    offersAsked = checks.size();
  }

  public void tick(long nowMillis) {
    auditsPaused = false;
    expire(keptOutUntilMillis, nowMillis);
    expire(evictedUntilMillis, nowMillis);
    judged.tick(nowMillis);
  }

  /** The ids are those of the checks, and then those of the audits. */
  private void settle(
      List<PathCheck> checks, List<Long> blockIds, Exclusions asked, Optional<Set<Long>> answer) {
    asking = false;
    offersAsked = 0;
    boolean outdated = !asked.paths().equals(exclusions.paths());
    if (outdated || answer.isEmpty()) {
      blockIds.subList(checks.size(), blockIds.size()).forEach(this::audit);
      auditsPaused = !outdated;
      checks.forEach(outdated ? offers::add : check -> check.settle(Clearance.UNKNOWN));
      return;
    }
    Set<Long> excluded = answer.get();
    for (long blockId : excluded) {
      if (!judged.get(blockId).excludes()) {
        judged.put(blockId, Clearance.EXCLUDED);
      }
      exclude(blockId);
    }
    for (PathCheck check : checks) {
      boolean refused = isBarred(check.blockId()) || excluded.contains(check.blockId());
      check.settle(refused ? Clearance.EXCLUDED : Clearance.ALLOWED);
    }
  }

  /** With the rest of its erasure-coded group, if it has one. */
  private void exclude(long blockId) {
    for (int index = 0; index < BlockGroups.sizeOf(blockId); index++) {
      onExcluded.accept(groupOf(blockId) + index);
    }
  }

  /** Whether an order to evict it is in force. */
  public boolean isBarred(long blockId) {
    return keptOutUntilMillis.containsKey(blockId)
        || evictedUntilMillis.containsKey(groupOf(blockId));
  }

  private static void expire(LongLongHashMap untilMillis, long nowMillis) {
    if (untilMillis.removeAll((blockId, until) -> until <= nowMillis) > 0
        && untilMillis.isEmpty()) {
      untilMillis.release();
    }
  }
}
