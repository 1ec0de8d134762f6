package org.apache.hadoop.hdfs.server.datanode.fsdataset.impl;

import dev.howdah.agent.Agent;
import dev.howdah.agent.Directives;
import dev.howdah.agent.hadoop.ClientThread;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.ExtendedBlockId;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.DataStorage;
import org.apache.hadoop.hdfs.server.datanode.Replica;
import org.apache.hadoop.hdfs.server.datanode.ReplicaHandler;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInfo;
import org.apache.hadoop.hdfs.server.datanode.ShortCircuitRegistry;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.hdfs.server.protocol.BlockRecoveryCommand.RecoveringBlock;
import org.apache.hadoop.hdfs.server.protocol.ReplicaRecoveryInfo;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The stock dataset, with the agent on its read path and told of every change to a finalized
 * replica. With no agent it is the stock dataset exactly.
 *
 * <p>It must stay package-private: for a public class, javac adds bridge methods with one Hadoop
 * version's signatures. The hooks only return room promptly; each open checks the live replica
 * anyway. They run after the change, so that no fill can begin unnoticed in between.
 *
 * <p>{@code isCached} stays false for pins, since it lets local clients skip their checksums.
 */
final class HowdahDataset extends FsDatasetImpl {
  private static final Logger AGENT_LOG = LoggerFactory.getLogger(Agent.class);

  /** Null while the stock constructor runs, and for good if the agent did not start. */
  private volatile @Nullable Agent agent;

  /** Null too where stock caching has memory of its own, and so keeps the directives. */
  private volatile @Nullable Directives directives;

  HowdahDataset(DataNode dataNode, DataStorage storage, Configuration site) throws IOException {
    super(dataNode, storage, site);
  }

  void startAgent(DataNode dataNode, DataStorage storage) {
    try {
      Agent started =
          Agent.start(
              dataNode::getConf,
              storage.getDatanodeUuid(),
              dataNode.getDatanodeHostname(),
              new HowdahReplicas(this));
      agent = started;
      directives = super.getCacheCapacity() > 0 ? null : started.directives();
    } catch (Throwable e) {
      AGENT_LOG.warn("Howdah's agent did not start, and this DataNode runs as stock", e);
    }
  }

  @Override
  public InputStream getBlockInputStream(ExtendedBlock block, long offset) throws IOException {
    Agent running = agent;
    if (running == null) {
      return super.getBlockInputStream(block, offset);
    }
    if (ClientThread.passesDescriptors()
        && !running.reads().allowsShortCircuit(block, localClientsOf(block))) {
      // Any other exception turns the client's short-circuit reads off for ten minutes.
      throw new DataNode.ShortCircuitFdsVersionException(
          "Howdah serves this block from a cached copy, over the data socket");
    }
    InputStream hit = running.reads().dataFromCopy(block, offset);
    return hit != null
        ? hit
        : running.reads().dataFromDisk(block, offset, super.getBlockInputStream(block, offset));
  }

  @Override
  public LengthInputStream getMetaDataInputStream(ExtendedBlock block) throws IOException {
    Agent running = agent;
    LengthInputStream hit = running == null ? null : running.reads().metaFromCopy(block);
    if (hit != null) {
      return hit;
    }
    LengthInputStream disk = super.getMetaDataInputStream(block);
    if (running != null && disk != null) {
      running.reads().metaFromDisk(block, disk.getLength());
    }
    return disk;
  }

  @Override
  public void cache(String pool, long[] blockIds) {
    Directives pins = directives;
    if (pins == null) {
      super.cache(pool, blockIds);
    } else {
      pins.pin(pool, blockIds);
    }
  }

  @Override
  public void uncache(String pool, long[] blockIds) {
    Directives pins = directives;
    if (pins == null) {
      super.uncache(pool, blockIds);
    } else {
      pins.unpin(pool, blockIds);
    }
  }

  @Override
  public List<Long> getCacheReport(String pool) {
    Directives pins = directives;
    return pins == null ? super.getCacheReport(pool) : pins.report(pool);
  }

  @Override
  public long getCacheCapacity() {
    Directives pins = directives;
    return pins == null ? super.getCacheCapacity() : pins.capacityBytes();
  }

  @Override
  public long getCacheUsed() {
    Directives pins = directives;
    return pins == null ? super.getCacheUsed() : pins.usedBytes();
  }

