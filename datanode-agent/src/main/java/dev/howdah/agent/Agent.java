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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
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
  private static final Duration POOL_PATIENCE = Duration.ofMinutes(10);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

  private final Supplier<Configuration> site;
  private final Metrics metrics = new Metrics("datanode");
  private final Faults faults = new Faults(metrics.registry());
  private final ScheduledExecutorService linkThread = thread("link");
  private final ScheduledExecutorService upkeepThread = thread("upkeep");
  private final ScheduledExecutorService lookupThread = thread("lookup");
  private final ScheduledExecutorService speedThread = thread("speed");
  private final ScheduledExecutorService memoryThread = thread("memory");
  private final Meters meters = new Meters(metrics.registry());
  private final ScheduledExecutorService borrowThread = thread("borrow");
  private final ScheduledExecutorService lendThread = thread("lend");
  private final List<FileTier> tiers;
  private final Unlinker unlinker;
  private final Pools pools;
  private final Directives directives;
  private final SpeedCheck speedCheck;
  private final ReadPath reads;
  private final Filler filler;
  private final Upkeep upkeep;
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
    unlinker = new Unlinker(tiers, () -> thread("unlink"), faults);
    copies = new CopyStreams(replicas, faults);
    Traffic traffic = new Traffic();
    Refusals refusals = new Refusals(SiteKeys.SHORT_CIRCUIT_REFUSALS.in(keys));
    reads = new ReadPath(pools, replicas, copies, traffic, refusals, meters, faults);
    directives = new Directives(pools, tiers, replicas, faults);
    boolean checked = SiteKeys.SPEED_CHECK.in(keys) == SiteKeys.Switch.ON;
    speedCheck =
        new SpeedCheck(checked ? tiers : List.of(), new DiskSampler(pools, replicas), faults);
    upkeep = new Upkeep(pools, tiers, replicas, unlinker, POOL_PATIENCE, faults);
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
    once(upkeepThread, "recovery", () -> upkeep.probe(filler::isBusy));
    // Not sooner, since the copies from before would pass for other processes' memory.
    once(upkeepThread, "memory", this::followMemory);
    every(PROBE, upkeepThread, "probe", () -> upkeep.probe(filler::isBusy));
    every(PROBE, speedThread, "speed", speedCheck::step);
    every(TICK, linkThread, "watch", () -> tiers.forEach(FileTier::watchDevices));
    every(TICK, linkThread, "watch", filler::watch);
    every(SWEEP, upkeepThread, "sweep", upkeep::sweep);
    every(TICK, linkThread, "report", links::tick);
    every(SWEEP, lookupThread, "dial", this::dial);
    lending.ifPresent(own -> every(TICK, lendThread, "lending", own.lender::tick));
    borrowing.ifPresent(
        own -> {
          every(TICK, borrowThread, "borrowing", own::tick);
          every(PROBE, speedThread, "speed", own::checkSpeeds);
        });
  }

  private void meet(Introduction lender) {
    borrowing.ifPresent(own -> once(borrowThread, "borrowing", () -> own.meet(lender)));
  }

  private void followMemory() {
    FileTier dram = tiers.get(0);
    if (dram.isConfigured() && SiteKeys.DRAM_ELASTIC.in(site.get()) == SiteKeys.Switch.ON) {
      ElasticDram elastic = new ElasticDram(dram, site.get());
      meters.watch(elastic);
      every(MEMORY_LOOK, memoryThread, "memory", elastic::look);
      every(TICK, linkThread, "shed", new Shedder(dram, pools)::step);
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
          once(upkeepThread, "recovery", () -> upkeep.admit(pool));
          once(lookupThread, "dial", this::dial);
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
    once(upkeepThread, "sweep", upkeep::sweep);
  }

  /** Stops the threads and saves the ranks, waiting a few seconds at most. The copies stay. */
  @Override
  public void close() {
    faults.contain("close", "the agent", this::stop);
    faults.contain("close", "the metrics", metrics::close);
  }

  private void stop() throws InterruptedException {
    pools.all().forEach(Pool::detach);
    once(linkThread, "close", links::close);
    once(upkeepThread, "close", upkeep::close);
    borrowing.ifPresent(own -> once(borrowThread, "close", own.borrower::close));
    lending.ifPresent(Lending::closePort);
    lending.ifPresent(own -> once(lendThread, "close", own.lender::close));
    long deadlineNanos = System.nanoTime() + CLOSE_WAIT.toNanos();
    List<ExecutorService> all = new ArrayList<>(filler.threads());
    all.addAll(List.of(linkThread, upkeepThread, lookupThread, speedThread, memoryThread));
    all.addAll(List.of(borrowThread, lendThread));
    all.addAll(unlinker.threads());
    try {
      for (ExecutorService threads : all) {
        threads.shutdown();
        threads.awaitTermination(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      }
    } finally {
      all.forEach(ExecutorService::shutdown);
    }
  }

  /** Not on the link thread, since listing the NameNodes looks their names up. */
  private void dial() {
    List<InetSocketAddress> coordinators = Coordinators.all(site.get());
    once(linkThread, "dial", () -> links.dial(coordinators, site.get()));
  }

  private void withPool(String id, Consumer<Pool> action) {
    Pool pool = pools.find(id);
    if (pool != null) {
      faults.contain("hook", id, () -> action.accept(pool));
    }
  }

  /** One thread, which drops what it is given once the agent is closed. */
  private ScheduledExecutorService thread(String name) {
    return new ScheduledThreadPoolExecutor(
        1, faults.threads(name), new ThreadPoolExecutor.DiscardPolicy());
  }

  private void once(ExecutorService thread, String kind, Faults.Action action) {
    faults.contain(
        kind, "the agent", () -> thread.execute(() -> faults.contain(kind, "the agent", action)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task cannot throw, and ends with its thread.
  private void every(
      Duration period, ScheduledExecutorService thread, String kind, Faults.Action action) {
    long millis = period.toMillis();
    thread.scheduleWithFixedDelay(
        () -> faults.contain(kind, "the agent", action), millis, millis, TimeUnit.MILLISECONDS);
  }
}
