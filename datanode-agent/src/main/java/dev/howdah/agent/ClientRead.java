package dev.howdah.agent;

import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.base.Faults;
import dev.howdah.proto.Access;
import dev.howdah.proto.Tier;
import java.util.concurrent.TimeUnit;

/** One client's read of one replica, from its opening until it becomes an access. */
final class ClientRead {
  private final Pool pool;
  private final ReplicaVersion replica;
  private final long chargeBytes;
  private final long offset;
  private final String client;
  private final Faults faults;
  private final long openedNanos = System.nanoTime();

  ClientRead(
      Pool pool,
      ReplicaVersion replica,
      long chargeBytes,
      long offset,
      String client,
      Faults faults) {
    this.pool = pool;
    this.replica = replica;
    this.chargeBytes = chargeBytes;
    this.offset = offset;
    this.client = client;
    this.faults = faults;
  }

  /** Never throws. A read that needed the disk for any byte is reported as a miss. */
  void end(Tier tier, long bytesFromCopy, long bytesFromDisk) {
    if (bytesFromCopy + bytesFromDisk == 0) {
      return;
    }
    try {
      long nowNanos = System.nanoTime();
      Access access =
          Access.newBuilder()
              .setBlockId(replica.blockId())
              .setBlockBytes(replica.lengthBytes())
              .setChargeBytes(chargeBytes)
              .setOffset(offset)
              .setReadBytes(bytesFromCopy + bytesFromDisk)
              .setTier(bytesFromDisk == 0 ? tier : Tier.TIER_NONE)
              .setClient(client)
              .setDurationMicros(TimeUnit.NANOSECONDS.toMicros(nowNanos - openedNanos))
              .build();
      pool.accesses().record(access, bytesFromCopy, nowNanos);
    } catch (Throwable e) {
      faults.report("access", replica, e);
    }
  }
}