  @Override
  public long getNumBlocksCached() {
    Directives pins = directives;
    return pins == null ? super.getNumBlocksCached() : pins.pinnedBlocks();
  }

  @Override
  public long getNumBlocksFailedToCache() {
    Directives pins = directives;
    return pins == null ? super.getNumBlocksFailedToCache() : pins.failures();
  }

  @Override
  public ReplicaHandler append(ExtendedBlock block, long newStamp, long expectedBytes)
      throws IOException {
    try {
      return super.append(block, newStamp, expectedBytes);
    } finally {
      changed(block);
    }
  }

  @Override
  public ReplicaHandler recoverAppend(ExtendedBlock block, long newStamp, long expectedBytes)
      throws IOException {
    try {
      return super.recoverAppend(block, newStamp, expectedBytes);
    } finally {
      changed(block);
    }
  }

  @Override
  public Replica recoverClose(ExtendedBlock block, long newStamp, long expectedBytes)
      throws IOException {
    try {
      return super.recoverClose(block, newStamp, expectedBytes);
    } finally {
      changed(block);
    }
  }

  /** Lease recovery and truncation both begin here. */
  @Override
  public ReplicaRecoveryInfo initReplicaRecovery(RecoveringBlock recovering) throws IOException {
    tell(running -> running.replicaRecovering(recovering.getBlock().getBlockId()));
    try {
      return super.initReplicaRecovery(recovering);
    } finally {
      changed(recovering.getBlock());
    }
  }

  @Override
  public Replica updateReplicaUnderRecovery(
      ExtendedBlock block, long recoveryId, long newBlockId, long newBytes) throws IOException {
    try {
      return super.updateReplicaUnderRecovery(block, recoveryId, newBlockId, newBytes);
    } finally {
      changed(block);
    }
  }

  @Override
  public void invalidate(String pool, Block[] blocks) throws IOException {
    try {
      super.invalidate(pool, blocks);
    } finally {
      for (Block block : blocks) {
        tell(running -> running.replicaChanged(pool, block.getBlockId()));
      }
    }
  }

  @Override
  public void invalidate(String pool, ReplicaInfo replica) {
    super.invalidate(pool, replica);
    tell(running -> running.replicaChanged(pool, replica.getBlockId()));
  }

  /** A failed volume is removed through here too. */
  @Override
  public void removeVolumes(Collection<StorageLocation> locations, boolean clearFailure) {
    try {
      super.removeVolumes(locations, clearFailure);
    } finally {
      tell(Agent::replicasLost);
    }
  }

  @Override
  public void addBlockPool(String pool, Configuration site) throws IOException {
    try {
      super.addBlockPool(pool, site);
    } finally { // If only some volumes failed, the DataNode goes on with the rest.
      tell(running -> running.poolAdded(pool));
    }
  }

  @Override
  public void shutdownBlockPool(String pool) {
    tell(running -> running.poolStopping(pool));
    super.shutdownBlockPool(pool);
  }

  @Override
  public void deleteBlockPool(String pool, boolean force) throws IOException {
    super.deleteBlockPool(pool, force);
    tell(running -> running.poolDeleted(pool));
  }

  @Override
  public void shutdown() {
    tell(Agent::close);
    agent = null;
    super.shutdown();
  }

  InputStream openStockData(ExtendedBlock block, long offset) throws IOException {
    return super.getBlockInputStream(block, offset);
  }

  @Nullable LengthInputStream openStockMeta(ExtendedBlock block) throws IOException {
    return super.getMetaDataInputStream(block);
  }

  boolean isInStockCache(String pool, long blockId) {
    return super.getNumBlocksCached() > 0 && isCached(pool, blockId);
  }

  private List<String> localClientsOf(ExtendedBlock block) {
    ShortCircuitRegistry registry = datanode.getShortCircuitRegistry();
    return List.of(
        registry.getClientNames(ExtendedBlockId.fromExtendedBlock(block)).split(",", -1));
  }

  private void changed(ExtendedBlock block) {
    tell(running -> running.replicaChanged(block.getBlockPoolId(), block.getBlockId()));
  }

  private void tell(Consumer<Agent> news) {
    Agent running = agent;
    if (running != null) {
      news.accept(running);
    }
  }
}
