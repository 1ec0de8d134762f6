package dev.howdah.namenode.usage;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.howdah.policy.Application;
import dev.howdah.proto.Access;
import java.util.IdentityHashMap;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The reads since {@link UsageAccounts} last took them, by block and by reader. */
public final class PendingUsage {
  /** Each costs a lookup of its path. */
  static final int MAX_BLOCKS = 50_000;

  private static final int MAX_READERS = 50_000;

  final LongObjectHashMap<Usage> byBlock = new LongObjectHashMap<>();

  /** By identity, since each run has one object. */
  final IdentityHashMap<Application, Usage> byReader = new IdentityHashMap<>();

  final Usage ofOtherBlocks = new Usage();
  final Usage ofOtherReaders = new Usage();
  OptionalLong epoch = OptionalLong.empty();

  /** That of the NameNode when the sums were taken; empty if it stood by. */
  public void setEpoch(OptionalLong epoch) {
    this.epoch = epoch;
  }

  /**
   * Returns false if it cannot be told by its table, since there are too many blocks.
   *
   * @param reader null if nobody is known
   */
  public boolean add(Access access, @Nullable Application reader, double savedSeconds) {
    Usage ofReader = reader == null ? ofOtherReaders : byReader.get(reader);
    if (ofReader == null) {
      ofReader = byReader.size() < MAX_READERS ? new Usage() : ofOtherReaders;
      if (reader != null && byReader.size() < MAX_READERS) {
        byReader.put(reader, ofReader);
      }
    }
    ofReader.add(access, savedSeconds);

    Usage ofBlock = byBlock.get(access.getBlockId());
    if (ofBlock == null && byBlock.size() < MAX_BLOCKS) {
      ofBlock = new Usage();
      byBlock.put(access.getBlockId(), ofBlock);
    }
    (ofBlock == null ? ofOtherBlocks : ofBlock).add(access, savedSeconds);
    return ofBlock != null;
  }
}
