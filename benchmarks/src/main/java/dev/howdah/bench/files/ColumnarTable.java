package dev.howdah.bench.files;

import dev.howdah.api.CacheStatus;
import dev.howdah.bench.tiers.Node;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Waiting;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;

/** Six files of 11.4 MiB, each with six columns and a footer, read as Parquet's reader does. */
public final class ColumnarTable {
  public static final int COLUMNS = 6;

  /** How a reader fetches a column. */
  public enum Reader {
    PREAD,
    /** It seeks, reads and closes at once. */
    STREAM,
    /** It decodes before it closes, so the DataNode has time to fill the socket's buffers. */
    SLOW_STREAM
  }

  /**
   * What repeated scans of some columns came to.
   *
   * @param room that of the copies, over the columns' size
   * @param hitShare of the later half of the scans
   * @param counted the bytes that were counted as read, over those that were read
   */
  public record Outcome(double room, double hitShare, double counted) {}

  private static final int FILES = 6;
  private static final int MAGIC_BYTES = 4;
  private static final int COLUMN_BYTES = 1_975_000;

  /** More than a packet, so that a scan of all columns does not reach the end of its block. */
  private static final int FOOTER_BYTES = 100_000;

  private static final int FILE_BYTES = MAGIC_BYTES + COLUMNS * COLUMN_BYTES + FOOTER_BYTES;
  private static final int DECODING_MILLIS = 20;

  private final EmbeddedCluster cluster;
  private final Path directory;
  private final byte[] content = new byte[FILE_BYTES];
  private final List<Path> files = new ArrayList<>();

  public ColumnarTable(EmbeddedCluster cluster, String name) throws IOException {
    this.cluster = cluster;
    directory = new Path("/warehouse", name);
    new Random(1).nextBytes(content);
    for (int number = 0; number < FILES; number++) {
      Path file = new Path(directory, "part-" + number);
      files.add(file);
      try (OutputStream out = cluster.fileSystem().create(file, true, 4096, (short) 1, 1 << 27)) {
        out.write(content);
      }
    }
  }

  /** Scans some adjacent columns an even number of times. */
  public Outcome scan(Reader reader, int firstColumn, int columns, int scans)
      throws IOException, InterruptedException {
    int bytes = columns * COLUMN_BYTES;
    CacheStatus first = settled();
    CacheStatus middle = first;
    CacheStatus last = first;
    for (int scan = 0; scan < scans; scan++) {
      middle = scan == scans / 2 ? last : middle;
      for (Path file : files) {
        read(file, reader, MAGIC_BYTES + firstColumn * COLUMN_BYTES, bytes);
      }
      last = settled();
    }
    return new Outcome(
        (double) last.usedBytes() / ((double) FILES * bytes),
        Node.hitShare(middle, last),
        (double) (last.readBytes() - first.readBytes())
            / ((double) scans * FILES * (bytes + FOOTER_BYTES)));
  }

  public void delete() throws IOException {
    cluster.fileSystem().delete(directory, true);
    Waiting.until("the tiers empty", () -> cluster.rest().status().usedBytes() == 0);
  }

  private void read(Path file, Reader reader, int offset, int bytes)
      throws IOException, InterruptedException {
    try (FSDataInputStream in = cluster.fileSystem().open(file)) {
      read(in, reader, FILE_BYTES - FOOTER_BYTES, FOOTER_BYTES);
      read(in, reader, offset, bytes);
      if (reader == Reader.SLOW_STREAM) {
        Thread.sleep(DECODING_MILLIS);
      }
    }
  }

  private void read(FSDataInputStream in, Reader reader, int offset, int bytes) throws IOException {
    byte[] read = new byte[bytes];
    if (reader == Reader.PREAD) {
      in.readFully(offset, read);
    } else {
      in.seek(offset);
      in.readFully(read);
    }
    if (!ByteBuffer.wrap(read).equals(ByteBuffer.wrap(content, offset, bytes))) {
      throw new IOException("a file of " + directory + " has a wrong byte after " + offset);
    }
  }

  /** What a read will be counted as is not known here, so it waits for the count to stand still. */
  private CacheStatus settled() throws IOException {
    List<CacheStatus> seen = new ArrayList<>();
    Waiting.until(
        "the reads are reported and their fills end",
        () -> {
          CacheStatus status = cluster.rest().status();
          seen.add(0, status);
          return seen.size() > 2
              && seen.get(2).readBytes() == status.readBytes()
              && status.fillsUnderWay() == 0;
        });
    return seen.get(0);
  }
}
