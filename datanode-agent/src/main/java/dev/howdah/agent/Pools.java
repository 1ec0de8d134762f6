package dev.howdah.agent;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Every block pool that the DataNode, a coordinator or a surviving copy has named. */
final class Pools {
  private final Map<String, Pool> byId = new ConcurrentHashMap<>();
  private final Meters meters;

  Pools(Meters meters) {
    this.meters = meters;
  }

  @Nullable Pool find(String id) {
    return byId.get(id);
  }

  Pool named(String id) {
    return byId.computeIfAbsent(id, unused -> new Pool(id, meters));
  }

  Collection<Pool> all() {
    return byId.values();
  }
}
