package dev.howdah.agent;

import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.cache.BlockPoolCaches;
import dev.howdah.agent.cache.CacheDirectives;
import dev.howdah.agent.cache.CacheRecovery;
import dev.howdah.agent.cache.CacheScanner;
import dev.howdah.agent.cache.LocalEvictor;
import dev.howdah.agent.command.CommandProcessor;
import dev.howdah.agent.dataset.DatasetListener;
import dev.howdah.agent.fill.BlockCopier;
import dev.howdah.agent.fill.FillScheduler;
import dev.howdah.agent.fill.FillThrottle;
import dev.howdah.agent.lending.BorrowingService;
import dev.howdah.agent.lending.LendingService;
import dev.howdah.agent.memory.ElasticDram;
import dev.howdah.agent.memory.ResidentKeeper;
import dev.howdah.agent.metrics.AgentMetrics;
import dev.howdah.agent.read.CopyStreams;
import dev.howdah.agent.read.ReadPath;
import dev.howdah.agent.read.ReadWatchdog;
import dev.howdah.agent.readahead.KernelPages;
import dev.howdah.agent.readahead.ReadAhead;
import dev.howdah.agent.readahead.SeekingVolumes;
import dev.howdah.agent.readahead.VolumeMonitor;
import dev.howdah.agent.replica.DiskSampler;
import dev.howdah.agent.replica.LocalReplicas;
import dev.howdah.agent.replica.VolumeLoad;
import dev.howdah.agent.report.CoordinatorClient;
import dev.howdah.agent.report.NetworkMonitor;
import dev.howdah.agent.report.Reporter;
import dev.howdah.agent.scan.ReplicaVerifier;
import dev.howdah.agent.tier.AsyncDeleter;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.agent.tier.CacheTiers;
import dev.howdah.agent.tier.SpeedCheck;
import dev.howdah.agent.tier.TierFactory;
import dev.howdah.agent.tier.device.Device;
import dev.howdah.agent.tier.device.Devices;
import dev.howdah.base.config.CoordinatorAddresses;
import dev.howdah.base.config.DramSettings;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.host.LinuxHost;
import dev.howdah.base.install.InstallFacts;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.base.runtime.Metrics;
import dev.howdah.link.PolicyMessages;
import dev.howdah.proto.Hello;
import dev.howdah.proto.Introduction;
import dev.howdah.proto.Loss.Reason;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/**
 * Howdah inside one DataNode: its parts, its threads, and what the dataset tells it.
 *
 * <p>The link thread talks to the coordinators and does no I/O on a device; the upkeep, unlink,
 * speed and fill threads do that. The DataNode's own threads call the public methods, none of which
 * throws or, but for {@link #close}, waits.
 */
final class Agent implements DatasetListener {
  private static final Duration TICK = Duration.ofMillis(25);

  private static final Duration PROBE = Duration.ofSeconds(2);
  private static final Duration SWEEP = Duration.ofMinutes(1);
  private static final Duration CLOSE_WAIT = Duration.ofSeconds(5);

  private final Supplier<Configuration> site;

  private final Clock clock = Clock.SYSTEM;

