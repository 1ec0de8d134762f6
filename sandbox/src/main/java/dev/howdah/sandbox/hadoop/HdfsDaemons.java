package dev.howdah.sandbox.hadoop;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.blockmanagement.DatanodeDescriptor;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.util.ExitUtil;
import org.jspecify.annotations.Nullable;

/** A NameNode and DataNodes, started as their main methods start them, but in one JVM. */
public final class HdfsDaemons implements Closeable {
  static {
    // Daemons that share a JVM must share the names of their metrics, and must not end it.
    DefaultMetricsSystem.setMiniClusterMode(true);
    ExitUtil.disableSystemExit();
  }

  private final Map<Integer, DataNode> dataNodes = new TreeMap<>();
  private @Nullable NameNode nameNode;

  public static void format(Configuration site) throws IOException {
    // Never over a file system that is already there, wherever the site files point.
    site.setBoolean("dfs.reformat.disabled", true);
    NameNode.format(site);
  }

  public void startNameNode(Configuration site) throws IOException {
    nameNode = NameNode.createNameNode(new String[0], site);
  }

  public void stopNameNode() {
    if (nameNode != null) {
      nameNode.stop();
      nameNode.join();
      nameNode = null;
    }
  }

  public void startDataNode(int worker, Configuration site) throws IOException {
    dataNodes.put(worker, DataNode.createDataNode(new String[0], site));
  }

  public void stopDataNode(int worker) {
    DataNode dataNode = dataNodes.remove(worker);
    if (dataNode != null) {
      dataNode.shutdown();
    }
  }

  public NameNode nameNode() {
    return Objects.requireNonNull(nameNode, "the NameNode is stopped");
  }

  public DataNode dataNode(int worker) {
    return Objects.requireNonNull(dataNodes.get(worker), "that DataNode is stopped");
  }

  public int runningDataNodes() {
    return dataNodes.size();
  }

  /** Whether files can be read and written on every DataNode that was started. */
  public boolean isReady() throws IOException {
    for (DataNode dataNode : dataNodes.values()) {
      if (!dataNode.isDatanodeUp()) {
        throw new IOException(dataNode.getDisplayName() + " failed to start: see the log");
      }
      if (!dataNode.isDatanodeFullyStarted() || !hasReported(dataNode)) {
        return false;
      }
    }
    return !nameNode().isInSafeMode();
  }

  private boolean hasReported(DataNode dataNode) {
    DatanodeDescriptor known =
        nameNode()
            .getNamesystem()
            .getBlockManager()
            .getDatanodeManager()
            .getDatanode(dataNode.getDatanodeUuid());
    return known != null
        && known.getXferPort() == dataNode.getXferPort()
        && known.getCapacity() > 0
        && known.checkBlockReportReceived();
  }

  @Override
  public void close() {
    List.copyOf(dataNodes.keySet()).forEach(this::stopDataNode);
    stopNameNode();
  }
}
