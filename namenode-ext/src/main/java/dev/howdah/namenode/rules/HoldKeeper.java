package dev.howdah.namenode.rules;

import dev.howdah.api.RuleReport;
import dev.howdah.base.runtime.Clock;
import dev.howdah.namenode.applications.Viewer;
import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.coordinator.CoordinatorService;
import dev.howdah.namenode.hadoop.Namespace;
import dev.howdah.namenode.locations.BlockReplicas;
import dev.howdah.namenode.store.Store;
import dev.howdah.namenode.store.StoredDocument;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import dev.howdah.policy.Text;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores the orders to warm and to keep out, and gives them again when this NameNode becomes
 * active. An order takes effect whether or not it can be stored. Any thread may call.
 */
public final class HoldKeeper {
  private static final Logger LOG = LoggerFactory.getLogger(HoldKeeper.class);

  /** While there are few, an order is stored before it is answered. A script's flood is batched. */
  private static final int ORDERS_STORED_AT_ONCE = 100;

  private record Stored(@Nullable List<HoldOrder> orders) {}

  private final CoordinatorService coordinator;
  private final Namespace namespace;
  private final StoredDocument<Stored> document;
  private final Clock clock;

  /**
   * Guards the epoch and what is to be restored, and is held while the store is used. This object's
   * own monitor never is.
   */
  private final Object storing = new Object();

  private volatile long switchedOffMillis;
  private HoldLog log = new HoldLog();
  private OptionalLong epoch = OptionalLong.empty();

  /** What the store holds; null until it has been read in this epoch. */
  private volatile @Nullable List<HoldOrder> stored;

  private final Deque<HoldOrder> toRestore = new ArrayDeque<>();

  public HoldKeeper(
      CoordinatorService coordinator,
      Namespace namespace,
      Store store,
      String blockPool,
      Clock clock) {
    this.coordinator = coordinator;
    this.namespace = namespace;
    this.clock = clock;
    document = new StoredDocument<>(store, "holds-" + blockPool, Stored.class);
  }

  /** A switch-off ends every hold. It does not block. */
  public void setPolicy(Policy policy) {
    if (policy.mode() == Mode.DISABLED) {
      switchedOffMillis = clock.currentTimeMillis();
    }
  }

  /**
   * Takes note of an order that has been carried out.
   *
   * @param storeIsUp if not, the caller is spared the wait for it
   */
  public void record(String path, boolean warm, Duration time, Viewer by, boolean storeIsUp) {
    long now = clock.currentTimeMillis();
    HoldOrder order =
        new HoldOrder(path, warm, by.user(), !by.operator(), now, now + time.toMillis());
    if (!storeIsUp || orders().size() >= ORDERS_STORED_AT_ONCE) {
      add(order);
      return;
    }
    synchronized (storing) {
      try {
        try {
          followTerm(); // This NameNode may have led for too short a time to have read the store.
        } finally {
          add(order);
        }
        save();
      } catch (IOException away) {
        LOG.warn("Howdah will store a hold when it can: {}", away.getMessage());
      }
    }
  }

  /** Whether one is in force for the path, for a directory above it, or for anything below. */
  public boolean hasOperatorsOrderFor(String path) {
    return inForce(clock.currentTimeMillis())
        .anyMatch(order -> !order.byOwner() && order.overlaps(path));
  }

  /** Whether one is in force below the path, from anyone but this user. */
  public boolean hasOthersOrderBelow(String path, String user) {
    return inForce(clock.currentTimeMillis())
        .anyMatch(order -> !order.user().equals(user) && order.isBelow(path));
  }

  /** Those in force that the viewer may see, the oldest first. */
  public List<RuleReport.Hold> report(Viewer viewer) {
    long now = clock.currentTimeMillis();
    return inForce(now)
        .filter(order -> viewer.operator() || order.user().equals(viewer.user()))
        .map(
            order ->
                new RuleReport.Hold(
                    order.path(),
                    order.warm() ? "hold" : "keep-out",
                    order.user(),
                    (order.untilMillis() - now) / 1000))
        .toList();
  }

