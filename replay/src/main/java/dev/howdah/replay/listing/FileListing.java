package dev.howdah.replay.listing;

import com.carrotsearch.hppc.LongByteHashMap;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.howdah.policy.Exclusions;
import dev.howdah.replay.input.BadLineException;
import dev.howdah.replay.trace.BlockScan;
import dev.howdah.replay.trace.NameHashes;
import java.util.OptionalLong;

/** The sizes of files, and which blocks are of excluded ones, as far as listings have said. */
public final class FileListing {
  private static final byte ALLOWED = 1;
  private static final byte EXCLUDED = 2;

  /** The blocks of an erasure-coded group have negative ids that differ only in these bits. */
  private static final long INDEX_IN_GROUP = 15;

  private final Exclusions exclusions;
  private final long defaultBlockBytes;
  private final LongLongHashMap bytesByPath = new LongLongHashMap();
  private final LongLongHashMap unusualBlockBytesByPath = new LongLongHashMap();
  private final LongByteHashMap blocks = new LongByteHashMap();

  public FileListing(Exclusions exclusions, long defaultBlockBytes) {
    this.exclusions = exclusions;
    this.defaultBlockBytes = defaultBlockBytes;
  }

  /** The key of a block, which is the same for all of an erasure-coded group. */
  public static long keyOf(String pool, long blockId) {
    return NameHashes.pair(NameHashes.of(pool), blockId < 0 ? blockId & ~INDEX_IN_GROUP : blockId);
  }

  public boolean isEmpty() {
    return bytesByPath.isEmpty();
  }

  public OptionalLong bytesOf(String path) {
    long bytes = bytesByPath.getOrDefault(NameHashes.of(path), -1);
    return bytes < 0 ? OptionalLong.empty() : OptionalLong.of(bytes);
  }

  public long blockBytesOf(String path) {
    return unusualBlockBytesByPath.getOrDefault(NameHashes.of(path), defaultBlockBytes);
  }

  public boolean hasBlock(long key) {
    return blocks.containsKey(key);
  }

  public boolean excludesBlock(long key) {
    return blocks.get(key) == EXCLUDED;
  }

  void addFile(String path, long bytes) throws BadLineException {
    addFile(path, bytes, blockBytesOf(path));
  }

  void addFile(String path, long bytes, long blockBytes) throws BadLineException {
    if (!path.startsWith("/")) {
      throw new BadLineException("the path is relative; list a path that starts with /");
    }
    if (bytes / blockBytes > BlockScan.MAX_BLOCKS) {
      throw new BadLineException("the file has more than " + BlockScan.MAX_BLOCKS + " blocks");
    }
    long key = NameHashes.of(path);
    bytesByPath.put(key, bytes);
    if (blockBytes == defaultBlockBytes) {
      unusualBlockBytesByPath.remove(key);
    } else {
      unusualBlockBytesByPath.put(key, blockBytes);
    }
  }

  void addBlock(long key, String path) {
    blocks.put(key, exclusions.ruleFor(path).isPresent() ? EXCLUDED : ALLOWED);
  }
}
