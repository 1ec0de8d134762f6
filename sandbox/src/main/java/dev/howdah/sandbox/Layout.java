package dev.howdah.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The ports and folders of one cluster. They are chosen at its first start and stored in its
 * folder, so that it keeps its addresses and its tiers when it starts again.
 */
final class Layout {
  /** The ports that others must know in advance. A worker takes any free ones. */
  enum Port {
    ZOOKEEPER,
    NAMENODE,
    NAMENODE_HTTP,
    COORDINATOR,
    RESOURCEMANAGER,
    RESOURCEMANAGER_ADMIN,
    RESOURCEMANAGER_HTTP,
    RESOURCEMANAGER_SCHEDULER,
    RESOURCEMANAGER_TRACKER,
    HISTORY,
    HISTORY_ADMIN,
    HISTORY_HTTP
  }

  /** Paths are derived from the id, so that no stored text can point a deletion elsewhere. */
  record Stored(int version, UUID id, boolean tiersInMemory, Map<Port, Integer> ports) {}

  private static final int VERSION = 1;
  private static final String FILE = "layout.json";
  private static final Path SHARED_MEMORY = Path.of("/dev/shm");
  // YARN puts paths into shell commands unquoted, and HDFS parses them as lists of URIs.
  private static final Pattern PLAIN_PATH = Pattern.compile("[A-Za-z0-9_./+-]+");

  private final Path folder;
  private final Stored stored;

  private Layout(Path folder, Stored stored) {
    this.folder = folder.toAbsolutePath().normalize();
    this.stored = stored;
  }

  /** Reads the folder's layout or chooses one, and makes what it needs outside the folder. */
  static Layout claim(Path folder, long tierBytes) throws IOException {
    Path file = folder.resolve(FILE);
    if (!Files.exists(file)) {
      boolean inMemory =
          Files.isWritable(SHARED_MEMORY) && SHARED_MEMORY.toFile().getUsableSpace() >= tierBytes;
      Folders.replace(
          file, Json.write(new Stored(VERSION, UUID.randomUUID(), inMemory, freePorts())));
    }
    Layout layout = read(folder);
    if (!layout.home().equals(layout.folder)) {
      Files.deleteIfExists(layout.alias());
      Files.createSymbolicLink(layout.alias(), layout.folder);
    }
    if (!Files.exists(layout.tiers(), LinkOption.NOFOLLOW_LINKS)) {
      Files.createDirectory(
          layout.tiers(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    return layout;
  }

  /**
   * Removes leftover containers, the tiers, and whatever else {@link #claim} made outside the
   * folder.
   */
  static void release(Path folder) throws IOException {
    if (Files.exists(folder.resolve(FILE))) {
      Layout layout = read(folder);
      Containers.killAllOf(layout.home());
      Folders.delete(layout.tiers());
      Files.deleteIfExists(layout.alias());
    }
  }

  private static Layout read(Path folder) throws IOException {
    Stored stored = Json.read(Files.readString(folder.resolve(FILE)), Stored.class);
    if (stored.version() != VERSION) {
      throw new IOException(folder.resolve(FILE) + " was written by another version of Howdah");
    }
    return new Layout(folder, stored);
  }

  /** The cluster's folder, by a name that Hadoop can use: a link, if its own has a space, say. */
  Path home() {
    return PLAIN_PATH.matcher(folder.toString()).matches() ? folder : alias();
  }

  Path tiers() {
    return stored.tiersInMemory()
        ? SHARED_MEMORY.resolve("howdah-" + stored.id())
        : home().resolve("tiers");
  }

  int port(Port port) {
    return stored.ports().getOrDefault(port, 0);
  }

  String address(Port port) {
    return "localhost:" + port(port);
  }

  private Path alias() {
    return Path.of("/tmp", "howdah-" + stored.id());
  }

  private static Map<Port, Integer> freePorts() throws IOException {
    Map<Port, Integer> ports = new EnumMap<>(Port.class);
    for (Port port : Port.values()) {
      ports.put(port, Ports.unused());
    }
    return ports;
  }
}
