package dev.howdah.agent.tier;

import dev.howdah.agent.format.CopyHeader;
import dev.howdah.agent.format.ReplicaVersion;
import org.jspecify.annotations.Nullable;

/**
 * A kind of storage: how a tier keeps the bytes of its copies. The tier does the accounts, and
 * gives each copy a file with its header; whatever differs between kinds is here and in {@link
 * CopyData}. To add a kind, implement both in one class and name it in {@link TierFactory}.
 *
 * <p>Any thread may call, and no call does I/O or waits.
 */
public interface Medium {
  /** A place for a new copy that is charged so many bytes, or null if there is none now. */
  @Nullable CopyData allocate(ReplicaVersion replica, long bytes);

  /** The data of a copy from before this start, or null if the copy is to be discarded. */
  @Nullable CopyData recover(CopyHeader header);

  /** Whether new copies take up the tier's file systems, which then limit its capacity. */
  boolean keepsDataInFiles();

  /** Whether new copies are the replicas' own pages; see {@link CopyData#isReadFromReplica}. */
  default boolean isReadFromReplica() {
    return false;
  }

  /** Whether the kernel may take its copies back; see {@link CopyData#refresh}. */
  default boolean isReclaimable() {
    return false;
  }

  /** Whether a cache directive may rely on it, as it may not if another node can take it back. */
  default boolean isPinnable() {
    return true;
  }

  /** Why it takes no copies, with the remedy; usually empty. */
  default String problem() {
    return "";
  }

  /** What is wrong with it though it takes copies; usually empty. */
  default String warning() {
    return "";
  }
}
