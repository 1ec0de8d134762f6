package dev.howdah.agent.format;

/** One state of a finalized replica. HDFS never changes a replica's bytes without changing this. */
public record ReplicaVersion(String pool, long blockId, long generationStamp, long lengthBytes) {
  @Override
  public String toString() {
    return pool + ":blk_" + blockId + "_" + generationStamp;
  }
}
