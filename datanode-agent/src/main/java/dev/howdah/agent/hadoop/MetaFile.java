package dev.howdah.agent.hadoop;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.DamagedException;
import dev.howdah.agent.format.RegionWriter;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.hadoop.hdfs.server.datanode.BlockMetadataHeader;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.util.DataChecksum;

/** A replica's meta file, read once from start to end to verify the replica's data. */
public final class MetaFile {
  private final InputStream in;
  private final byte[] header;
  private final DataChecksum checksum;
  private final long checksumBytes;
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

  /** Verifies the replica's next bytes, and passes on each checksum that has held. */
  public void verify(byte[] data, int count, RegionWriter verified) throws IOException {
    for (int at = 0; at < count && expected.length > 0; ) {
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
        verified.write(expected, expected.length);
        checksum.reset();
        seenOfChunk = 0;
      }
    }
  }
}
