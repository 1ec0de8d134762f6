package org.apache.hadoop.hdfs.server.datanode.fsdataset.impl;

import dev.howdah.agent.Agent;
import dev.howdah.agent.Replicas;
import dev.howdah.agent.format.ReplicaVersion;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.ReplicaState;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.DataStorage;
import org.apache.hadoop.hdfs.server.datanode.Replica;
import org.apache.hadoop.hdfs.server.datanode.ReplicaHandler;
import org.apache.hadoop.hdfs.server.datanode.ReplicaInfo;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.LengthInputStream;
import org.apache.hadoop.hdfs.server.protocol.BlockRecoveryCommand.RecoveringBlock;
import org.apache.hadoop.hdfs.server.protocol.ReplicaRecoveryInfo;
import org.apache.hadoop.io.IOUtils;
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
 */
final class HowdahDataset extends FsDatasetImpl {
  private static final Logger AGENT_LOG = LoggerFactory.getLogger(Agent.class);

  /** Null while the stock constructor runs, and for good if the agent did not start. */
  private volatile @Nullable Agent agent;

  HowdahDataset(DataNode dataNode, DataStorage storage, Configuration site) throws IOException {
    super(dataNode, storage, site);
  }

  void startAgent(DataNode dataNode, DataStorage storage) {
    try {
      agent =
          Agent.start(
              dataNode::getConf,
              storage.getDatanodeUuid(),
              dataNode.getDatanodeHostname(),
              new Disks());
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

  private void changed(ExtendedBlock block) {
    tell(running -> running.replicaChanged(block.getBlockPoolId(), block.getBlockId()));
  }

  private void tell(Consumer<Agent> news) {
    Agent running = agent;
    if (running != null) {
      news.accept(running);
    }
  }

  /** The stock methods, past the overrides above. */
  private final class Disks implements Replicas {
    @Override
    public @Nullable ReplicaVersion cacheable(String pool, long blockId) {
      ReplicaInfo replica = volumeMap.get(pool, blockId);
      if (replica == null
          || replica.getState() != ReplicaState.FINALIZED
          || replica.getNumBytes() == 0
          || replica.isOnTransientStorage()
          || replica.getVolume().getStorageType() == StorageType.PROVIDED
          || (getNumBlocksCached() > 0 && isCached(pool, blockId))) {
        return null;
      }
      return new ReplicaVersion(pool, blockId, replica.getGenerationStamp(), replica.getNumBytes());
    }

    @Override
    public InputStream openData(ReplicaVersion replica, long offset) throws IOException {
      return HowdahDataset.super.getBlockInputStream(block(replica), offset);
    }

    @Override
    public LengthInputStream openMeta(ReplicaVersion replica) throws IOException {
      LengthInputStream meta = HowdahDataset.super.getMetaDataInputStream(block(replica));
      // The stock method finds the replica by its id alone.
      ReplicaInfo opened = volumeMap.get(replica.pool(), replica.blockId());
      if (meta == null
          || opened == null
          || opened.getGenerationStamp() != replica.generationStamp()) {
        IOUtils.closeStream(meta);
        throw new IOException("the meta file of " + replica + " is gone");
      }
      return meta;
    }

    @Override
    public long metaBytes(ReplicaVersion replica) {
      ReplicaInfo found = volumeMap.get(replica.pool(), replica.blockId());
      return found == null ? 0 : found.getMetadataLength();
    }

    private static ExtendedBlock block(ReplicaVersion replica) {
      return new ExtendedBlock(
          replica.pool(), replica.blockId(), replica.lengthBytes(), replica.generationStamp());
    }
  }
}