  /** Call often, from one thread. Nothing is written before what is stored has been read. */
  public void sync() throws IOException {
    followTerm();
    for (HoldOrder order = nextToRestore(); order != null; order = nextToRestore()) {
      restore(order);
      synchronized (storing) {
        toRestore.remove(order);
      }
    }
    save();
  }

  /** Stores the orders if they have changed, and what was stored has been read. */
  public void save() throws IOException {
    synchronized (storing) {
      List<HoldOrder> orders = orders();
      if (stored != null && !orders.equals(stored)) {
        document.save(new Stored(orders));
        stored = orders;
      }
    }
  }

  /** Forgets the orders of a term that has ended, and reads those that are stored for a new one. */
  private void followTerm() throws IOException {
    synchronized (storing) {
      OptionalLong now = coordinator.ask(Coordinator::epoch);
      if (epoch.isPresent() && !now.equals(epoch)) {
        stored = null;
        toRestore.clear();
        synchronized (this) {
          log = new HoldLog();
        }
      }
      epoch = now;
      if (epoch.isPresent() && stored == null) {
        load();
      }
    }
  }

  private @Nullable HoldOrder nextToRestore() {
    synchronized (storing) {
      return toRestore.peek();
    }
  }

  private synchronized void add(HoldOrder order) {
    log.add(order);
  }

  private Stream<HoldOrder> inForce(long nowMillis) {
    return orders().stream().filter(order -> order.untilMillis() > nowMillis);
  }

  private synchronized List<HoldOrder> orders() {
    log.prune(switchedOffMillis, clock.currentTimeMillis());
    return log.orders();
  }

  private void load() throws IOException {
    List<HoldOrder> earlier =
        document.load().map(Stored::orders).orElse(List.of()).stream()
            .filter(order -> order != null && order.path() != null && order.user() != null)
            .toList();
    synchronized (this) {
      List<HoldOrder> later = log.orders();
      log = new HoldLog();
      Stream.concat(earlier.stream(), later.stream()).forEach(log::add);
    }
    toRestore.addAll(earlier);
    stored = earlier;
  }

  private List<Namespace.FileBlocks> filesOf(HoldOrder order) throws IOException {
    if (!order.byOwner()) {
      return namespace.filesUnder(order.path(), UserGroupInformation.getLoginUser());
    }
    UserGroupInformation owner = UserGroupInformation.createRemoteUser(order.user());
    if (!namespace.isOwner(order.path(), owner)) {
      throw new AccessControlException(order.user() + " no longer owns " + order.path());
    }
    return namespace.readableFilesUnder(order.path(), owner);
  }

  private void restore(HoldOrder order) throws IOException {
    if (order.untilMillis() <= clock.currentTimeMillis()) {
      return;
    }
    List<Namespace.FileBlocks> files;
    try {
      files = filesOf(order);
    } catch (FileNotFoundException | AccessControlException | Namespace.TooLargeException gone) {
      LOG.info("Howdah ends a hold: {}", Text.escapeControls(String.valueOf(gone.getMessage())));
      synchronized (this) {
        log.remove(order);
      }
      return;
    }
    List<HoldOrder> later;
    synchronized (this) {
      if (!orders().contains(order)) {
        return;
      }
      later = log.overruling(order);
    }
    List<BlockReplicas> blocks =
        files.stream()
            .filter(file -> file.modifiedMillis() <= order.atMillis())
            .filter(file -> later.stream().noneMatch(each -> each.covers(file.path())))
            .flatMap(file -> file.blocks().stream())
            .toList();
    Duration left = Duration.ofMillis(Math.max(0, order.untilMillis() - clock.currentTimeMillis()));
    coordinator.tell(
        state -> {
          if (state.isActive() && order.warm()) {
            state.holdAgain(blocks, left, order.byOwner() ? order.user() : null);
          } else if (state.isActive()
              && (!order.byOwner() || state.hasRoomToKeepOut(blocks.size()))) {
            state.evict(blocks, left);
          }
        });
  }
}
