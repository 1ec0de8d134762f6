package dev.howdah.namenode.coordinator;

import dev.howdah.policy.ranking.WindowRanking;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The four replacement steps, as plainly as they can be written: it keeps every access. */
final class NaiveCache {
  private record Access(long block, long slice, double affinity) {}

  private final long sliceMillis;
  private final long[] capacities;
  private final List<Access> accesses = new ArrayList<>();
  private final List<Set<Long>> nodes = new ArrayList<>();
  private final Map<Long, Long> sizes = new HashMap<>();

  NaiveCache(long windowMillis, long[] capacities) {
    this.capacities = capacities;
    sliceMillis = windowMillis / WindowRanking.SLICES;
    for (int i = 0; i < capacities.length; i++) {
      nodes.add(new TreeSet<>());
    }
  }

  Set<Long> blocksOn(int node) {
    return nodes.get(node);
  }

  void read(int node, long block, long bytes, double affinity, long nowMillis) {
    long slice = nowMillis / sliceMillis;
    sizes.put(block, bytes);
    accesses.add(new Access(block, slice, affinity));
    if (nodes.stream().anyMatch(cached -> cached.contains(block))) {
      return;
    }
    List<Long> kept = new ArrayList<>(nodes.get(node));
    kept.sort(
        Comparator.<Long>comparingLong(each -> goodness(each, slice))
            .thenComparing(this::lastRead));
    while (kept.stream().mapToLong(sizes::get).sum() + bytes > capacities[node]) {
      if (kept.isEmpty() || goodness(kept.get(0), slice) >= goodness(block, slice)) {
        return;
      }
      kept.remove(0);
    }
    kept.add(block);
    nodes.set(node, new TreeSet<>(kept));
  }

  /** In thousandths, in which the published affinities are exact. */
  private long goodness(long block, long slice) {
    return accesses.stream()
        .filter(access -> access.block == block && slice - access.slice < WindowRanking.SLICES)
        .mapToLong(access -> Math.round(access.affinity * 1000))
        .sum();
  }

  private int lastRead(long block) {
    return accesses.stream().map(Access::block).toList().lastIndexOf(block);
  }
}
