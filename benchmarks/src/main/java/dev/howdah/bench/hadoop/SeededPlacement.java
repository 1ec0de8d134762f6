package dev.howdah.bench.hadoop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hdfs.AddBlockFlag;
import org.apache.hadoop.hdfs.protocol.BlockStoragePolicy;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockPlacementPolicyDefault;
import org.apache.hadoop.hdfs.server.blockmanagement.DatanodeStorageInfo;
import org.apache.hadoop.net.NetworkTopology;
import org.apache.hadoop.net.Node;
import org.jspecify.annotations.Nullable;

/**
 * Places a new file's blocks at random, but by its path alone. So every contender's cluster has the
 * same replicas on the same workers, and none has the luckier layout. Blocks of one replica go to
 * the workers in turn, so that even a few lie evenly.
 */
public final class SeededPlacement extends BlockPlacementPolicyDefault {
  public static final String KEY = "dfs.block.replicator.classname";

  private final Map<String, Random> byPath = new ConcurrentHashMap<>();
  private final Map<String, Integer> blocksByPath = new ConcurrentHashMap<>();

  @Override
  public DatanodeStorageInfo[] chooseTarget(
      String path,
      int replicas,
      @Nullable Node writer,
      List<DatanodeStorageInfo> chosen,
      boolean returnChosen,
      @Nullable Set<Node> excluded,
      long blockBytes,
      BlockStoragePolicy storagePolicy,
      EnumSet<AddBlockFlag> flags) {
    Set<Node> others = excluded == null ? new HashSet<>() : new HashSet<>(excluded);
    if (chosen.isEmpty() && others.isEmpty()) {
      List<Node> workers = new ArrayList<>(clusterMap.getLeaves(NetworkTopology.DEFAULT_RACK));
      workers.sort(Comparator.comparing(worker -> ((DatanodeInfo) worker).getHostName()));
      if (replicas == 1) {
        Collections.rotate(workers, -blocksByPath.merge(path, 1, Integer::sum));
      } else {
        Collections.shuffle(
            workers, byPath.computeIfAbsent(path, key -> new Random(key.hashCode())));
      }
      workers.stream().skip(replicas).forEach(others::add);
    }
    return super.chooseTarget(
        path, replicas, writer, chosen, returnChosen, others, blockBytes, storagePolicy, flags);
  }
}
