package dev.howdah.agent;

import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.lending.Borrower;
import dev.howdah.agent.tier.FileTier;
import dev.howdah.agent.tier.Room;
import dev.howdah.agent.tier.Speed;
import dev.howdah.agent.tier.Tiers;
import dev.howdah.base.Faults;
import dev.howdah.proto.Introduction;
import dev.howdah.proto.Loss.Reason;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.hadoop.conf.Configuration;

/**
 * The borrowed tier of one agent. It is planned, filled, read and emptied as any other; what is
 * particular to it is that it must meet its lenders, and that they can take a copy away.
 */
final class Borrowing {
  private static final long DISK_SAMPLE_NANOS = Duration.ofMinutes(1).toNanos();

  final FileTier tier;
  final Borrower borrower;

  private final Pools pools;
  private final DiskSampler disks;
  private final Speed diskSpeed = new Speed();
  private long sampledNanos;

  Borrowing(
      Configuration site,
      String dataNodeUuid,
      Pools pools,
      Replicas replicas,
      ScheduledExecutorService thread,
      MeterRegistry meters,
      Faults faults) {
    this.pools = pools;
    disks = new DiskSampler(pools, replicas);
    borrower = new Borrower(site, thread, this::onLost, meters);
    tier = Tiers.borrowed(site, dataNodeUuid, borrower, faults);
  }

  /** For the borrower's thread. */
  void meet(Introduction lender) {
    if (tier.shareBytes() < tier.entitlementBytes()) {
      borrower.meet(InetSocketAddress.createUnresolved(lender.getHost(), lender.getPort()));
    }
  }

  /** Gives the tier what its lenders offer now. For the borrower's thread. */
  void tick() {
    borrower.tidy();
    tier.allow(borrower.capacityBytes());
    tier.warn("lenders", borrower.problem());
  }

  /** For the speed thread. The disks are left alone while there is no lender to compare them to. */
  void checkSpeeds() throws IOException {
    if (borrower.hasSpeedsToCheck()) {
      int samples = !diskSpeed.isKnown() ? Speed.KEPT : isDiskSampleDue() ? 1 : 0;
      for (int count = 0; count < samples; count++) {
        sampledNanos = System.nanoTime();
        disks.sample(diskSpeed);
      }
      borrower.checkSpeeds(diskSpeed);
      tier.setSpeeds(borrower.bytesPerSecond(), diskSpeed.uncached());
    }
  }

  private boolean isDiskSampleDue() {
    return System.nanoTime() - sampledNanos > DISK_SAMPLE_NANOS;
  }

  private void onLost(Room room, ReplicaVersion replica, Reason reason) {
    Pool pool = pools.named(replica.pool());
    // In this order: a fill that is being published is looked at again once its copy is in place.
    FillJob fill = pool.fills().get(replica.blockId());
    if (fill != null && fill.tier.equals(tier)) {
      fill.cancel(reason);
    }
    Copy copy = pool.copies().get(replica.blockId());
    if (copy != null && copy.room().equals(room)) {
      pool.retire(copy, reason);
    }
  }
}
