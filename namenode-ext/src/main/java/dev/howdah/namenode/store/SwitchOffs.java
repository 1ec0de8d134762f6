package dev.howdah.namenode.store;

import com.google.gson.Gson;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The switch-offs that the shared store has not taken yet. They are kept on this NameNode's disk,
 * so that its restart does not switch the cache back on. Any thread may call.
 */
final class SwitchOffs {
  private static final Logger LOG = LoggerFactory.getLogger(SwitchOffs.class);
  private static final String NAME = "switch-offs";
  private static final int FORMAT = 1;
  private static final Gson GSON = new Gson();

  private record Document(int format, List<SwitchOff> switchOffs) {}

  private final Store disk;
  private volatile List<SwitchOff> pending = List.of();

  SwitchOffs(Store disk) {
    this.disk = disk;
    try {
      Optional<Store.Revision> kept = disk.read(NAME);
      if (kept.isPresent()) {
        List<SwitchOff> orders = GSON.fromJson(kept.get().text(), Document.class).switchOffs();
        pending =
            orders.stream()
                .map(
                    each ->
                        new SwitchOff(
                            each.node(),
                            Objects.requireNonNull(each.by()),
                            Instant.parse(each.at()).toString(),
                            each.knownVersion()))
                .toList();
      }
    } catch (IOException | RuntimeException e) {
      LOG.warn("Howdah cannot read its switch-offs in {}, and goes by the stored policy", disk, e);
    }
  }

  /** The oldest first. */
  List<SwitchOff> pending() {
    return pending;
  }

  /** It replaces an earlier order for the same node. */
  synchronized void add(SwitchOff order) {
    keep(
        Stream.concat(
                pending.stream().filter(each -> !Objects.equals(each.node(), order.node())),
                Stream.of(order))
            .toList());
  }

  synchronized void remove(SwitchOff order) {
    keep(pending.stream().filter(each -> !each.equals(order)).toList());
  }

  private void keep(List<SwitchOff> orders) {
    pending = orders;
    try {
      disk.replace(NAME, disk.read(NAME), GSON.toJson(new Document(FORMAT, orders)));
    } catch (IOException e) {
      LOG.warn("Howdah cannot write its switch-offs to {}, so a restart would lose them", disk, e);
    }
  }
}
