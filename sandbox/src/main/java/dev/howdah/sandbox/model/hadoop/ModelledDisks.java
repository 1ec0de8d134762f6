package dev.howdah.sandbox.model.hadoop;

import dev.howdah.sandbox.Waiting;
import dev.howdah.sandbox.model.Hardware;
import dev.howdah.sandbox.model.Storage;
import java.io.IOException;
import java.lang.reflect.Field;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsDatasetSpi.FsVolumeReferences;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.util.ServicePlugin;

/** The DataNode plugin that puts all its volumes on one modelled disk. It is never shipped. */
public final class ModelledDisks implements ServicePlugin {
  /** The model under a DataNode whose options came from {@link Hardware#applyTo}. */
  public static Storage of(DataNode dataNode) throws IOException {
    try (FsVolumeReferences volumes = dataNode.getFSDataset().getFsVolumeReferences()) {
      if (volumes.get(0).getFileIoProvider() instanceof ModelledFiles files) {
        return files.storage;
      }
    }
    throw new IOException(dataNode.getDisplayName() + " has no modelled disk: see the log");
  }

  @Override
  public void start(Object service) {
    ModelledKernel.install();
    DataNode dataNode = (DataNode) service;
    Storage storage = new Storage(Hardware.forJobs(0).overriddenBy(dataNode.getConf()));
    try {
      // Another thread makes the dataset, once the NameNode has answered.
      Waiting.until(
          "the DataNode has its volumes",
          () -> dataNode.getFSDataset() != null || !dataNode.isDatanodeUp());
      ModelledFiles files = new ModelledFiles(dataNode, storage);
      try (FsVolumeReferences volumes = dataNode.getFSDataset().getFsVolumeReferences()) {
        for (FsVolumeSpi volume : volumes) {
          Field provider = volume.getClass().getDeclaredField("fileIoProvider");
          provider.setAccessible(true);
          provider.set(volume, files);
        }
      }
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("cannot model the disks of " + dataNode.getDisplayName(), e);
    }
  }

  @Override
  public void stop() {}

  @Override
  public void close() {}
}
