package dev.howdah.agent;

import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.agent.tier.Speed;
import dev.howdah.agent.tier.SpeedCheck;
import dev.howdah.proto.Mode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Times short reads at random places of random replicas, through the stock dataset. On a DataNode
 * that holds far more than its memory, few of those are in the page cache. For one thread.
 */
final class DiskSampler implements SpeedCheck.Disks {
  /** Listing a pool's replicas is costly, so one listing serves many samples. */
  private static final int DRAWN_AT_ONCE = 64;

  private final Pools pools;
  private final Replicas replicas;
  private final Queue<ReplicaVersion> drawn = new ArrayDeque<>();

  DiskSampler(Pools pools, Replicas replicas) {
    this.pools = pools;
    this.replicas = replicas;
  }

  @Override
  public void sample(Speed speed) throws IOException {
    if (drawn.isEmpty()) {
      pools.all().stream()
          .filter(pool -> pool.isReady() && pool.mode() != Mode.MODE_DISABLED)
          .forEach(pool -> drawn.addAll(replicas.draw(pool.id(), DRAWN_AT_ONCE)));
    }
    ReplicaVersion replica = drawn.poll();
    while (replica != null && !replicas.isCurrent(replica)) {
      replica = drawn.poll();
    }
    if (replica == null) {
      return;
    }
    long places = Math.max(1, replica.lengthBytes() / Speed.SAMPLE_BYTES);
    long offset = ThreadLocalRandom.current().nextLong(places) * Speed.SAMPLE_BYTES;
    byte[] buffer = new byte[Speed.SAMPLE_BYTES];
    try (InputStream in = replicas.openData(replica, offset)) {
      PageCache.release(in, offset, buffer.length);
      long startNanos = System.nanoTime();
      int count = in.readNBytes(buffer, 0, (int) Math.min(buffer.length, replica.lengthBytes()));
      speed.note(count, System.nanoTime() - startNanos);
    }
  }
}
