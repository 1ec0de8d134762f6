package dev.howdah.sandbox;

import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.thirdparty.com.google.common.math.LongMath;

/**
 * What an embedded cluster is made of.
 *
 * @param workers each has a DataNode and, with YARN, a NodeManager
 * @param dramBytes the capacity of each worker's DRAM tier
 * @param howdah false for stock Hadoop, whose site files name no Howdah class
 * @param site keys that override the sandbox's own; {@code ${sandbox.worker}} in a value stands for
 *     the host name of the worker that reads it
 */
public record ClusterOptions(
    int workers, long dramBytes, boolean yarn, boolean howdah, Map<String, String> site) {
  public static final int MAX_WORKERS = 16;
  public static final ClusterOptions DEFAULT =
      new ClusterOptions(4, 256L << 20, true, true, Map.of());

  public ClusterOptions {
    if (workers < 1 || workers > MAX_WORKERS) {
      throw new IllegalArgumentException(
          "workers must be from 1 to " + MAX_WORKERS + ", but was " + workers);
    }
    if (dramBytes < 0) {
      throw new IllegalArgumentException("dramBytes must not be negative, but was " + dramBytes);
    }
    site = Map.copyOf(site);
  }

  /** The capacity of all tiers of all workers. */
  long tierBytes() {
    return LongMath.saturatedMultiply(dramBytes, workers);
  }

  public ClusterOptions withWorkers(int count) {
    return new ClusterOptions(count, dramBytes, yarn, howdah, site);
  }

  public ClusterOptions withDramBytes(long bytes) {
    return new ClusterOptions(workers, bytes, yarn, howdah, site);
  }

  public ClusterOptions withYarn(boolean on) {
    return new ClusterOptions(workers, dramBytes, on, howdah, site);
  }

  public ClusterOptions withHowdah(boolean on) {
    return new ClusterOptions(workers, dramBytes, yarn, on, site);
  }

  public ClusterOptions withSiteKey(String key, String value) {
    Map<String, String> more = new HashMap<>(site);
    more.put(key, value);
    return new ClusterOptions(workers, dramBytes, yarn, howdah, more);
  }
}
