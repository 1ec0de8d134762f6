package dev.howdah.agent.hadoop;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.DamagedException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.util.DataChecksum;

/** A replica's meta file, read once from start to end to verify the replica's data. */
public final class MetaFile {
  private final InputStream in;
  private final byte[] header;
  private final DataChecksum checksum;
  private final long checksumBytes;
  private final long dataBytes;
  private final byte[] expected;
  private long unseenBytes;
  private int seenOfChunk;

  /** Reads the header, and checks that the file's length suits the data's. */
  public MetaFile(LengthInputStream meta, long dataBytes) throws IOException {
    in = new BufferedInputStream(meta, 32 << 10);
    header = in.readNBytes(CopyHeader.META_HEADER_BYTES);
    checksum = parse(header);
    expected = new byte[checksum.getChecksumSize()];
    long chunks = (dataBytes + checksum.getBytesPerChecksum() - 1) / checksum.getBytesPerChecksum();
    checksumBytes = chunks * expected.length;
    this.dataBytes = dataBytes;
    unseenBytes = dataBytes;
    if (meta.getLength() != header.length + checksumBytes) {
      throw new DamagedException(
          "a meta file of " + meta.getLength() + " bytes does not fit " + dataBytes + " of data");
    }
  }

  private static DataChecksum parse(byte[] header) throws DamagedException {
    BlockMetadataHeader parsed;
    try {
      parsed =
          BlockMetadataHeader.readHeader(new DataInputStream(new ByteArrayInputStream(header)));
    } catch (IOException | IllegalArgumentException e) {
      throw new DamagedException("the meta file's header is corrupt: " + e);
    }
    if (parsed.getVersion() != BlockMetadataHeader.VERSION) {
      throw new DamagedException("the meta file has the unknown version " + parsed.getVersion());
    }
    return parsed.getChecksum();
  }

  public byte[] header() {
    return header.clone();
  }

  public long checksumBytes() {
    return checksumBytes;
  }

  public long startOfChecksumAt(long offset) {
    return offset - offset % checksum.getBytesPerChecksum();
  }

  public long endOfChecksumAt(long offset) {
    return startOfChecksumAt(offset) + checksum.getBytesPerChecksum();
  }

  /**
   * Passes on, unverified, the next few checksums of data that lies wholly before an offset.
   *
   * @return the bytes of data that they cover; 0 if the next checksum has to be verified
   */
  public long passTowards(long offset, OutputStream out) throws IOException {
    long from = dataBytes - unseenBytes;
    long unit = checksum.getBytesPerChecksum();
    long to =
        Math.min(offset == dataBytes ? offset : startOfChecksumAt(offset), from + 8192 * unit);
    if (from % unit != 0 || to <= from) {
      return 0;
    }
    int count = (int) ((to - from + unit - 1) / unit) * expected.length;
    byte[] passed = in.readNBytes(count);
    if (passed.length < count) {
      throw new DamagedException("the meta file ends early");
    }
    out.write(passed);
    unseenBytes -= to - from;
    return to - from;
  }

  /** Verifies the replica's next bytes, and passes on each checksum that has held. */
  public void verify(byte[] data, int count, OutputStream verified) throws IOException {
    if (expected.length == 0) {
      unseenBytes -= count;
      return;
    }
    for (int at = 0; at < count; ) {
      int step = Math.min(count - at, checksum.getBytesPerChecksum() - seenOfChunk);
      checksum.update(data, at, step);
      at += step;
      seenOfChunk += step;
      unseenBytes -= step;
      if (seenOfChunk == checksum.getBytesPerChecksum() || unseenBytes == 0) {
        int read = in.readNBytes(expected, 0, expected.length);
        if (read < expected.length || !checksum.compare(expected, 0)) {
          throw new DamagedException(
              "the replica on disk fails its checksum " + unseenBytes + " bytes before its end");
        }
        verified.write(expected);
        checksum.reset();
        seenOfChunk = 0;
      }
    }
  }
}
