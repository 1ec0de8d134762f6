package dev.howdah.agent.lending;

import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.cache.BlockPoolCaches;
import dev.howdah.agent.tier.AsyncDeleter;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.agent.tier.LendableSpace;
import dev.howdah.base.config.SiteKeys;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.link.LinkServer;
import dev.howdah.proto.Hello;
import dev.howdah.proto.Mode;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.Executor;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.net.NetUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The port at which one agent lends idle memory, and how much the site and the policy let it. */
public final class LendingService {
  private static final Logger LOG = LoggerFactory.getLogger(LendingService.class);

  public final Lender lender;

  private final BlockPoolCaches pools;
  private final LendableSpace idle;
  private final long capacityBytes;
  private @Nullable LinkServer server;
  private String problem = "";

  /** A port that cannot be opened costs the DataNode its lending, and nothing else. */
  public LendingService(
      Configuration site,
      BlockPoolCaches pools,
      CacheTier dram,
      AsyncDeleter deleter,
      Executor thread,
      MeterRegistry meters,
      Clock clock,
      Faults faults) {
    this.pools = pools;
    idle = new LendableSpace(dram);
    capacityBytes = SiteKeys.LENDING_CAPACITY.in(site);
    lender = new Lender(idle, this::allowanceBytes, deleter, meters, clock, faults);
    if (!dram.isConfigured()) {
      stayShut("there is no DRAM tier to lend from; set " + SiteKeys.DRAM_CAPACITY.key());
      return;
    }
    try {
      server = LinkServer.forLender(address(site), site, meters, thread, lender::accept);
      LOG.info("Howdah lends up to {} idle bytes at port {}", capacityBytes, server.port());
    } catch (IOException | RuntimeException e) {
      stayShut(SiteKeys.LENDING_PORT.key() + " cannot be opened: " + e.getMessage());
    }
  }

  /** Adds the port, or why there is none. */
  public Hello announcedIn(Hello hello) {
    Hello.Builder more = hello.toBuilder();
    if (server == null) {
      more.getDaemonBuilder().addSiteProblems(problem);
    } else {
      more.setLendingPort(server.port());
    }
    return more.build();
  }

  /** Ends every stream. Call it while the lender's thread still runs. */
  public void closePort() {
    if (server != null) {
      server.close();
    }
  }

  private void stayShut(String why) {
    problem = SiteKeys.LENDING_CAPACITY.key() + " is set, but " + why + ".";
    LOG.warn("Howdah lends nothing: {}", problem);
  }

  /** On the interface that the DataNode's blocks travel by. */
  private static InetSocketAddress address(Configuration site) {
    String data =
        site.getTrimmed(
            DFSConfigKeys.DFS_DATANODE_ADDRESS_KEY, DFSConfigKeys.DFS_DATANODE_ADDRESS_DEFAULT);
    return new InetSocketAddress(
        NetUtils.createSocketAddr(data).getAddress(), SiteKeys.LENDING_PORT.in(site));
  }

  /** Each block pool lends what it leaves of its own part, unless it is switched off. */
  private long allowanceBytes() {
    long leftBytes = 0;
    for (BlockPoolCache pool : pools.all()) {
      if (pool.isReady() && pool.mode() != Mode.MODE_DISABLED) {
        leftBytes += idle.leftBy(pool.id(), pool.dramLimitBytes());
      }
    }
    return Math.min(capacityBytes, leftBytes);
  }
}
