package dev.howdah.namenode.hadoop;

import dev.howdah.namenode.coordinator.ClusterLoad;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.DatanodeInfoWithStorage;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;

/**
 * Leaves only its cached hosts to each cached block of a listing, for engines that place tasks by a
 * block's hosts alone. Never use it on an open: a reader needs every replica.
 *
 * <p>A task that cannot run on a named host has lost its other replicas too. So a block keeps them
 * all unless a cached host is likely to take its task soon.
 */
final class Narrowing {
  /** Any host may be given this many blocks of a listing: about what it runs at once. */
  static final int BLOCKS_FOR_ANY_HOST = 4;

  /** Beyond that, it gets no more than this many times its part of an even spread. */
  private static final int MOST_EVEN_SHARES = 2;

  private final LongFunction<List<String>> holdersOf;
  private final ReplicaSteering steering;
  private final Counter narrowed;
  private final Counter busy;
  private final Counter noRoom;
  private final Counter skewed;

  Narrowing(LongFunction<List<String>> holdersOf, ReplicaSteering steering, MeterRegistry meters) {
    this.holdersOf = holdersOf;
    this.steering = steering;
    narrowed = counter(meters, "narrowed");
    busy = counter(meters, "busy");
    noRoom = counter(meters, "no_room");
    skewed = counter(meters, "skewed");
  }

  /** Edits the files of one reply, and says whether any block was narrowed. */
  boolean apply(List<LocatedBlocks> files, ClusterLoad.Reading load) {
    int mostBlocks = mostBlocksForOneHost(files);
    Map<String, Double> blocksByHost = new HashMap<>();
    for (LocatedBlocks file : files) {
      for (ListIterator<LocatedBlock> each = file.getLocatedBlocks().listIterator();
          each.hasNext(); ) {
        LocatedBlock block = each.next();
        List<DatanodeInfoWithStorage> cached = cachedReplicas(block);
        if (cached.isEmpty()) {
          continue;
        }
        List<String> hosts =
            cached.stream().map(DatanodeInfo::getHostName).filter(load::hasRoomOn).toList();
        if (hosts.isEmpty()) {
          (load.busy() ? busy : noRoom).increment();
        } else if (hosts.stream().allMatch(h -> blocksByHost.getOrDefault(h, 0.0) >= mostBlocks)) {
          skewed.increment();
        } else {
          DatanodeInfoWithStorage[] kept = cached.toArray(DatanodeInfoWithStorage[]::new);
          each.set(ReplicaSteering.copy(block, kept, kept));
          hosts.forEach(host -> blocksByHost.merge(host, 1.0 / hosts.size(), Double::sum));
          narrowed.increment();
        }
      }
    }
    return !blocksByHost.isEmpty();
  }

  /** Those that a task may be sent to. */
  private List<DatanodeInfoWithStorage> cachedReplicas(LocatedBlock block) {
    List<String> holders = holdersOf.apply(block.getBlock().getBlockId());
    if (holders.isEmpty() || block.isStriped() || block.isCorrupt()) {
      return List.of();
    }
    List<DatanodeInfo> cached = Arrays.asList(block.getCachedLocations());
    return Arrays.stream(block.getLocations())
        .filter(node -> cached.contains(node) && steering.isFit(node))
        .toList();
  }

  private static int mostBlocksForOneHost(List<LocatedBlocks> files) {
    int blocks = 0;
    Set<String> hosts = new HashSet<>();
    for (LocatedBlocks file : files) {
      for (LocatedBlock block : file.getLocatedBlocks()) {
        blocks++;
        for (DatanodeInfo node : block.getLocations()) {
          hosts.add(node.getHostName());
        }
      }
    }
    return Math.max(BLOCKS_FOR_ANY_HOST, MOST_EVEN_SHARES * blocks / Math.max(1, hosts.size()));
  }

  private static Counter counter(MeterRegistry meters, String outcome) {
    return meters.counter("howdah.lens.listed.blocks", "outcome", outcome);
  }
}
