package dev.howdah.namenode.coordinator.readahead;

import com.google.common.collect.Iterables;
import dev.howdah.api.ReadAheadBytes;
import dev.howdah.namenode.applications.ApplicationRun;
import dev.howdah.namenode.applications.Applications;
import dev.howdah.namenode.coordinator.exclusion.ExclusionChecker;
import dev.howdah.namenode.hadoop.Namespace;
import dev.howdah.namenode.locations.AnnouncedFiles;
import dev.howdah.namenode.locations.BlockLocationEventQueue.BlockLocationEvent;
import dev.howdah.namenode.locations.CachedBlocksMap;
import dev.howdah.policy.FirstReads;
import dev.howdah.policy.Glob;
import dev.howdah.policy.Policy;
import dev.howdah.policy.readahead.Announcement;
import dev.howdah.policy.readahead.Announcement.Signal;
import dev.howdah.policy.readahead.Disk;
import dev.howdah.policy.readahead.ReadAheadPlanner;
import dev.howdah.proto.LoadOrders;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reading ahead for one NameNode: what the policy allows, and the sums of what came of it. */
public final class ReadAheadManager {
  private final CachedBlocksMap view;
  private final Applications applications;
  private final ExclusionChecker exclusions;
  private final Counter loaded;
  private final Counter used;
  private final Counter late;
  private final Counter wasted;
  private final Counter unseen;
  private final Deque<DatanodeDisks> unsent = new ArrayDeque<>();

  private final ReadAheadPlanner.Cluster cluster =
      new ReadAheadPlanner.Cluster() {
        @Override
        public @Nullable Disk diskOf(String storageId) {
          return view.disks().diskOf(storageId);
        }

        @Override
        public boolean mayLoad(long blockId) {
          return view.holdersOf(blockId).isEmpty() && !exclusions.isKeptOut(blockId);
        }

        @Override
        public void route(long blockId, @Nullable Disk disk) {
          view.disks().route(blockId, disk);
        }

        @Override
        public void wasted(String user, String context, long bytes) {
          applications.onWasted(user, context, bytes);
        }
      };

  private ReadAheadPlanner planner = new ReadAheadPlanner(cluster);
  private Policy policy = Policy.DEFAULT;
  private ReadAheadBytes totals = ReadAheadBytes.NONE;

  public ReadAheadManager(
      CachedBlocksMap view,
      Applications applications,
      ExclusionChecker exclusions,
      MeterRegistry meters) {
    this.view = view;
    this.applications = applications;
    this.exclusions = exclusions;
    loaded = counter(meters, "loaded");
    used = counter(meters, "used");
    late = counter(meters, "late");
    wasted = counter(meters, "wasted");
    unseen = counter(meters, "unseen");
  }

  /** For one agent in one term. */
  public DatanodeDisks join(String uuid, Consumer<LoadOrders> sender) {
    return new DatanodeDisks(this, planner, view.disks(), uuid, sender);
  }

  /** Throws the planner away without touching it. Every agent must join again. */
  public void startOver() {
    unsent.clear();
    view.disks().clear();
    planner = new ReadAheadPlanner(cluster);
  }

  public void setPolicy(Policy changed) {
    if (!changed.firstReadsInForce().equals(policy.firstReadsInForce())
        || !changed.exclusions().equals(policy.exclusions())
        || changed.steering().reads() != policy.steering().reads()) {
      planner.clear();
    }
    policy = changed;
  }

  public void onAnnounced(BlockLocationEvent call, AnnouncedFiles announced, long nowMillis) {
    FirstReads allowed = policy.firstReadsInForce();
    boolean written = announced.signal() == Signal.WRITTEN;
    String path = call.path();
    // Without steering, a reader would seldom come to the replica that was loaded.
    if (!(written ? allowed.freshOutput() : allowed.readAhead())
        || !policy.steering().reads()
        || !Namespace.isRealPath(path)) {
      return;
    }
    ApplicationRun caller = applications.callerOf(call);
    if (caller.isExcluded()) {
      return;
    }
    boolean ofFolder = !announced.files().get(0).name().isEmpty();
    // Lazily, since the planner turns most of a flood away at its first block.
    Iterable<AnnouncedFiles.File> files =
        Iterables.filter(announced.files(), file -> isAllowed(path, file.name(), written));
    planner.announce(
        new Announcement(
            announced.signal(),
            call.user(),
            call.callerContext(),
            written ? "" : ofFolder ? path : path.substring(0, path.lastIndexOf('/')),
            new Announcement.Allowance(
                caller.tenant(),
                caller.tenant() == 0 ? 1 : policy.quotas().get(caller.tenant() - 1).share()),
            Iterables.concat(Iterables.transform(files, AnnouncedFiles.File::blocks))),
        nowMillis);
  }

  public void tick(long nowMillis) {
    planner.tick(nowMillis);
  }

  /** Sends every order that has been planned, in one message for each agent. */
  public void flush() {
    while (!unsent.isEmpty()) {
      unsent.remove().send();
    }
  }

  /** Since the NameNode started. */
  public ReadAheadBytes totals() {
    return totals;
  }

  void queue(DatanodeDisks node) {
    unsent.add(node);
  }

  void count(ReadAheadBytes more) {
    totals = totals.plus(more);
    loaded.increment((double) more.loadedBytes());
    used.increment((double) more.usedBytes());
    late.increment((double) more.lateBytes());
    wasted.increment((double) more.wastedBytes());
    unseen.increment((double) more.unseenBytes());
  }

  private static Counter counter(MeterRegistry meters, String outcome) {
    return meters.counter("howdah.coordinator.read.ahead.bytes", "outcome", outcome);
  }

  /** Hive writes its output under a staging directory, and then moves it out. */
  private boolean isAllowed(String path, String name, boolean written) {
    String file = name.isEmpty() ? path : (path.endsWith("/") ? path : path + "/") + name;
    for (Glob rule : policy.exclusions().paths()) {
      if (rule.covers(file) && !(written && rule.pattern().contains(".hive-staging"))) {
        return false;
      }
    }
    return true;
  }
}
