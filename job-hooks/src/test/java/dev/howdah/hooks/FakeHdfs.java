package dev.howdah.hooks;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.fs.BlockLocation;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Stands in for HDFS's answer about cached hosts. Every file is one block. */
public final class FakeHdfs extends RawLocalFileSystem {
  final Map<String, String[]> cachedHosts = new ConcurrentHashMap<>();
  final List<String> callingThreads = new CopyOnWriteArrayList<>();
  volatile CountDownLatch answering = new CountDownLatch(0);
  volatile Error fault;

  @Override
  public URI getUri() {
    return URI.create("hdfs:///");
  }

  @Override
  public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length)
      throws IOException {
    callingThreads.add(Thread.currentThread().getName());
    try {
      answering.await();
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
    if (fault != null) {
      throw fault;
    }
    BlockLocation block = new BlockLocation(null, null, 0, start + length);
    block.setCachedHosts(cachedHosts.get(file.getPath().getName()));
    return new BlockLocation[] {block};
  }
}
