package dev.howdah.agent.memory;

import static java.util.stream.Collectors.groupingBy;

import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.cache.BlockPoolCaches;
import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.hadoop.Pages;
import dev.howdah.agent.replica.VolumeExecutor;
import dev.howdah.agent.tier.CacheTier;
import dev.howdah.agent.tier.CopyData;
import dev.howdah.agent.tier.device.ResourceExhaustion;
import dev.howdah.base.host.KernelCounters;
import dev.howdah.base.host.LinuxHost;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.proto.Loss.Reason;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/**
 * Touches the resident copies in rounds, and reports those that the kernel has taken. A large
 * tier's rounds are far apart, so between them it takes quick looks. A lost copy is not read again,
 * since only the coordinator knows whether it is still worth that.
 *
 * <p>One thread looks. Each volume's copies are visited on a thread of its own, so a hung disk
 * costs only those.
 */
public final class ResidentKeeper {
  public static final Duration PERIOD = Duration.ofMillis(250);

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final BlockPoolCaches pools;
  private final CacheTier tier;
  private final LinuxHost linux;
  private final Clock clock;
  private final TouchPace pace;
  private final VolumeExecutor visitors;
  private final AtomicBoolean lostACopy = new AtomicBoolean();
  private final LongAdder touchingNanos = new LongAdder();
  private final LongAdder lookingNanos = new LongAdder();
  private final LongAdder pacingNanos = new LongAdder();

  public ResidentKeeper(
      BlockPoolCaches pools,
      CacheTier tier,
      LinuxHost linux,
      MeterRegistry meters,
      Clock clock,
      Faults faults) {
    this.pools = pools;
    this.tier = tier;
    this.linux = linux;
    this.clock = clock;
    pace = new TouchPace(clock.nanoTime());
    visitors = new VolumeExecutor("resident", faults);
    FunctionCounter.builder("howdah.agent.resident.cpu.millis", this, ResidentKeeper::spentMillis)
        .register(meters);
  }

  public void look() throws IOException {
    if (tier.usedBytes() == 0) {
      return;
    }
    long beforeNanos = threads.getCurrentThreadCpuTime();
    if (lostACopy.getAndSet(false)) {
      pace.onLoss(clock.nanoTime());
    }
    if (pace.canAffordRound(touchingNanos.sum(), clock.nanoTime()) && takesRound()) {
      pools.all().forEach(pool -> beginRound(pool, /* touches= */ true));
    } else if (pace.beginLook(lookingNanos.sum(), clock.nanoTime())) {
      pools.all().forEach(pool -> beginRound(pool, /* touches= */ false));
    }
    pacingNanos.add(threads.getCurrentThreadCpuTime() - beforeNanos);
  }

  public void close() {
    visitors.stop();
  }

  private double spentMillis() {
    return (double) (touchingNanos.sum() + lookingNanos.sum() + pacingNanos.sum()) / 1e6;
  }

  /** Whether a round is due, which then counts as begun. */
  private boolean takesRound() throws IOException {
    long reclaimedBytes = 0;
    long inactiveBytes = 0;
    if (Files.exists(linux.proc("vmstat"))) {
      KernelCounters pages = KernelCounters.in(linux.proc("vmstat"));
      // Since Linux 5.8 the first counts what cgroups reclaim too. The others then repeat it.
      long ofFiles = pages.sum("pgsteal_file");
      reclaimedBytes = Pages.pageBytes() * (ofFiles > 0 ? ofFiles : pages.sumOfAll("pgsteal_"));
      // A cgroup with a limit has a list of its own, which is shorter.
      inactiveBytes =
          Math.min(Pages.pageBytes() * pages.sum("nr_inactive_file"), linux.availableBytes() / 4);
    }
    return pace.beginRound(reclaimedBytes, inactiveBytes, touchingNanos.sum(), clock.nanoTime());
  }

  private void beginRound(BlockPoolCache pool, boolean touches) {
    pool.liveCopies().stream()
        .filter(CachedReplica::isReadFromReplica)
        .collect(groupingBy(CachedReplica::volume))
        .forEach(
            (volume, copies) ->
                visitors.submit(
                    volume,
                    List.of(pool.id(), volume, touches),
                    () -> copies.forEach(copy -> visit(pool, copy, touches))));
  }

  private void visit(BlockPoolCache pool, CachedReplica copy, boolean touches) {
    if (copy.isRetired() || !pool.isReady()) {
      return;
    }
    long beforeNanos = threads.getCurrentThreadCpuTime();
    try {
      CopyData pages = copy.allocation().data();
      if ((touches || pages.seemsLost(copy.header())) && !pages.refresh(copy.header())) {
        pool.retire(copy, Reason.REASON_RECLAIMED);
        lostACopy.set(true);
      }
    } catch (IOException e) {
      // The replicas of a block pool that is stopping only seem to be gone.
      if (pool.isReady() && !ResourceExhaustion.explains(e)) {
        pool.retire(copy, Reason.REASON_STALE);
      }
    }
    (touches ? touchingNanos : lookingNanos).add(threads.getCurrentThreadCpuTime() - beforeNanos);
  }
}
