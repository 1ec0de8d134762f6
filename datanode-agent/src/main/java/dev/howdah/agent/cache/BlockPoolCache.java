package dev.howdah.agent.cache;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.DamagedException;
import dev.howdah.agent.metrics.AgentMetrics;
import dev.howdah.agent.replica.LocalReplicas;
import dev.howdah.agent.tier.AsyncDeleter;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.agent.tier.device.ResourceExhaustion;
import dev.howdah.agent.tier.device.StalledException;
import dev.howdah.base.runtime.Clock;
import dev.howdah.proto.AgentSettings;
import dev.howdah.proto.Change;
import dev.howdah.proto.Fill;
import dev.howdah.proto.Loss;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Mode;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The copies of one block pool and the fills that will become copies, with every change to either.
 *
 * <h2>States</h2>
 *
 * <pre>
 * restart --> RECOVERING --+
 *                          +--> CACHED <--> PINNED      any state --> RETIRED
 * fill --------------------+
 * </pre>
 *
 * <p>A block has at most one copy that is not retired, and at most one fill. A move makes a new
 * copy and retires the old one; a growth gives the same copy a new header.
 *
 * <h2>Threads and races</h2>
 *
 * <p>Readers and the dataset's hooks must never wait, so there is no lock. Any thread may look a
 * copy up, retire it or cancel a fill, each of which is one atomic step. The upkeep thread adds
 * what recovery finds. All else happens on the link thread: fills begin and end, copies are pinned,
 * and {@link #settle} draws the consequences of retirements. So changes are reported in one order.
 *
 * <ul>
 *   <li><b>A read and a retirement.</b> A reader may find a copy just before it is retired. That is
 *       harmless: it compares the copy with the live replica, and holds the room while it reads.
 *   <li><b>A drop and the end of a fill.</b> {@link #drop} cancels the fill and then looks for a
 *       copy; {@link #complete} adds the copy and then looks for a cancellation. Whichever is
 *       second sees the other's write, so no copy outlives the drop.
 *   <li><b>A pin and a retirement.</b> Only a {@code CACHED} copy can be pinned, by
 *       compare-and-set. A pinned copy that is retired stays in the pins' accounts until the next
 *       settling.
 *   <li><b>A late recovery and a fill.</b> Recovery adds a copy only if the block has none. If a
 *       fill begins meanwhile, its copy replaces the recovered one, as in a move.
 *   <li><b>A retirement and a successor.</b> A retired copy is reported as removed only if it is
 *       still the block's copy, so a late report cannot hide a newer one.
 * </ul>
 */
public final class BlockPoolCache {
  private record Retirement(CachedReplica copy, Reason reason) {}

  private final String id;
  private final AsyncDeleter deleter;
  private final AgentMetrics metrics;
  private final Clock clock;
  private final AccessLog accesses;
  private final PinTable pins;
  private final HotChunkTracker hotChunks = new HotChunkTracker();
  private final Map<Long, CachedReplica> copies = new ConcurrentHashMap<>();
  private final Map<Long, PendingFill> fills = new ConcurrentHashMap<>();

  /** The fills that have a source, which are few even when very many wait. For the link thread. */
  private final Set<PendingFill> moves = new HashSet<>();

  /** Bounded by the copies, each of which enters once. */
  private final Queue<Retirement> retirements = new ConcurrentLinkedQueue<>();

  private final AtomicBoolean lateCopies = new AtomicBoolean();
  private Consumer<Change> listener = change -> {};
  private volatile Mode mode = Mode.MODE_OBSERVE;
  private volatile long dramLimitBytes = Long.MAX_VALUE;
  private volatile boolean attached;
  private volatile boolean recovered;
  private volatile long detachedNanos;

  BlockPoolCache(String id, AsyncDeleter deleter, AgentMetrics metrics, Clock clock) {
    this.id = id;
    this.deleter = deleter;
    this.metrics = metrics;
    this.clock = clock;
    accesses = new AccessLog(metrics);
    pins = new PinTable();
    detachedNanos = clock.nanoTime();
  }

  public static Reason reasonFor(Throwable cause) {
    return cause instanceof DamagedException ? Reason.REASON_CORRUPT : Reason.REASON_IO_ERROR;
  }

  // For any thread.

  public String id() {
    return id;
  }

  public AccessLog accesses() {
    return accesses;
  }

  public PinTable pins() {
    return pins;
  }

  public Mode mode() {
    return mode;
  }

  /** The policy's limit. The coordinator holds the block pool's own copies to it. */
  public long dramLimitBytes() {
    return dramLimitBytes;
  }

  /** The DataNode has loaded the block pool's replicas. */
  public void attach() {
    recovered = false;
    attached = true;
  }

  /** The DataNode is about to forget the block pool's replicas, as it also does when it stops. */
  public void detach() {
    detachedNanos = clock.nanoTime();
    attached = false;
    cancelFills(Reason.REASON_BUSY);
  }

  public boolean isReady() {
    return attached && recovered;
  }

  public @Nullable CachedReplica servable(long blockId) {
    return mode == Mode.MODE_ACTIVE && isReady() ? live(blockId) : null;
  }

  public @Nullable CachedReplica live(long blockId) {
    CachedReplica copy = copies.get(blockId);
    return copy == null || copy.isRetired() ? null : copy;
  }

  /** The copies that are not retired, as they are now. */
  public List<CachedReplica> liveCopies() {
    return copies.values().stream().filter(copy -> !copy.isRetired()).toList();
  }

  /** Those that wait or run. */
  public int fillCount() {
    return fills.size();
  }

  public @Nullable PendingFill fillOf(long blockId) {
    return fills.get(blockId);
  }

  public Stream<PendingFill> pendingFills() {
    return fills.values().stream();
  }

  /** Whether the copy is of the live replica. If not, it is retired. */
  public boolean validate(CachedReplica copy, LocalReplicas replicas) {
    // A replica that moves to another volume leaves its pages behind.
    boolean current =
        replicas.isCurrent(copy.replica())
            && (!copy.isReadFromReplica()
                || copy.volume().equals(replicas.volumeOf(id, copy.blockId())));
    if (!current && attached) { // A detached block pool's replicas only seem to be gone.
      retire(copy, Reason.REASON_STALE);
    }
    return current;
  }

  /** Returns false if the copy was retired already. */
  public boolean retire(CachedReplica copy, Reason reason) {
    return copy.retire() && retirements.add(new Retirement(copy, reason));
  }

  /**
   * Retires a copy after a failure, unless that says nothing against it.
   *
   * @return whether it counts as a fault, as it does not if the copy had just been evicted
   */
  public boolean blame(CachedReplica copy, Throwable cause) {
    return cause instanceof StalledException
        || ResourceExhaustion.explains(cause)
        || retire(copy, reasonFor(cause));
  }

  /** Cancels the block's fill and retires its copy, if it has either. */
  public void drop(long blockId, Reason reason) {
    drop(blockId, fill -> true, copy -> true, reason);
  }

  /** Drops the block's fill and its copy only if they pass the tests. */
  public void drop(
      long blockId,
      Predicate<PendingFill> isLostFill,
      Predicate<CachedReplica> isLostCopy,
      Reason reason) {
    PendingFill fill = fills.get(blockId);
    if (fill != null && isLostFill.test(fill)) {
      fill.cancel(reason);
    }
    CachedReplica copy = copies.get(blockId);
    if (copy != null && isLostCopy.test(copy)) {
      retire(copy, reason);
    }
  }

  public void dropAll(Reason reason) {
    cancelFills(reason);
    if (!copies.isEmpty()) { // An emptied map keeps its table, and is as slow to walk as ever.
      copies.values().forEach(copy -> retire(copy, reason));
    }
  }

  /** True once for each time that recovery has added copies, which no change announces. */
  public boolean takeLateCopies() {
    return lateCopies.getAndSet(false);
  }

  // For the link thread.

  public HotChunkTracker hotChunks() {
    return hotChunks;
  }

  /**
   * Whether a copy is on its way out of the fill's tier, and worth waiting for. A move down does
   * not wait for a move up, which may be waiting for it.
   */
  public boolean expectsRoomFor(PendingFill waiting) {
    return moves.stream()
        .anyMatch(fill -> fill.leaves(waiting.tier) && (fill.movesDown() || !waiting.movesDown()));
  }

  /** Names who hears of each answer to a fill, each pin and each removal. */
  public void setListener(Consumer<Change> changes) {
    listener = changes;
  }

  public void apply(AgentSettings settings) {
    dramLimitBytes = settings.hasDramLimitBytes() ? settings.getDramLimitBytes() : Long.MAX_VALUE;
    // A mode from a later release is one in which this agent must not act.
    mode = settings.getMode() == Mode.UNRECOGNIZED ? Mode.MODE_OBSERVE : settings.getMode();
    if (mode != Mode.MODE_ACTIVE) {
      cancelFills(Reason.REASON_EVICTED);
    }
  }

  /** Unlinks and reports the copies that have been retired since the last call. */
  public void settle() {
    if (mode == Mode.MODE_DISABLED) {
      dropAll(Reason.REASON_EVICTED); // Each time, since recovery may still be finding some.
      accesses.clear();
    }
    for (Retirement next = retirements.poll(); next != null; next = retirements.poll()) {
      CachedReplica copy = next.copy();
      deleter.unlinkSoon(copy.allocation());
      pins.remove(copy);
      metrics.copyRemoved(next.reason());
      if (copies.remove(copy.blockId(), copy)) {
        listener.accept(
            Change.newBuilder().setRemoved(loss(copy.blockId(), next.reason())).build());
      }
    }
  }

  /** Answers an order with the copy that is there already. */
  public void confirm(CachedReplica copy, Fill order) {
    copy.setAffinity(order.getAffinity());
    announce(copy, order.getOrderId());
  }

  /** Answers an order that cannot be begun, and so leaves the block with no copy. */
  public void refuse(long blockId, Reason reason, long orderId) {
    metrics.fillFailed(reason);
    listener.accept(
        Change.newBuilder().setFillFailed(loss(blockId, reason)).setOrderId(orderId).build());
  }

  /**
   * The block must have no other fill. One of {@link #complete} and {@link #abandon} must follow.
   */
  public void begin(PendingFill fill) {
    fills.put(fill.blockId, fill);
    if (fill.source != null) {
      moves.add(fill);
    }
  }

  /**
   * Ends a fill that has written all its bytes, even one that has been abandoned since.
   *
   * @param copy the fill's source, if that has grown
   * @param header what the copy now holds
   */
  public void complete(PendingFill fill, CachedReplica copy, CopyHeader header) {
    boolean isNew = !copy.equals(fill.source);
    if (fill.cancellation() != null || copy.isRetired()) {
      if (isNew) {
        deleter.unlinkSoon(copy.allocation());
      }
      abandon(fill, Reason.REASON_STALE);
      return;
    }
    copy.grow(header);
    CachedReplica replaced = copies.put(fill.blockId, copy);
    if (isNew) {
      metrics.filledBytes.increment((double) header.chunks().bytes());
      if (replaced != null && replaced.retire()) {
        deleter.unlinkSoon(replaced.allocation());
      }
    }
    if (fill.pins()) {
      markPinned(copy);
    }
    fill.orderIds.forEach(orderId -> announce(copy, orderId));
    if (fill.orderIds.isEmpty()) {
      announce(copy, 0); // A pin is told unasked.
    }
    fills.remove(fill.blockId);
    moves.remove(fill);
    Reason lateCancellation = fill.cancellation();
    if (lateCancellation != null) {
      retire(copy, lateCancellation);
    }
  }

  /**
   * Ends a fill that will come to nothing, unless it has ended. Its thread may still be at work. If
   * its source stays, that is the answer to its orders.
   */
  public void abandon(PendingFill fill, Reason otherwise) {
    fill.cancel(otherwise);
    Reason reason = Objects.requireNonNull(fill.cancellation());
    if (!fills.remove(fill.blockId, fill)) {
      return;
    }
    moves.remove(fill);
    CachedReplica source = fill.source;
    if (source != null && !fill.sparesSource(reason)) {
      retire(source, reason);
    }
    for (long orderId : fill.orderIds) {
      if (source == null || source.isRetired()) {
        refuse(fill.blockId, reason, orderId);
      } else {
        metrics.fillFailed(reason);
        announce(source, orderId);
      }
    }
  }

  /** Pins the copy, unless it has just been retired. */
  public void pin(CachedReplica copy) {
    if (markPinned(copy)) {
      announce(copy, 0);
    }
  }

  public void unpin(long blockId) {
    CachedReplica copy = live(blockId);
    if (copy != null && copy.changeState(CachedReplica.State.PINNED, CachedReplica.State.CACHED)) {
      pins.remove(copy);
      announce(copy, 0);
    }
  }

  // For the upkeep thread.

  /**
   * Takes a copy from before this start, while the block pool is not in service. A crash can leave
   * two of one block: the newer stays, or of two equal ones the first.
   */
  public void addStored(CacheTier.StoredCopy stored) {
    CachedReplica copy = new CachedReplica(stored, CachedReplica.State.RECOVERING, clock);
    CachedReplica other = copies.get(copy.blockId());
    CachedReplica loser =
        other == null || copy.replica().generationStamp() > other.replica().generationStamp()
            ? copies.put(copy.blockId(), copy)
            : copy;
    if (loser != null) {
      retire(loser, Reason.REASON_STALE);
    }
  }

  /** Takes a copy that was found late and has been restored, unless the block was cached anew. */
  void addLate(CachedReplica copy) {
    if (!fills.containsKey(copy.blockId())
        && copy.changeState(CachedReplica.State.RECOVERING, CachedReplica.State.CACHED)
        && copies.putIfAbsent(copy.blockId(), copy) == null) {
      lateCopies.set(true);
    } else {
      retire(copy, Reason.REASON_STALE);
    }
  }

  /**
   * Puts the block pool in service. Its copies have been compared, cut to its share and restored.
   */
  public void markRecovered() {
    copies
        .values()
        .forEach(
            copy -> copy.changeState(CachedReplica.State.RECOVERING, CachedReplica.State.CACHED));
    recovered = true;
  }

  boolean isAttached() {
    return attached;
  }

  boolean isAwayLongerThan(Duration timeout) {
    return !attached && clock.nanoTime() - detachedNanos > timeout.toNanos();
  }

  private boolean markPinned(CachedReplica copy) {
    boolean pinned = copy.changeState(CachedReplica.State.CACHED, CachedReplica.State.PINNED);
    if (pinned) {
      pins.add(copy);
    }
    return pinned;
  }

  private void cancelFills(Reason reason) {
    fills.values().forEach(fill -> fill.cancel(reason));
  }

  private void announce(CachedReplica copy, long orderId) {
    listener.accept(Change.newBuilder().setFilled(copy.describe()).setOrderId(orderId).build());
  }

  private static Loss loss(long blockId, Reason reason) {
    return Loss.newBuilder().setBlockId(blockId).setReason(reason).build();
  }
}