  private final Metrics published = new Metrics("datanode");
  private final Faults faults = new Faults(published.registry());
  private final AgentMetrics metrics = new AgentMetrics(published.registry());
  private final Workers workers = new Workers(faults);
  private final Executor fillThreads = workers.pool("fill");
  private final ScheduledExecutorService linkThread = workers.thread("link");
  private final ScheduledExecutorService upkeepThread = workers.thread("upkeep");
  private final ScheduledExecutorService watchdogThread = workers.thread("watchdog");
  private final ScheduledExecutorService lookupThread = workers.thread("lookup");
  private final ScheduledExecutorService speedThread = workers.thread("speed");
  private final ScheduledExecutorService memoryThread = workers.thread("memory");
  private final ScheduledExecutorService volumesThread = workers.thread("volumes");
  private final ScheduledExecutorService borrowThread = workers.thread("borrow");
  private final ScheduledExecutorService lendThread = workers.thread("lend");
  private final AsyncDeleter deleter = new AsyncDeleter(workers.pool("unlink"), faults);
  private final BlockPoolCaches pools = new BlockPoolCaches(deleter, metrics, clock);
  private final LinuxHost linux;
  private final CacheTiers tiers;
  private final LocalEvictor evictor;
  private final CacheRecovery recovery;
  private final CacheScanner scanner;
  private final SpeedCheck speedCheck;
  private final CacheDirectives directives;
  private final CopyStreams copies;
  private final ReplicaVerifier verifier;
  private final ReadWatchdog watchdog = new ReadWatchdog(faults);
  private final SeekingVolumes volumes;
  private final VolumeMonitor volumeMonitor;
  private final ResidentKeeper keeper;
  private final NetworkMonitor network;
  private final ReadPath reads;
  private final CoordinatorClient client;
  private final Optional<BorrowingService> borrowing;
  private final Optional<LendingService> lending;

  /**
   * Starts the agent; recovery and dialling go on behind the caller.
   *
   * @param site asked again from time to time, since a DataNode can be given new NameNodes
   */
  static Agent start(
      Supplier<Configuration> site,
      String dataNodeUuid,
      String host,
      LocalReplicas replicas,
      Device.Injector injector,
      LinuxHost linux) {
    InstallFacts install = InstallFacts.ofDataNode(site.get());
    Hello hello =
        Hello.newBuilder()
            .setDatanodeUuid(dataNodeUuid)
            .setHost(host)
            .setDaemon(
                PolicyMessages.daemon(
                    install.howdahVersion(), install.hadoopVersion(), install.siteProblems()))
            .build();
    Agent agent = new Agent(site, hello, replicas, injector, linux);
    agent.begin(host);
    return agent;
  }

  private Agent(
      Supplier<Configuration> site,
      Hello hello,
      LocalReplicas replicas,
      Device.Injector injector,
      LinuxHost linux) {
    this.site = site;
    this.linux = linux;
    Configuration keys = site.get();
    MeterRegistry meters = published.registry();

    Devices devices = new Devices(clock, faults.threads("device"), injector);
    TierFactory factory = new TierFactory(keys, hello.getDatanodeUuid(), devices, faults);
    borrowing =
        SiteKeys.BORROWED_CAPACITY.in(keys) == 0
            ? Optional.empty()
            : Optional.of(
                new BorrowingService(
                    keys,
                    factory,
                    pools,
                    new DiskSampler(pools::enabledIds, replicas, clock),
                    borrowThread,
                    meters,
                    clock));
    List<CacheTier> fastestFirst = new ArrayList<>(factory.local(replicas, maxDramBytes()));
    borrowing.ifPresent(own -> fastestFirst.add(own.tier));
    tiers = new CacheTiers(List.copyOf(fastestFirst));
    tiers.configured().forEach(tier -> tier.publishMetrics(meters));
    speedCheck =
        new SpeedCheck(
            SiteKeys.SPEED_CHECK.in(keys) ? tiers.all() : List.of(),
            new DiskSampler(pools::enabledIds, replicas, clock)::sample,
            clock,
            faults);

    verifier = new ReplicaVerifier(pools, replicas, clock, faults);
    evictor = new LocalEvictor(pools, tiers, clock);
    recovery = new CacheRecovery(pools, evictor, replicas, verifier::suspect, clock, faults);
    scanner = new CacheScanner(pools, replicas, evictor, faults);
    directives = new CacheDirectives(pools, tiers);

    VolumeLoad volumeLoad = new VolumeLoad();
    volumes =
        new SeekingVolumes(
            replica -> new KernelPages(replicas, replica),
            volumeLoad,
            workers.pool("read-ahead"),
            clock,
            faults);
    volumeMonitor =
        new VolumeMonitor(SiteKeys.VOLUMES_SEEK.in(keys), replicas, volumes, LinuxHost.local());
    ReadAhead readAhead = new ReadAhead(replicas, volumes, metrics);
    keeper = new ResidentKeeper(pools, tiers.dram(), linux, meters, clock, faults);
    network = new NetworkMonitor(SiteKeys.NETWORK_RATE.in(keys), linux, clock);
    copies = new CopyStreams(replicas, clock, faults);
    reads =
        new ReadPath(
            pools,
            copies,
            watchdog,
            verifier,
            volumeLoad,
            readAhead,
            tiers.dram()::servesShortCircuitReaders);

    FillThrottle throttle = new FillThrottle(SiteKeys.FILL_RATE.in(keys), volumeLoad, clock);
    BlockCopier copier =
        new BlockCopier(replicas, copies, verifier::suspect, throttle, deleter, clock, faults);
    Executor onLinkThread = task -> workers.once(linkThread, "fill", task::run);
    FillScheduler scheduler =
        new FillScheduler(tiers, replicas, copier, onLinkThread, fillThreads, clock);

    lending =
        SiteKeys.LENDING_CAPACITY.in(keys) == 0
            ? Optional.empty()
            : Optional.of(
                new LendingService(
                    keys, pools, tiers.dram(), deleter, lendThread, meters, clock, faults));
    client =
        new CoordinatorClient(
            lending.map(own -> own.announcedIn(hello)).orElse(hello),
            pools,
            new CommandProcessor(pools, tiers, scheduler, evictor),
            readAhead,
            pool ->
                new Reporter(
                    pool,
                    tiers,
                    readAhead.of(pool.id()),
                    network::status,
                    Reporter.COPIES_PER_PAGE),
            this::meet,
            metrics,
            clock);
  }

