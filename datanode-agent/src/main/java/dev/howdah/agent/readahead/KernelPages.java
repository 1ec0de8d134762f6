package dev.howdah.agent.readahead;

import com.google.common.io.ByteStreams;
import dev.howdah.agent.format.ReplicaVersion;
import dev.howdah.agent.hadoop.PageCache;
import dev.howdah.agent.replica.LocalReplicas;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;

/** A replica's pages in the real kernel. */
public final class KernelPages implements ReplicaPages {

  private final LocalReplicas replicas;
  private final ReplicaVersion replica;
  private final FileInputStream data;

  public KernelPages(LocalReplicas replicas, ReplicaVersion replica) throws IOException {
    this.replicas = replicas;
    this.replica = replica;
    InputStream opened = replicas.openData(replica, 0);
    if (!(opened instanceof FileInputStream file)) {
      opened.close();
      throw new IOException(replica + " is not in a local file");
    }
    data = file;
  }

  static Residency residency(FileChannel file, long offset, long bytes) {
    try {
      return PageCache.holds(file, offset, offset + Math.min(bytes, Integer.MAX_VALUE))
          ? Residency.WHOLE
          : Residency.NOT_WHOLE;
    } catch (IOException | UnsupportedOperationException e) {
      return Residency.UNKNOWN;
    }
  }

  @Override
  public Residency residency(long offset, long bytes) {
    return residency(data.getChannel(), offset, bytes);
  }

  @Override
  public void loadChecksums() throws IOException {
    try (InputStream meta = replicas.openMeta(replica)) {
      ByteStreams.exhaust(meta);
    }
  }

  @Override
  public void load(long offset, long bytes) throws IOException {
    PageCache.load(data.getChannel(), offset, offset + bytes);
  }

  @Override
  public void close() throws IOException {
    data.close();
  }
}
