package dev.howdah.namenode;

import dev.howdah.base.install.HadoopDaemon;
import dev.howdah.base.install.Purgeable;
import dev.howdah.namenode.hadoop.StoppedNameNode;
import dev.howdah.namenode.store.zookeeper.ZooKeeperAccess;
import dev.howdah.namenode.store.zookeeper.ZooKeeperStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * The stored state of the NameNodes whose metadata is on this host: their files, and their
 * cluster's znodes. Another cluster's directory in ZooKeeper is never looked at. The name services
 * of a federation share a policy, which goes with the last of them.
 */
public final class StorePurger implements Purgeable {
  private static final String STATE = "state";

  /** The starts of the names that end in a block pool's. */
  private static final List<String> OF_A_POOL = List.of("applications-", "holds-", "sizing-");

  /** Every name that is put in a {@link dev.howdah.namenode.store.Store}. */
  private static final String TEXTS =
      "policy|history-\\d+|switch-offs|(" + String.join("|", OF_A_POOL) + ")BP-.+";

  @Override
  public List<Place> find(Configuration site) throws IOException {
    List<Place> places = new ArrayList<>();
    Set<String> clusterIds = new TreeSet<>();
    Set<String> summaries = new TreeSet<>();
    for (Path directory : HadoopDaemon.NAMENODE.foldersHere(site)) {
      StoppedNameNode.clusterIdIn(directory).ifPresent(clusterIds::add);
      StoppedNameNode.blockPoolIn(directory)
          .ifPresent(pool -> OF_A_POOL.forEach(start -> summaries.add(start + pool)));
      findFiles(directory).ifPresent(places::add);
    }
    Optional<String> quorum = ZooKeeperStore.quorumIn(site);
    if (quorum.isPresent() && !clusterIds.isEmpty()) {
      Configuration own = StoppedNameNode.logIn(site);
      for (String clusterId : clusterIds) {
        findZnodes(quorum.get(), clusterId, summaries, own).ifPresent(places::add);
      }
    }
    return places;
  }

  private static Optional<Place> findFiles(Path directory) throws IOException {
    String ownName = "howdah-(" + TEXTS + ")\\.json(\\.new)?";
    List<Path> files;
    try (Stream<Path> entries = Files.list(directory)) {
      files =
          entries
              .filter(file -> String.valueOf(file.getFileName()).matches(ownName))
              .filter(file -> Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))
              .toList();
    }
    Removal removal =
        () -> {
          for (Path file : files) {
            Files.deleteIfExists(file);
          }
        };
    return files.isEmpty()
        ? Optional.empty()
        : Optional.of(new Place(STATE, directory.toString(), files.size(), removal));
  }

  /** The removal connects anew, since the operator may take long to confirm. */
  private static Optional<Place> findZnodes(
      String quorum, String clusterId, Set<String> ownSummaries, Configuration site)
      throws IOException {
    try (ZooKeeperStore store = new ZooKeeperStore(quorum, clusterId, site)) {
      Optional<List<String>> all = store.names();
      if (all.isEmpty()) {
        return Optional.empty();
      }
      boolean shared =
          all.get().stream()
              .anyMatch(
                  name ->
                      OF_A_POOL.stream().anyMatch(name::startsWith)
                          && !ownSummaries.contains(name));
      List<String> names =
          all.get().stream()
              .filter(
                  name ->
                      shared
                          ? ownSummaries.contains(name)
                          : name.matches(TEXTS) || name.equals(ZooKeeperAccess.ANCHOR))
              .toList();
      Removal removal =
          () -> {
            try (ZooKeeperStore again = new ZooKeeperStore(quorum, clusterId, site)) {
              again.erase(names);
            }
          };
      return Optional.of(new Place(STATE, store.toString(), names.size(), removal));
    }
  }
}
