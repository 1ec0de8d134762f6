package dev.howdah.namenode.coordinator;

import dev.howdah.base.Faults;
import dev.howdah.link.Dialer;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;

/** One spell of a NameNode as an observer. Make and close it on the coordinator's thread. */
final class Observation implements AutoCloseable {
  /** Less than an agent takes to report a read. */
  private static final long FORWARD_MILLIS = 10;

  private final Follower follower;
  private final ScheduledExecutorService thread;
  private final ScheduledFuture<?> forwarding;
  private final List<Dialer<?, ?>> dialers = new CopyOnWriteArrayList<>();

  Observation(
      Coordinator.Surroundings surroundings, ScheduledExecutorService thread, Faults faults) {
    this.thread = thread;
    follower = new Follower(surroundings.view(), surroundings.sightings());
    forwarding =
        thread.scheduleWithFixedDelay(
            () -> faults.contain("coordinator", "an observer's sightings", follower::forward),
            0,
            FORWARD_MILLIS,
            TimeUnit.MILLISECONDS);
  }

  void dial(InetSocketAddress coordinator, Configuration site) {
    dialers.add(Dialer.forObserver(coordinator, site, thread, follower::begin));
  }

  /** Any thread may call, once the coordinator's has been stopped. */
  void hangUp() {
    dialers.forEach(Dialer::close);
  }

  @Override
  public void close() {
    forwarding.cancel(false);
    hangUp();
    follower.stop();
  }
}
