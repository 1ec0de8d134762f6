package dev.howdah.replay.trace;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * Neighbouring blocks of one file, which are read one after another, or named all at once.
 *
 * @param bytes those of all the blocks; only the last may be short
 * @param job a key that the scans of one job share
 */
public record BlockScan(
    long millis,
    long file,
    long firstBlock,
    long bytes,
    long blockBytes,
    ReadExtent extent,
    Requester requester,
    long job)
    implements ExternalSorter.Item {

  public static final int STEP_MILLIS = 50;
  public static final long MAX_BLOCKS = 1 << 22;

  public long blocks() {
    return (bytes + blockBytes - 1) / blockBytes;
  }

  public long blockId(long index) {
    return NameHashes.pair(file, firstBlock + index);
  }

  public long bytesOf(long index) {
    return Math.min(blockBytes, bytes - index * blockBytes);
  }

  /** The same blocks, as some job lists them at some time. */
  public BlockScan listedAt(long listedMillis, long byJob) {
    return new BlockScan(
        listedMillis, file, firstBlock, bytes, blockBytes, extent, requester, byJob);
  }

  @Override
  public long checksum() {
    return file + firstBlock;
  }

  @Override
  public int heapBytes() {
    return 160;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    out.writeLong(millis);
    out.writeLong(file);
    out.writeLong(firstBlock);
    out.writeLong(bytes);
    out.writeLong(blockBytes);
    extent.write(out);
    requester.write(out);
    out.writeLong(job);
  }

  static BlockScan read(DataInput in) throws IOException {
    return new BlockScan(
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        in.readLong(),
        ReadExtent.from(in),
        Requester.read(in),
        in.readLong());
  }
}