  private long maxDramBytes() {
    DramSettings dram = DramSettings.in(site.get());
    try {
      if (dram.isAutomatic()) {
        return Files.exists(linux.proc("meminfo")) ? linux.memory().totalBytes() : 0;
      }
      return dram.takesFixedMemory()
          ? linux.maxFixedDramBytes(Runtime.getRuntime().maxMemory())
          : Long.MAX_VALUE;
    } catch (IOException e) {
      faults.report("memory", "the DataNode's limits", e);
      return dram.isAutomatic() ? 0 : Long.MAX_VALUE;
    }
  }

  private void begin(String host) {
    workers.once(upkeepThread, "recovery", this::probe);
    // Not sooner, since the copies from before would pass for other processes' memory.
    workers.once(upkeepThread, "memory", this::followMemory);
    workers.every(PROBE, upkeepThread, "probe", this::probe);
    workers.every(PROBE, speedThread, "speed", speedCheck::step);
    workers.every(TICK, linkThread, "watch", () -> tiers.all().forEach(CacheTier::watchDevices));
    workers.every(SWEEP, upkeepThread, "sweep", scanner::run);
    workers.every(SWEEP, upkeepThread, "sweep", verifier::scan);
    workers.every(ReadWatchdog.PERIOD, watchdogThread, "watch", watchdog::look);
    workers.every(TICK, linkThread, "report", client::tick);
    workers.every(SWEEP, lookupThread, "dial", this::dial);
    workers.every(VolumeMonitor.PERIOD, volumesThread, "volumes", volumeMonitor::look);
    workers.once(lookupThread, "network", () -> network.find(host));
    workers.every(SWEEP, lookupThread, "network", () -> network.find(host));
    workers.every(NetworkMonitor.PERIOD, volumesThread, "network", network::look);
    lending.ifPresent(own -> workers.every(TICK, lendThread, "lending", own.lender::tick));
    borrowing.ifPresent(
        own -> {
          workers.every(TICK, borrowThread, "borrowing", own::tick);
          workers.every(PROBE, speedThread, "speed", own::checkSpeeds);
        });
  }

