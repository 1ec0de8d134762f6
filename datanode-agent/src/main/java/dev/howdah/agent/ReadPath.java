package dev.howdah.agent;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.Layout;
import dev.howdah.agent.format.Region;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.hadoop.ClientThread;
import dev.howdah.base.Faults;
import dev.howdah.proto.Mode;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a read comes from. It runs on the DataNode's own threads, takes no lock of Howdah's
 * and never throws: a fault is a miss.
 *
 * <p>A sender opens the checksums and then the data, and the two decisions are independent. That is
 * safe because each holds the copy to the generation stamp that the sender is reading.
 */
public final class ReadPath {
  private record OpenedMeta(long blockId, long generationStamp, long lengthBytes) {}

  /** Passes a meta file's length from one open to the next, to save a miss a system call. */
  private static final ThreadLocal<OpenedMeta> OPENED_META = new ThreadLocal<>();

  private final Pools pools;
  private final Replicas replicas;
  private final Faults faults;
  private final Buffers buffers = new Buffers();

  ReadPath(Pools pools, Replicas replicas, Faults faults) {
    this.pools = pools;
    this.replicas = replicas;
    this.faults = faults;
  }

  /** The block's data from a copy, or null if it must come from disk. */
  public @Nullable InputStream dataFromCopy(ExtendedBlock block, long offset) {
    try {
      Hit hit = hit(block);
      return hit == null ? null : hit.openData(offset);
    } catch (Throwable e) {
      faults.report("read-path", block, e);
      return null;
    }
  }

  /** The block's meta file from a copy, or null if it must come from disk. */
  public @Nullable LengthInputStream metaFromCopy(ExtendedBlock block) {
    try {
      Hit hit = hit(block);
      return hit == null ? null : hit.openMeta();
    } catch (Throwable e) {
      faults.report("read-path", block, e);
      return null;
    }
  }

  /** Notes that this thread has opened the block's meta file on disk. */
  public void metaFromDisk(ExtendedBlock block, long lengthBytes) {
    OPENED_META.set(new OpenedMeta(block.getBlockId(), block.getGenerationStamp(), lengthBytes));
  }

  /** The stream to use for one that the stock dataset opened: counted, if a client reads it. */
  public InputStream dataFromDisk(ExtendedBlock block, long offset, InputStream disk) {
    try {
      String client = ClientThread.clientName();
      Pool pool = pools.find(block.getBlockPoolId());
      if (client == null
          || pool == null
          || pool.mode() == Mode.MODE_DISABLED
          || !(disk instanceof FileInputStream file)) {
        return disk;
      }
      ReplicaVersion replica = replicas.cacheable(pool.id(), block.getBlockId());
      long checksumBytes = replica == null ? -1 : metaBytes(replica) - CopyHeader.META_HEADER_BYTES;
      if (replica == null || checksumBytes < 0) {
        return disk;
      }
      long chargeBytes = Layout.of(replica, checksumBytes).chargeBytes();
      return new MissStream(
          file, new ClientRead(pool, replica, chargeBytes, offset, client, faults));
    } catch (Throwable e) {
      faults.report("read-path", block, e);
      return disk;
    }
  }

  private long metaBytes(ReplicaVersion replica) {
    OpenedMeta opened = OPENED_META.get();
    OPENED_META.remove();
    return opened != null
            && opened.blockId() == replica.blockId()
            && opened.generationStamp() == replica.generationStamp()
        ? opened.lengthBytes()
        : replicas.metaBytes(replica);
  }

  private @Nullable Hit hit(ExtendedBlock block) {
    Pool pool = pools.find(block.getBlockPoolId());
    Copy copy = pool == null ? null : pool.servable(block.getBlockId());
    if (pool == null || copy == null) {
      return null;
    }
    String client = ClientThread.clientName();
    return client != null
            && pool.validate(copy, replicas)
            && copy.replica().generationStamp() == block.getGenerationStamp()
        ? new Hit(pool, copy, client)
        : null;
  }

  /** One opening of a copy, for its data or for its checksums. */
  private final class Hit implements HitStream.Owner {
    private final Pool pool;
    private final Copy copy;
    private final String client;

    /** Null for the checksums, whose bytes are not counted. */
    private @Nullable ClientRead read;

    Hit(Pool pool, Copy copy, String client) {
      this.pool = pool;
      this.copy = copy;
      this.client = client;
    }

    @Nullable InputStream openData(long offset) {
      read = new ClientRead(pool, copy.replica(), copy.room().bytes(), offset, client, faults);
      return open(copy.header().data(), offset);
    }

    @Nullable LengthInputStream openMeta() {
      byte[] header = copy.header().metaHeader();
      Region region = copy.header().checksums();
      InputStream checksums = open(region, 0);
      return checksums == null
          ? null
          : new LengthInputStream(
              new MetaStream(header, checksums), header.length + region.lengthBytes());
    }

    private @Nullable InputStream open(Region region, long offset) {
      if (!copy.room().hold()) {
        return null;
      }
      try {
        return new HitStream(copy.room(), region, offset, buffers, this);
      } catch (Throwable e) {
        copy.room().release();
        onDoubt(e);
        return null;
      }
    }

    @Override
    public InputStream openDisk(long offset) throws IOException {
      if (read != null) {
        return replicas.openData(copy.replica(), offset);
      }
      InputStream meta = replicas.openMeta(copy.replica());
      try {
        meta.skipNBytes(CopyHeader.META_HEADER_BYTES + offset);
        return meta;
      } catch (IOException e) {
        IOUtils.closeStream(meta);
        throw e;
      }
    }

    @Override
    public void onDoubt(Throwable cause) {
      // A copy that was evicted just before it was opened is no fault.
      if (pool.retire(copy, Pool.reasonFor(cause))) {
        faults.report("copy-read", copy, cause);
      }
    }

    @Override
    public void onEnd(long bytesFromCopy, long bytesFromDisk) {
      if (read != null && bytesFromCopy + bytesFromDisk > 0) {
        copy.noteRead(bytesFromCopy + bytesFromDisk);
        read.end(copy.room().tier().kind(), bytesFromCopy, bytesFromDisk);
      }
    }
  }
}
