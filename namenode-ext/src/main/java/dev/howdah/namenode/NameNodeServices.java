package dev.howdah.namenode;

import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.base.runtime.Metrics;
import dev.howdah.link.auth.AccessRules;
import dev.howdah.namenode.coordinator.Coordinator;
import dev.howdah.namenode.coordinator.CoordinatorService;
import dev.howdah.namenode.hadoop.ClientProtocolInterceptor;
import dev.howdah.namenode.hadoop.Directories;
import dev.howdah.namenode.hadoop.HostNameNode;
import dev.howdah.namenode.hadoop.NameNodeFacts;
import dev.howdah.namenode.hadoop.Namespace;
import dev.howdah.namenode.hadoop.OtherNameNodes;
import dev.howdah.namenode.hadoop.RegisteredDataNodes;
import dev.howdah.namenode.hadoop.WebHdfsRedirects;
import dev.howdah.namenode.locations.BlockLocationEventQueue;
import dev.howdah.namenode.locations.CachedBlocksMap;
import dev.howdah.namenode.rest.Api;
import dev.howdah.namenode.rest.Backend;
import dev.howdah.namenode.rules.HoldKeeper;
import dev.howdah.namenode.rules.RuleKeeper;
import dev.howdah.namenode.store.FileStore;
import dev.howdah.namenode.store.PolicyManager;
import dev.howdah.namenode.store.Store;
import dev.howdah.namenode.store.SummaryStore;
import dev.howdah.namenode.store.zookeeper.ZooKeeperStore;
import dev.howdah.namenode.usage.UsageAccounts;
import dev.howdah.policy.Mode;
import dev.howdah.policy.Policy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ScheduledExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts together Howdah's parts in one NameNode, and takes them apart again. */
final class NameNodeServices implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NameNodeServices.class);

  /** A cached block takes about 250 bytes, so blocks never take over a tenth of the heap. */
  private static final int HEAP_BYTES_FOR_EACH_BLOCK = 2500;

  private final Metrics metrics = new Metrics("namenode");
  private final Faults faults = new Faults(metrics.registry());
  private final Deque<AutoCloseable> parts = new ArrayDeque<>();

  /** Only the thread that watches the NameNode's state uses these. */
  private boolean leading;

  private boolean observing;

  /** Waits for nothing. If it throws, close what it has started. */
  void start(HostNameNode host) throws IOException {
    Namespace namespace = new Namespace(host);
    CachedBlocksMap view = new CachedBlocksMap();
    BlockLocationEventQueue locationEvents = new BlockLocationEventQueue(metrics.registry());
    ClientProtocolInterceptor interceptor =
        new ClientProtocolInterceptor(
            host, view, locationEvents, faults, metrics.registry(), Clock.SYSTEM);
    parts.push(() -> interceptor.setPolicy(Policy.DEFAULT.withMode(Mode.DISABLED)));
    CoordinatorService coordinator = listen(host, namespace, view, locationEvents);
    parts.push(coordinator);
    Store store = openStore(host);
    parts.push(store);

    HoldKeeper holds =
        new HoldKeeper(coordinator, namespace, store, host.blockPool(), Clock.SYSTEM);
    PolicyManager keeper =
        new PolicyManager(
            store,
            new FileStore(host.metadataFolder()),
            Clock.SYSTEM,
            policy -> {
              interceptor.setPolicy(policy);
              holds.setPolicy(policy);
              coordinator.tell(state -> state.setPolicy(policy));
            });
    interceptor.install();
    new WebHdfsRedirects(host, interceptor, faults).install();
    NameNodeGauges.register(metrics.registry(), host, keeper, interceptor);
    Directories directories = new Directories(host);
    UsageAccounts usage =
        new UsageAccounts(
            () -> coordinator.ask(Coordinator::takeUsage),
            namespace::pathsOf,
            directories::missingAmong,
            Clock.SYSTEM::monotonicMillis,
            Runtime.getRuntime().maxMemory());
    RuleKeeper rules =
        new RuleKeeper(
            coordinator, directories, interceptor.ruleTrees(), Clock.SYSTEM, metrics.registry());
    Api.serve(
        new Backend(
            host,
            namespace,
            new OtherNameNodes(host, Clock.SYSTEM),
            coordinator,
            keeper,
            interceptor,
            usage,
            rules,
            holds),
        metrics,
        faults);
    repeat("top", Duration.ofSeconds(10), usage::tick);
    repeat("rules", Duration.ofMillis(250), rules::poll);
    parts.push(holds::save);
    repeat("holds", Duration.ofMillis(500), holds::sync);
    SizingPersister sizing = new SizingPersister(coordinator, store, host.blockPool());
    parts.push(() -> sizing.sync(true));
    repeat("sizing", Duration.ofMillis(500), () -> sizing.sync(false));
    AffinityPersister affinities =
        new AffinityPersister(coordinator, new SummaryStore(store, host.blockPool()), Clock.SYSTEM);
    parts.push(() -> affinities.sync(true));
    repeat("affinities", Duration.ofMillis(500), () -> affinities.sync(false));
    repeat("policy", Duration.ofSeconds(1), keeper::refresh);
    repeat("state", Duration.ofMillis(100), () -> followState(host, keeper, coordinator));
    LOG.info("Howdah's coordinator listens at {}", host.coordinatorAddress());
  }

  @Override
  public void close() {
    while (!parts.isEmpty()) {
      AutoCloseable part = parts.pop();
      faults.contain("stop", part, part::close);
    }
    metrics.close();
  }

  private CoordinatorService listen(
      HostNameNode host,
      Namespace namespace,
      CachedBlocksMap view,
      BlockLocationEventQueue locationEvents)
      throws IOException {
    InetSocketAddress address = host.coordinatorAddress();
    Coordinator.Surroundings surroundings =
        new Coordinator.Surroundings(
            view,
            locationEvents,
            maxTrackedBlocks(host),
            SiteKeys.MIN_TIMED_READ.in(host.site()),
            metrics.registry());
    try {
      AccessRules admission =
          new AccessRules(host.site(), new RegisteredDataNodes(host), metrics.registry());
      return new CoordinatorService(
          address,
          admission,
          surroundings,
          namespace,
          new NameNodeFacts(host),
          Clock.SYSTEM,
          faults);
    } catch (IOException e) {
      throw new IOException(
          "cannot listen at " + address + "; set " + SiteKeys.COORDINATOR_PORT.key(), e);
    }
  }

  private static int maxTrackedBlocks(HostNameNode host) {
    int asked = SiteKeys.MAX_TRACKED_BLOCKS.in(host.site());
    long affordable = Runtime.getRuntime().maxMemory() / HEAP_BYTES_FOR_EACH_BLOCK;
    if (asked > affordable) {
      LOG.warn(
          "Howdah tracks {} blocks and not {}, to spare this NameNode's heap", affordable, asked);
    }
    return (int) Math.min(asked, affordable);
  }

  /**
   * Nothing announces a failover, so the state is watched. With no policy yet the coordinator does
   * not lead, and agents go on serving under the last one that they heard.
   */
  private void followState(
      HostNameNode host, PolicyManager keeper, CoordinatorService coordinator) {
    if (leading && !host.isActive()) {
      leading = false;
      coordinator.tell(Coordinator::standBy);
    } else if (observing && !host.isObserver()) {
      observing = false;
      coordinator.stopObserving();
    } else if (!leading && !observing && host.isObserver()) {
      coordinator.observe(host.otherCoordinators(), host.site());
      observing = true;
    } else if (!leading && !observing && host.isActive() && keeper.current().isPresent()) {
      OptionalLong epoch = host.epoch();
      if (epoch.isPresent()) {
        String blockPool = host.blockPool();
        leading = true;
        coordinator.tell(state -> state.activate(epoch.getAsLong(), blockPool));
      }
    }
  }

  private static Store openStore(HostNameNode host) throws IOException {
    Optional<String> quorum = ZooKeeperStore.quorumIn(host.site());
    if (quorum.isPresent()) {
      return new ZooKeeperStore(quorum.get(), host.clusterId(), host.site());
    }
    if (host.isHighlyAvailable()) {
      LOG.warn(
          "With no ZooKeeper each NameNode has a Howdah policy of its own; set {} to share one",
          SiteKeys.ZOOKEEPER_QUORUM.key());
    }
    return new FileStore(host.metadataFolder());
  }

  private void repeat(String name, Duration pause, Faults.Action action) {
    ScheduledExecutorService thread = faults.newScheduler(name);
    parts.push(thread::shutdownNow);
    faults.repeat(thread, Duration.ZERO, pause, name, action);
  }
}
