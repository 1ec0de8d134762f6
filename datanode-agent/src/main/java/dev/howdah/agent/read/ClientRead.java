package dev.howdah.agent.read;

import dev.howdah.agent.cache.AccessLog;
import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.format.Chunks;
import dev.howdah.agent.format.Layout;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.hadoop.ClientConnection;
import dev.howdah.agent.hadoop.ClientThread;
import dev.howdah.agent.readahead.PacedRead;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.proto.Access;
import dev.howdah.proto.Tier;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One client's read of one replica. The reader's thread ends it and logs it; the link thread then
 * makes an access of it.
 */
public final class ClientRead implements AccessLog.Entry {
  private final ReplicaVersion replica;
  private final long checksumBytes;
  private final long offset;
  private final String client;
  private final String threadName = Thread.currentThread().getName();
  private final long threadId = Thread.currentThread().getId();
  private final long openedNanos;
  private long answerNanos;
  private long endedNanos;
  private long bytes;
  private Tier tier = Tier.TIER_NONE;
  private boolean shortCircuit;
  private boolean abandoned;
  private long aheadBytes;
  private long lateBytes;

  public ClientRead(
      ReplicaVersion replica, long checksumBytes, long offset, String client, Clock clock) {
    this.replica = replica;
    this.checksumBytes = checksumBytes;
    this.offset = offset;
    this.client = client;
    openedNanos = clock.nanoTime();
  }

  ReplicaVersion replica() {
    return replica;
  }

  /** Call before it ends. */
  void notePace(PacedRead pace) {
    aheadBytes = pace.aheadBytes();
    lateBytes = pace.lateBytes();
  }

  /**
   * Ends the read once it is known whether the client took all that was sent. For the sender, when
   * it closes its stream.
   *
   * @param copy the one that it read, if any
   */
  void endWithClient(
      AccessLog log,
      @Nullable CachedReplica copy,
      long bytesFromCopy,
      long bytesFromDisk,
      Clock clock,
      Faults faults)
      throws IllegalAccessException {
    long sentBytes = bytesFromCopy + bytesFromDisk;
    long closedNanos = clock.nanoTime();
    Chunks held = copy == null ? Chunks.none(replica.lengthBytes()) : copy.header().chunks();
    LongConsumer count =
        takenBytes -> {
          long hitBytes =
              takenBytes == sentBytes
                  ? bytesFromCopy
                  : Math.min(bytesFromCopy, held.bytesWithin(offset, offset + takenBytes));
          if (copy != null && takenBytes > 0) {
            copy.noteRead(takenBytes);
          }
          answerNanos = clock.nanoTime() - closedNanos;
          Tier source = copy == null ? Tier.TIER_NONE : copy.tier().kind();
          end(log, source, hitBytes, takenBytes - hitBytes, closedNanos);
        };
    ClientConnection connection =
        sentBytes > Chunks.CHUNK_BYTES && Thread.currentThread().getId() == threadId
            ? ClientConnection.ofThisThread()
            : null;
    if (connection == null) {
      count.accept(sentBytes);
      return;
    }
    long bufferBytes = connection.sendBufferBytes();
    connection.onEnd(
        answered ->
            faults.contain(
                "access",
                replica,
                () -> {
                  abandoned = !answered;
                  count.accept(
                      answered
                          ? sentBytes
                          : AbandonedRead.takenBytes(
                              replica.lengthBytes(), offset, sentBytes, bufferBytes, held));
                }));
  }

  /** A read that needed the disk for any byte is reported as a miss. */
  public void end(
      AccessLog log, Tier source, long bytesFromCopy, long bytesFromDisk, long nowNanos) {
    bytes = bytesFromCopy + bytesFromDisk;
    tier = bytesFromDisk == 0 ? source : Tier.TIER_NONE;
    endedNanos = nowNanos;
    if (bytes > 0) {
      log.record(this, bytesFromCopy, bytesFromDisk);
    }
  }

  /** The client was handed the replica's files, and what it reads of them is unknown. */
  void endAsShortCircuit(AccessLog log, Tier source) {
    bytes = replica.lengthBytes();
    tier = source;
    endedNanos = openedNanos;
    shortCircuit = true;
    log.recordShortCircuit(this, source != Tier.TIER_NONE);
  }

  @Override
  public long endedNanos() {
    return endedNanos + answerNanos;
  }

  @Override
  public Access toAccess(BlockPoolCache pool) {
    long blockBytes = replica.lengthBytes();
    CachedReplica copy = pool.live(replica.blockId());
    Chunks held =
        copy == null || !copy.replica().equals(replica)
            ? Chunks.none(blockBytes)
            : copy.header().chunks();
    if (abandoned && !held.isEmpty()) {
      pool.hotChunks().doubtBeyond(replica.blockId(), offset + bytes);
    }
    Chunks wanted = pool.hotChunks().afterRead(replica.blockId(), blockBytes, offset, bytes, held);
    Chunks planned =
        wanted.isWhole() && held.isEmpty()
            ? pool.hotChunks().visited(replica.blockId(), blockBytes)
            : wanted;
    return Access.newBuilder()
        .setBlockId(replica.blockId())
        .setBlockBytes(blockBytes)
        .setChargeBytes(Layout.of(replica, checksumBytes).chargeBytes(planned))
        .setWantedBytes(wanted.isWhole() ? 0 : wanted.bytes())
        .setOffset(offset)
        .setReadBytes(bytes)
        .setTier(tier)
        .setClient(client)
        .setDurationMicros(TimeUnit.NANOSECONDS.toMicros(endedNanos - openedNanos))
        .setShortCircuit(shortCircuit)
        .setAheadBytes(Math.min(aheadBytes, bytes))
        .setLateBytes(Math.min(lateBytes, Math.max(0, bytes - aheadBytes)))
        .setRemote(ClientThread.servesAnotherHost(threadName))
        .build();
  }
}
