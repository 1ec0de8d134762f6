package dev.howdah.agent.read;

import dev.howdah.agent.cache.BlockPoolCache;
import dev.howdah.agent.cache.BlockPoolCaches;
import dev.howdah.agent.cache.CachedReplica;
import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.hadoop.ClientThread;
import dev.howdah.agent.readahead.PacedRead;
import dev.howdah.agent.readahead.ReadAhead;
import dev.howdah.agent.replica.LocalReplicas;
import dev.howdah.agent.replica.VolumeLoad;
import dev.howdah.agent.scan.ReplicaVerifier;
import dev.howdah.base.runtime.Clock;
import dev.howdah.base.runtime.Faults;
import dev.howdah.proto.Mode;
import dev.howdah.proto.Tier;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a read comes from. It runs on the DataNode's own threads, takes no lock of Howdah's
 * and never throws: a fault is a miss.
 *
 * <p>A sender opens the checksums and then, on the same thread, the data. The first open decides
 * for both.
 */
public final class ReadPath {
  /** A meta file that a thread has opened: in a copy if there is a read, and otherwise on disk. */
  private record OpenedMeta(ExtendedBlock block, long lengthBytes, @Nullable CopyRead read) {}

  private static final ThreadLocal<OpenedMeta> OPENED_META = new ThreadLocal<>();

  private final BlockPoolCaches pools;
  private final CopyStreams copies;
  private final ReadWatchdog watchdog;
  private final ReplicaVerifier verifier;
  private final VolumeLoad volumeLoad;
  private final ReadAhead readAhead;
  private final BooleanSupplier servesShortCircuitReaders;
  private final LocalReplicas replicas;
  private final Clock clock;
  private final Faults faults;

  /** The supplier says whether a new copy in DRAM would be read by short-circuit clients. */
  public ReadPath(
      BlockPoolCaches pools,
      CopyStreams copies,
      ReadWatchdog watchdog,
      ReplicaVerifier verifier,
      VolumeLoad volumeLoad,
      ReadAhead readAhead,
      BooleanSupplier servesShortCircuitReaders) {
    this.pools = pools;
    this.copies = copies;
    this.watchdog = watchdog;
    this.verifier = verifier;
    this.volumeLoad = volumeLoad;
    this.readAhead = readAhead;
    this.servesShortCircuitReaders = servesShortCircuitReaders;
    replicas = copies.replicas;
    clock = copies.clock;
    faults = copies.faults;
  }

  /** The block's meta file from a copy's file, or null if it must come from the replica. */
  public @Nullable LengthInputStream metaFromCopy(ExtendedBlock block) {
    try {
      BlockPoolCache pool = pools.find(block.getBlockPoolId());
      CopyRead read = pool == null ? null : openCopy(pool, block);
      if (read == null) {
        return null;
      }
      LengthInputStream meta = read.meta();
      OPENED_META.set(new OpenedMeta(block, meta.getLength(), read));
      return meta;
    } catch (Throwable e) {
      faults.report("read-path", block, e);
      return null;
    }
  }

  /** Notes that this thread has opened the block's meta file on disk. */
  public void metaFromDisk(ExtendedBlock block, long lengthBytes) {
    OPENED_META.set(new OpenedMeta(block, lengthBytes, null));
  }

  /** The block's data from a copy's file, or null if it must come from the replica. */
  public @Nullable InputStream dataFromCopy(ExtendedBlock block, long offset) {
    try {
      BlockPoolCache pool = pools.find(block.getBlockPoolId());
      String client = ClientThread.clientName();
      if (pool == null || client == null) {
        return null;
      }
      OpenedMeta meta = metaOf(block);
      CopyRead read = meta == null ? openCopy(pool, block) : meta.read();
      return read == null || read.hasLeft() ? null : hit(pool, read, offset, client);
    } catch (Throwable e) {
      faults.report("read-path", block, e);
      return null;
    }
  }

  /**
   * The stream to use for one that the stock dataset opened: counted, if a client reads it. What it
   * reads of a resident or locked copy's pages is a hit.
   */
  public InputStream dataFromDisk(ExtendedBlock block, long offset, InputStream disk) {
    try {
      BlockPoolCache pool = pools.find(block.getBlockPoolId());
      if (pool == null || !(disk instanceof FileInputStream file)) {
        return disk;
      }
      String client = ClientThread.clientName();
      if (client == null) {
        if (ClientThread.passesDescriptors()) {
          noteShortCircuit(pool, block);
        }
        return disk;
      }
      ClientRead read = begin(pool, block, offset, client);
      return read == null ? disk : counted(pool, block, read, offset, file);
    } catch (Throwable e) {
      faults.report("read-path", block, e);
      return disk;
    }
  }

