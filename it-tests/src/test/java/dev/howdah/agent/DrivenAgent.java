package dev.howdah.agent;

import dev.howdah.agent.cache.AccessLog;
import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.cache.PendingFill;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.read.ClientRead;
import dev.howdah.agent.readahead.ReadAhead;
import dev.howdah.agent.readahead.SeekingVolumes;
import dev.howdah.agent.replica.VolumeLoad;
import dev.howdah.agent.report.CoordinatorClient;
import dev.howdah.agent.report.Reporter;
import dev.howdah.agent.tier.Allocation;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.agent.tier.LendableSpace;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.it.simulation.World;
import dev.howdah.link.Conversation;
import dev.howdah.link.Peer;
import dev.howdah.proto.AgentCommand;
import dev.howdah.proto.AgentMessage;
import dev.howdah.proto.Copy;
import dev.howdah.proto.Hello;
import dev.howdah.proto.Introduction;
import dev.howdah.proto.Loss.Reason;
import dev.howdah.proto.Mode;
import dev.howdah.proto.NetworkStatus;
import dev.howdah.proto.Tier;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * One run of an agent, put together from its shipped parts as {@link Agent} does, but on a
 * simulation's clock. Its lenders are not simulated: an introduction gives it room to borrow.
 */
public final class DrivenAgent {
  public static final int MAX_QUEUED_ACCESSES = AccessLog.CAPACITY;
  public static final Duration FENCE_MEMORY = Duration.ofMinutes(10);

  private static final long TICK_MILLIS = 25;

  private final World world;
  private final Clock clock;
  private final HollowCache cache;
  private final BlockPoolCache pool;
  private final String name;
  private final SeekingVolumes volumes;
  private final ReadAhead readAhead;
  private final Reporter reporter;
  private final CoordinatorClient client;
  private boolean tickIsDue;
  private boolean stopped;
  private int introductions;
  private long injectedFaults;

  public DrivenAgent(World world, String name, Map<Tier, Long> capacities) {
    this.world = world;
    clock =
        new Clock() {
          @Override
          public long nanoTime() {
            return TimeUnit.MILLISECONDS.toNanos(world.nowMillis());
          }

          @Override
          public long currentTimeMillis() {
            return world.nowMillis();
          }
        };
    this.name = name;
    HollowReplicas replicas = new HollowReplicas(name, world::replica);
    cache =
        new HollowCache(
            capacities,
            world.emptyFolder(),
            replicas,
            this::finishFill,
            task -> world.after(world.lateness(20), () -> runOnLinkThread(task)),
            task -> world.after(world.lateness(300), task),
            clock);
    pool = cache.pool;
    borrowed().ifPresent(tier -> tier.allow(0));
    volumes =
        new SeekingVolumes(
            replica -> new HollowPages(world),
            new VolumeLoad(),
            task -> world.after(world.lateness(2000), () -> runOnLinkThread(task)),
            clock,
            new Faults(cache.meters));
    readAhead = new ReadAhead(replicas, volumes, cache.metrics);
    changeVolumes(2);
    reporter =
        new Reporter(
            pool,
            cache.tiers,
            readAhead.of(World.POOL),
            NetworkStatus::getDefaultInstance,
            1 + world.below(8));
    Hello hello = Hello.newBuilder().setDatanodeUuid(name).setHost(name).setLendingPort(1).build();
    client =
        new CoordinatorClient(
            hello,
            cache.pools,
            cache.commands,
            readAhead,
            any -> reporter,
            this::meet,
            cache.metrics,
            clock);
    world.after(world.lateness(5000), () -> cache.recovery.admit(pool));
    tick();
    world.every(1000, () -> !stopped, this::tick);
  }

  /** Takes over the copies of the last run, as if it had found their files. Pins do not last. */
  public void recover(DrivenAgent earlier) {
    for (CachedReplica old : earlier.pool.liveCopies()) {
      if (old.tier().kind() != Tier.TIER_BORROWED) {
        Allocation allocation = cache.media.get(old.tier().kind()).restore(old.header());
        pool.addStored(new CacheTier.StoredCopy(old.header(), old.rank(), 0, allocation));
      }
    }
  }

  public void stop() {
    stopped = true;
  }

  public Conversation<AgentCommand> greet(Peer<AgentMessage> peer) {
    return client.greet(peer);
  }

  /** Has the next tick come as soon as a real one would. Idle ticks are a second apart. */
  public void wake() {
    if (!tickIsDue) {
      tickIsDue = true;
      world.after(
          TICK_MILLIS - world.nowMillis() % TICK_MILLIS,
          () -> {
            tickIsDue = false;
            tick();
          });
    }
  }

