package dev.howdah.namenode.hadoop;

import com.google.common.base.Suppliers;
import dev.howdah.base.runtime.Clock;
import dev.howdah.namenode.locations.CachePoolClients;
import dev.howdah.namenode.locations.CachedBlocksMap;
import dev.howdah.namenode.locations.DiskSteering;
import dev.howdah.namenode.locations.HotBlockDetector;
import dev.howdah.namenode.locations.HotBlockDetector.Demand;
import dev.howdah.namenode.locations.ReplicaFacts;
import dev.howdah.namenode.locations.ReplicaSteering;
import dev.howdah.namenode.locations.UserRules;
import dev.howdah.policy.Policy;
import dev.howdah.policy.readahead.Disk;
import java.util.List;
import java.util.ListIterator;
import java.util.function.Supplier;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.ipc.Server;
import org.jspecify.annotations.Nullable;

/** Orders and marks the replicas of one reply, as its caller may see them. For the RPC handlers. */
final class ReplyEditor {
  /** Why the caller asks. */
  enum Purpose {
    OPEN,
    /** To choose a DataNode for WebHDFS, which then opens the file itself. */
    REDIRECT,
    /** For a range, as a planner may, or a reader beyond the blocks that its open gave. */
    LOCATE,
    /** A listing, or a range that only a planner would ask for. */
    LIST,
    /** The job hook, to which a block that is read ahead counts as cached. */
    PLACE_TASKS
  }

  record Viewer(
      String user,
      String address,
      String path,
      Purpose purpose,
      boolean excluded,
      boolean knowsDisks) {
    /** An open gives up to ten blocks, and a task reads one of them. */
    double readShareOf(LocatedBlocks file) {
      return purpose == Purpose.OPEN ? 1.0 / file.locatedBlockCount() : 0;
    }

    boolean mayBeAboutToRead() {
      return purpose == Purpose.OPEN || purpose == Purpose.REDIRECT || purpose == Purpose.LOCATE;
    }
  }

  private final HotBlockDetector hotBlocks = new HotBlockDetector();
  private final CachedBlocksMap view;
  private final ReplicaSteering steering;
  private final DiskSteering diskSteering;
  private final CachePoolClients cachePoolClients;

  private final Clock clock;

  ReplyEditor(
      CachedBlocksMap view, ReplicaFacts replicas, CachePoolClients cachePoolClients, Clock clock) {
    this.view = view;
    this.cachePoolClients = cachePoolClients;

    this.clock = clock;
    steering = new ReplicaSteering(replicas, view.disks());
    diskSteering = new DiskSteering(replicas, view.disks());
  }

  /** Returns whether any block is cached, and the caller may see that. */
  boolean edit(List<LocatedBlocks> files, Viewer viewer, UserRules rules) {
    DiskSteering.Call cold = coldCall(files.get(0), viewer, rules.policy());
    ReplicaSteering.View shown = null; // Worked out late, since most replies have nothing cached.
    for (LocatedBlocks file : files) {
      for (ListIterator<LocatedBlock> each = file.getLocatedBlocks().listIterator();
          each.hasNext(); ) {
        LocatedBlock block = each.next();
        long blockId = block.getBlock().getBlockId();
        List<String> holders = holdersOf(blockId, viewer);
        if (holders.isEmpty()) {
          if (cold != null) {
            each.set(diskSteering.apply(block, cold));
          }
          continue;
        }
        shown = shown == null ? viewFor(viewer, file, block, rules) : shown;
        if (shown == null) {
          return false;
        }
        each.set(steering.apply(block, holders, shown));
      }
    }
    return shown != null && shown.marks();
  }

  private List<String> holdersOf(long blockId, Viewer viewer) {
    List<String> holders = view.holdersOf(blockId);
    if (holders.isEmpty() && viewer.purpose() == Purpose.PLACE_TASKS && viewer.knowsDisks()) {
      Disk planned = view.disks().routeOf(blockId);
      return planned == null ? holders : List.of(planned.host().uuid());
    }
    return holders;
  }

  /** Null for the stock reply, without even marks, which some clients follow whatever the order. */
  private ReplicaSteering.@Nullable View viewFor(
      Viewer viewer, LocatedBlocks file, LocatedBlock block, UserRules rules) {
    String user = viewer.user();
    Demand demand =
        viewer.mayBeAboutToRead() && !viewer.excluded() ? join(viewer, file, block) : Demand.USUAL;
    boolean stockOrder = viewer.excluded() || demand == Demand.CROWD;
    boolean marks =
        !rules.hidesCachedHostsFrom(user) && !cachePoolClients.contains(user, Server.getClientId());
    if (stockOrder && marks) {
      return null;
    }
    Policy policy = rules.policy();
    boolean weighsDisks = viewer.knowsDisks() && policy.firstReads().chooseDisk();
    return new ReplicaSteering.View(
        marks,
        !stockOrder && policy.steering().reads(),
        viewer.address(),
        weighsDisks && viewer.mayBeAboutToRead()
            ? new ReplicaSteering.Reading(
                viewer.readShareOf(file), demand == Demand.POPULAR, clock.monotonicMillis())
            : null);
  }

  private Demand join(Viewer viewer, LocatedBlocks file, LocatedBlock block) {
    if (viewer.purpose() == Purpose.REDIRECT) {
      return hotBlocks.peek(block.getBlock().getBlockId(), clock.monotonicMillis());
    }
    return hotBlocks.join(
        block.getBlock().getBlockId(),
        Math.min(1, (double) block.getBlockSize() / (double) Math.max(1, file.getFileLength())),
        viewer.address(),
        clock.monotonicMillis());
  }

  /**
   * Null if uncached blocks keep their order. An excluded file always does: HBase, for one, keeps a
   * file open for days, and must not be sent away from its own disk for that long.
   */
  private DiskSteering.@Nullable Call coldCall(LocatedBlocks file, Viewer viewer, Policy policy) {
    if (!viewer.knowsDisks() || !viewer.mayBeAboutToRead() || !policy.steering().reads()) {
      return null;
    }
    Supplier<Boolean> mayReorder =
        Suppliers.memoize(
            () ->
                policy.exclusions().ruleFor(viewer.path()).isEmpty()
                    && join(viewer, file, file.get(0)) == Demand.USUAL);
    return new DiskSteering.Call(
        policy.firstReads().chooseDisk(),
        viewer.readShareOf(file),
        mayReorder::get,
        viewer.address(),
        clock.monotonicMillis());
  }
}