  /** Null unless a client reads, and a file copy of the unchanged replica can be opened. */
  private @Nullable CopyRead openCopy(BlockPoolCache pool, ExtendedBlock block) throws IOException {
    CachedReplica copy = pool.servable(block.getBlockId());
    if (copy == null
        || copy.isReadFromReplica()
        || ClientThread.clientName() == null
        || !isOf(block, pool, copy)) {
      return null;
    }
    CopyRead read = copies.begin(pool, copy);
    boolean opened = false;
    if (read != null) {
      try {
        watchdog.watch(read);
        opened = read.watched(() -> verifier.mayServe(pool, copy)) && read.open();
      } finally {
        if (!opened) {
          read.leave();
        }
      }
    }
    return opened ? read : null;
  }

  private InputStream hit(BlockPoolCache pool, CopyRead from, long offset, String client)
      throws IOException {
    CopyHeader header = from.header;
    ClientRead read =
        new ClientRead(header.replica(), header.layout().checksumBytes(), offset, client, clock);
    CopyStream data = from.data(offset);
    try {
      return new HitStream(
          NullDescriptor.borrow(),
          data,
          () -> end(read, pool, from.copy, data.bytesFromCopy(), data.bytesFromDisk()));
    } catch (Throwable e) {
      data.close();
      throw e;
    }
  }

  private InputStream counted(
      BlockPoolCache pool, ExtendedBlock block, ClientRead read, long offset, FileInputStream file)
      throws IOException {
    CachedReplica copy = pool.servable(block.getBlockId());
    CachedReplica locked =
        copy != null && copy.isReadFromReplica() && isOf(block, pool, copy) ? copy : null;
    boolean inMemory = locked != null && locked.header().chunks().isWhole();
    PacedRead pace =
        inMemory ? null : readAhead.of(pool.id()).open(read.replica(), offset, file.getChannel());
    return new ReplicaStream(
        file,
        // One reader who drops the pages behind it must not take a copy from all the others.
        inMemory ? NullDescriptor.borrow() : null,
        offset,
        inMemory
            ? new VolumeLoad.Volume() // It keeps no disk busy.
            : volumeLoad.of(replicas.volumeOf(pool.id(), block.getBlockId())),
        pace,
        clock,
        bytes -> {
          if (pace != null) {
            read.notePace(pace);
          }
          long held =
              locked == null ? 0 : locked.header().chunks().bytesWithin(offset, offset + bytes);
          end(read, pool, locked, held, bytes - held);
        });
  }

  /**
   * A local client has been given the replica's descriptors. It never gets a copy's, since nobody
   * would check those bytes. So only a resident or locked copy serves it, and its read must earn or
   * keep no other.
   */
  private void noteShortCircuit(BlockPoolCache pool, ExtendedBlock block) {
    List<String> clients = replicas.localReadersOf(pool.id(), block.getBlockId());
    String client = clients.size() == 1 ? ClientThread.shortened(clients.get(0)) : "";
    ClientRead read = begin(pool, block, 0, client);
    if (read == null) {
      return;
    }
    readAhead.of(pool.id()).onHandedOver(read.replica());
    CachedReplica copy = pool.live(block.getBlockId());
    if (copy == null ? !servesShortCircuitReaders.getAsBoolean() : !copy.isReadFromReplica()) {
      pool.accesses().countShortCircuit(/* hit= */ false);
    } else if (copy != null
        && pool.servable(block.getBlockId()) != null
        && copy.header().chunks().isWhole()
        && isOf(block, pool, copy)) {
      copy.noteRead(copy.replica().lengthBytes());
      read.endAsShortCircuit(pool.accesses(), copy.allocation().tier().kind());
    } else {
      read.endAsShortCircuit(pool.accesses(), Tier.TIER_NONE);
    }
  }

  /** Null for a read that is not reported. */
  private @Nullable ClientRead begin(
      BlockPoolCache pool, ExtendedBlock block, long offset, String client) {
    ReplicaVersion replica =
        pool.mode() == Mode.MODE_DISABLED
            ? null
            : replicas.cacheable(pool.id(), block.getBlockId());
    if (replica == null) {
      return null;
    }
    OpenedMeta meta = metaOf(block);
    long metaBytes = meta == null ? replicas.metaBytes(replica) : meta.lengthBytes();
    return metaBytes < CopyHeader.META_HEADER_BYTES
        ? null
        : new ClientRead(replica, metaBytes - CopyHeader.META_HEADER_BYTES, offset, client, clock);
  }

  private void end(
      ClientRead read,
      BlockPoolCache pool,
      @Nullable CachedReplica copy,
      long bytesFromCopy,
      long bytesFromDisk) {
    faults.contain(
        "access",
        pool.id(),
        () ->
            read.endWithClient(pool.accesses(), copy, bytesFromCopy, bytesFromDisk, clock, faults));
  }

  /** Each request has a block object of its own, so an earlier request's is never taken. */
  @SuppressWarnings("ReferenceEquality")
  private @Nullable OpenedMeta metaOf(ExtendedBlock block) {
    OpenedMeta meta = OPENED_META.get();
    return meta != null && meta.block() == block ? meta : null;
  }

  private boolean isOf(ExtendedBlock block, BlockPoolCache pool, CachedReplica copy) {
    return pool.validate(copy, replicas)
        && copy.replica().generationStamp() == block.getGenerationStamp();
  }
}