  /** A hit keeps its copy's room for a while, evicted or not. */
  public void read(long blockId, long offset, long bytes, String client) {
    ReplicaVersion replica = world.replica(blockId);
    CachedReplica copy = pool.servable(blockId);
    boolean hit = copy != null && copy.header().chunks().has(offset) && copy.allocation().hold();
    if (hit) {
      world.after(world.lateness(200), copy.allocation()::release);
    }
    if (pool.mode() != Mode.MODE_DISABLED) {
      new ClientRead(replica, 0, offset, client, clock)
          .end(
              pool.accesses(),
              hit ? copy.allocation().tier().kind() : Tier.TIER_NONE,
              hit ? bytes : 0,
              hit ? 0 : bytes,
              clock.nanoTime());
    }
    wake();
  }

  /** So many of its two volumes seek, and the memory that is available changes. */
  public void changeVolumes(int seeking) {
    Map<String, Double> foreignShares = new TreeMap<>();
    for (int volume = 0; volume < seeking; volume++) {
      foreignShares.put(HollowReplicas.volumeOn(name, volume), world.below(10) / 10.0);
    }
    volumes.update(foreignShares, (16L + world.below(256)) << 20);
  }

  /** Those that it has been told to read ahead, and still holds. */
  public int orderedBlocks() {
    return readAhead.of(World.POOL).orderedBlocks();
  }

  public void replicaChanged(long blockId) {
    pool.drop(blockId, Reason.REASON_STALE);
    wake();
  }

  public void setPinned(long blockId, boolean pinned) {
    pool.pins().request(blockId, pinned);
    wake();
  }

  /** Other processes leave the DRAM tier so much, and what is idle of that is offered to lend. */
  public void allowDram(long bytes) {
    CacheTier dram = cache.tiers.dram();
    dram.allow(bytes);
    new LendableSpace(dram).advertise(Math.max(0, dram.capacityBytes() - dram.usedBytes()));
    wake();
  }

  /** Its lenders take back all that they gave. */
  public void loseLenders() {
    borrowed()
        .ifPresent(
            tier -> {
              tier.allow(0);
              pool.pendingFills()
                  .filter(fill -> fill.tier == tier)
                  .forEach(fill -> fill.cancel(Reason.REASON_NO_ROOM));
              pool.liveCopies().stream()
                  .filter(copy -> copy.tier() == tier)
                  .forEach(copy -> pool.retire(copy, Reason.REASON_NO_ROOM));
            });
    wake();
  }

  public List<Copy> copies() {
    return pool.liveCopies().stream().map(CachedReplica::describe).toList();
  }

  public List<CacheTier> tiers() {
    return cache.tiers.all();
  }

  /** Counted from the copies and the fills, apart from the tier's own account. */
  public long heldBytes(CacheTier tier) {
    long bytes = cache.media.get(tier.kind()).unwrittenBytes();
    for (CachedReplica copy : pool.liveCopies()) {
      bytes += copy.tier() == tier ? copy.header().chargeBytes() : 0;
    }
    return bytes;
  }

  public Mode mode() {
    return pool.mode();
  }

  public int fillsUnderWay() {
    return (int) pool.pendingFills().count();
  }

  public long droppedAccesses() {
    return (long) cache.metrics.droppedAccesses.count();
  }

  /** All that a command can change, for comparing. */
  public List<Object> state() {
    return List.of(
        pool.mode(),
        pool.dramLimitBytes(),
        copies(),
        pool.pendingFills()
            .map(fill -> fill.order + " " + fill + " " + fill.cancellation())
            .toList(),
        System.identityHashCode(reporter.leader()),
        orderedBlocks(),
        introductions);
  }

  private Optional<CacheTier> borrowed() {
    return cache.tiers.find(Tier.TIER_BORROWED);
  }

  private void meet(Introduction lender) {
    introductions++;
    borrowed().ifPresent(tier -> tier.allow(Long.MAX_VALUE));
  }

  private void tick() {
    if (!stopped) {
      client.tick();
      cache.evictor.fitDram();
      if (cache.faults() != injectedFaults) {
        throw new AssertionError("the agent has had a fault of its own; see the log");
      }
    }
  }

  private void runOnLinkThread(Runnable task) {
    if (!stopped) {
      List<PendingFill> before =
          pool.pendingFills().filter(fill -> fill.cancellation() == null).toList();
      task.run();
      for (PendingFill fill : before) {
        if (fill.cancellation() == Reason.REASON_NO_ROOM) {
          // A move down gives way when it would wait for a move up.
          boolean down = fill.source != null && cache.tiers.isSlower(fill.tier, fill.source.tier());
          world.count(down ? "moves down without room" : "fills without room");
        }
      }
      wake();
    }
  }

  private void finishFill(CopyHeader header) throws IOException {
    if (world.mishap(0.03)) {
      injectedFaults++;
      throw new IOException("a simulated fault");
    }
    PendingFill fill = pool.fillOf(header.replica().blockId());
    world.count(
        fill.growing() != null
            ? "copies grown"
            : fill.source != null ? "copies moved" : "fills of " + fill.tier.kind());
  }
}