  private void probe() {
    tiers.all().forEach(recovery::probe);
    deleter.retry();
  }

  private void meet(Introduction lender) {
    borrowing.ifPresent(own -> workers.once(borrowThread, "borrowing", () -> own.meet(lender)));
  }

  private void followMemory() {
    CacheTier dram = tiers.dram();
    if (dram.isConfigured() && dram.isReclaimable()) {
      workers.every(ResidentKeeper.PERIOD, memoryThread, "resident", keeper::look);
    }
    if (dram.isConfigured() && DramSettings.in(site.get()).followsMemory()) {
      ElasticDram elastic = new ElasticDram(dram, site.get(), linux, clock);
      Gauge.builder("howdah.agent.memory.spare.bytes", elastic::spareBytes)
          .register(published.registry());
      workers.once(memoryThread, "memory", elastic::look);
      workers.every(elastic.period(), memoryThread, "memory", elastic::look);
      workers.every(TICK, linkThread, "shed", evictor::fitDram);
    }
  }

  @Override
  public ReadPath reads() {
    return reads;
  }

  @Override
  public CacheDirectives directives() {
    return directives;
  }

  @Override
  public void poolAdded(String id) {
    faults.contain(
        "hook",
        id,
        () -> {
          BlockPoolCache pool = pools.named(id);
          pool.attach();
          workers.once(upkeepThread, "recovery", () -> recovery.admit(pool));
          workers.once(lookupThread, "dial", this::dial);
        });
  }

  @Override
  public void poolStopping(String id) {
    withPool(id, BlockPoolCache::detach);
  }

  @Override
  public void poolDeleted(String id) {
    withPool(id, pool -> pool.dropAll(Reason.REASON_STALE));
    replicasLost();
  }

  @Override
  public void replicaRecovering(long blockId) {
    copies.beforeTruncation(blockId);
  }

  @Override
  public void replicaChanged(String poolId, long blockId) {
    withPool(poolId, pool -> pool.drop(blockId, Reason.REASON_STALE));
  }

  @Override
  public void replicasLost() {
    workers.once(upkeepThread, "sweep", scanner::run);
  }

  /** Stops the threads and saves the ranks, waiting a few seconds at most. The copies stay. */
  @Override
  public void close() {
    faults.contain("close", "the agent", this::stop);
    faults.contain("close", "the metrics", published::close);
  }

  private void stop() throws InterruptedException {
    pools.all().forEach(BlockPoolCache::detach);
    verifier.close();
    volumes.close();
    keeper.close();
    workers.once(linkThread, "close", client::close);
    workers.once(upkeepThread, "close", () -> tiers.all().forEach(CacheTier::saveBudget));
    workers.once(upkeepThread, "close", () -> scanner.saveRanks(/* everywhere= */ true));
    workers.once(upkeepThread, "close", this::letGoOfMemory);
    borrowing.ifPresent(own -> workers.once(borrowThread, "close", own.borrower::close));
    lending.ifPresent(LendingService::closePort);
    lending.ifPresent(own -> workers.once(lendThread, "close", own.lender::close));
    workers.stop(CLOSE_WAIT, clock);
  }

  private void letGoOfMemory() {
    pools
        .all()
        .forEach(pool -> pool.liveCopies().forEach(copy -> copy.allocation().data().letGo()));
  }

  /** Not on the link thread, since listing the NameNodes looks their names up. */
  private void dial() {
    List<InetSocketAddress> coordinators = CoordinatorAddresses.all(site.get());
    workers.once(linkThread, "dial", () -> client.dial(coordinators, site.get(), linkThread));
  }

  private void withPool(String id, Consumer<BlockPoolCache> action) {
    BlockPoolCache pool = pools.find(id);
    if (pool != null) {
      faults.contain("hook", id, () -> action.accept(pool));
    }
  }
}
