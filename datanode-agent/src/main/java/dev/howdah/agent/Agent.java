package dev.howdah.agent;

import dev.howdah.agent.lending.Lender;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.agent.tier.IdleRoom;
import dev.howdah.agent.tier.SpeedCheck;
import dev.howdah.agent.tier.Tiers;
import dev.howdah.base.Coordinators;
import dev.howdah.base.Faults;
import dev.howdah.base.Install;
import dev.howdah.base.Metrics;
import dev.howdah.base.SiteKeys;
import dev.howdah.link.Wire;
import dev.howdah.proto.Hello;
import dev.howdah.proto.Introduction;
import dev.howdah.proto.Loss.Reason;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * Howdah inside one DataNode: its parts, its threads, and what the dataset tells it.
 *
 * <p>The link thread talks to the coordinators and does no I/O on a device; the upkeep, unlink,
 * speed and fill threads do that. The DataNode's own threads call the public methods, none of which
 * throws or, but for {@link #close}, waits.
 */
public final class Agent implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(25);
  private static final Duration MEMORY_LOOK = Duration.ofMillis(100);
  private static final Duration PROBE = Duration.ofSeconds(2);
  private static final Duration SWEEP = Duration.ofMinutes(1);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

  private final Supplier<Configuration> site;
  private final Metrics metrics = new Metrics("datanode");
  private final Faults faults = new Faults(metrics.registry());
  private final Meters meters = new Meters(metrics.registry());
  private final Workers workers = new Workers(faults);
  private final ScheduledExecutorService linkThread = workers.thread("link");
  private final ScheduledExecutorService upkeepThread = workers.thread("upkeep");
  private final ScheduledExecutorService lookupThread = workers.thread("lookup");
  private final ScheduledExecutorService speedThread = workers.thread("speed");
  private final ScheduledExecutorService memoryThread = workers.thread("memory");
  private final ScheduledExecutorService borrowThread = workers.thread("borrow");
  private final ScheduledExecutorService lendThread = workers.thread("lend");
  private final List<FileTier> tiers;
  private final Unlinker unlinker;
  private final Pools pools;
  private final Directives directives;
  private final SpeedCheck speedCheck;
  private final ReadPath reads;
  private final Filler filler;
  private final Upkeep upkeep;
  private final Sweep sweep;
  private final CopyStreams copies;
  private final Links links;
  private final Optional<Borrowing> borrowing;
  private final Optional<Lending> lending;

  /**
   * Starts the agent; recovery and dialling go on behind the caller.
   *
   * @param site asked again from time to time, since a DataNode can be given new NameNodes
   */
  public static Agent start(
      Supplier<Configuration> site, String dataNodeUuid, String host, Replicas replicas) {
    Install install = Install.ofDataNode(site.get());
    Hello hello =
        Hello.newBuilder()
            .setDatanodeUuid(dataNodeUuid)
            .setHost(host)
            .setDaemon(
                Wire.daemon(
                    install.howdahVersion(), install.hadoopVersion(), install.siteProblems()))
            .build();
    Agent agent = new Agent(site, hello, replicas);
    agent.begin();
    return agent;
  }

  private Agent(Supplier<Configuration> site, Hello hello, Replicas replicas) {
    this.site = site;
    Configuration keys = site.get();
    String uuid = hello.getDatanodeUuid();
    pools = new Pools(meters);
    borrowing =
        SiteKeys.BORROWED_CAPACITY.in(keys) == 0
            ? Optional.empty()
            : Optional.of(
                new Borrowing(
                    keys, uuid, pools, replicas, borrowThread, metrics.registry(), faults));
    tiers =
        Stream.concat(
                Tiers.of(keys, uuid, faults).stream(), borrowing.stream().map(own -> own.tier))
            .toList();
    tiers.stream().filter(FileTier::isConfigured).forEach(meters::watch);
    unlinker = new Unlinker(tiers, () -> workers.thread("unlink"), faults);
    copies = new CopyStreams(replicas, faults);
    Traffic traffic = new Traffic();
    Refusals refusals = new Refusals(SiteKeys.SHORT_CIRCUIT_REFUSALS.in(keys));
    reads = new ReadPath(pools, replicas, copies, traffic, refusals, meters, faults);
    directives = new Directives(pools, tiers, replicas, faults);
    boolean checked = SiteKeys.SPEED_CHECK.in(keys) == SiteKeys.Switch.ON;
    speedCheck =
        new SpeedCheck(checked ? tiers : List.of(), new DiskSampler(pools, replicas), faults);
    Shares shares = new Shares(pools, tiers);
    sweep = new Sweep(pools, replicas, shares, faults);
    upkeep =
        new Upkeep(
            pools, tiers, new Survivors(pools, replicas, unlinker, faults), shares, unlinker);
    filler =
        new Filler(
            tiers,
            SiteKeys.FILL_RATE.in(keys),
            new Transfer.Means(replicas, copies, unlinker, traffic),
            faults);
    Function<Pool, Links.Desk> newDesk =
        pool -> {
          Reporter reporter = new Reporter(pool, tiers);
          return new Links.Desk(
              new Steward(pool, tiers, filler::submit, unlinker, meters, reporter::note),
              reporter,
              this::meet);
        };
    Lender.Means toLend =
        new Lender.Means(
            new IdleRoom(tiers.get(0)), unlinker::unlinkNow, faults, metrics.registry());
    lending =
        SiteKeys.LENDING_CAPACITY.in(keys) == 0
            ? Optional.empty()
            : Optional.of(new Lending(keys, pools, toLend, lendThread));
    links =
        new Links(
            lending.map(own -> own.announcedIn(hello)).orElse(hello),
            pools,
            newDesk,
            linkThread,
            meters);
  }

  private void begin() {
    workers.once(upkeepThread, "recovery", () -> upkeep.probe(filler::isBusy));
    // Not sooner, since the copies from before would pass for other processes' memory.
    workers.once(upkeepThread, "memory", this::followMemory);
    workers.every(PROBE, upkeepThread, "probe", () -> upkeep.probe(filler::isBusy));
    workers.every(PROBE, speedThread, "speed", speedCheck::step);
    workers.every(TICK, linkThread, "watch", () -> tiers.forEach(FileTier::watchDevices));
    workers.every(TICK, linkThread, "watch", filler::watch);
    workers.every(SWEEP, upkeepThread, "sweep", sweep::run);
    workers.every(TICK, linkThread, "report", links::tick);
    workers.every(SWEEP, lookupThread, "dial", this::dial);
    lending.ifPresent(own -> workers.every(TICK, lendThread, "lending", own.lender::tick));
    borrowing.ifPresent(
        own -> {
          workers.every(TICK, borrowThread, "borrowing", own::tick);
          workers.every(PROBE, speedThread, "speed", own::checkSpeeds);
        });
  }

  private void meet(Introduction lender) {
    borrowing.ifPresent(own -> workers.once(borrowThread, "borrowing", () -> own.meet(lender)));
  }

  private void followMemory() {
    FileTier dram = tiers.get(0);
    if (dram.isConfigured() && SiteKeys.DRAM_ELASTIC.in(site.get()) == SiteKeys.Switch.ON) {
      ElasticDram elastic = new ElasticDram(dram, site.get());
      meters.watch(elastic);
      workers.every(MEMORY_LOOK, memoryThread, "memory", elastic::look);
      workers.every(TICK, linkThread, "shed", new Shedder(dram, pools)::step);
    }
  }

  public ReadPath reads() {
    return reads;
  }

  public Directives directives() {
    return directives;
  }

  /** The DataNode has loaded the pool's replicas. */
  public void poolAdded(String id) {
    faults.contain(
        "hook",
        id,
        () -> {
          Pool pool = pools.named(id);
          pool.attach();
          workers.once(upkeepThread, "recovery", () -> upkeep.admit(pool));
          workers.once(lookupThread, "dial", this::dial);
        });
  }

  /** The DataNode is leaving the pool, perhaps only to restart. Its copies stay for a while. */
  public void poolStopping(String id) {
    withPool(id, Pool::detach);
  }

  public void poolDeleted(String id) {
    withPool(id, pool -> pool.dropAll(Reason.REASON_STALE));
    replicasLost();
  }

  /** The replica is about to be recovered, which may truncate it. */
  public void replicaRecovering(long blockId) {
    copies.beforeTruncation(blockId);
  }

  /** The replica has been changed or deleted. */
  public void replicaChanged(String poolId, long blockId) {
    withPool(poolId, pool -> pool.drop(blockId, Reason.REASON_STALE));
  }

  /** Some replicas are gone, as with a volume; a sweep finds which. */
  public void replicasLost() {
    workers.once(upkeepThread, "sweep", sweep::run);
  }

  /** Stops the threads and saves the ranks, waiting a few seconds at most. The copies stay. */
  @Override
  public void close() {
    faults.contain("close", "the agent", this::stop);
    faults.contain("close", "the metrics", metrics::close);
  }

  private void stop() throws InterruptedException {
    pools.all().forEach(Pool::detach);
    workers.once(linkThread, "close", links::close);
    workers.once(upkeepThread, "close", () -> tiers.forEach(FileTier::saveBudget));
    workers.once(upkeepThread, "close", () -> sweep.saveRanks(/* everywhere= */ true));
    workers.once(upkeepThread, "close", upkeep::unlockAll);
    borrowing.ifPresent(own -> workers.once(borrowThread, "close", own.borrower::close));
    lending.ifPresent(Lending::closePort);
    lending.ifPresent(own -> workers.once(lendThread, "close", own.lender::close));
    workers.stop(filler.threads(), CLOSE_WAIT);
  }

  /** Not on the link thread, since listing the NameNodes looks their names up. */
  private void dial() {
    List<InetSocketAddress> coordinators = Coordinators.all(site.get());
    workers.once(linkThread, "dial", () -> links.dial(coordinators, site.get()));
  }

  private void withPool(String id, Consumer<Pool> action) {
    Pool pool = pools.find(id);
    if (pool != null) {
      faults.contain("hook", id, () -> action.accept(pool));
    }
  }
}
