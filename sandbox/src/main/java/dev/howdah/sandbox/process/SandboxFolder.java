package dev.howdah.sandbox.process;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.howdah.sandbox.ClusterOptions;
import dev.howdah.sandbox.EmbeddedCluster;
import dev.howdah.sandbox.Folders;
import dev.howdah.sandbox.Json;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;

/**
 * The folder of a cluster that runs in a process of its own.
 *
 * <p>The sandbox owns two names in it, {@code cluster.json} and {@code cluster/}, and only if the
 * latter has its mark. Nothing else there is ever changed.
 */
public final class SandboxFolder {
  private record StoredOptions(int version, ClusterOptions options) {}

  private static final int VERSION = 1;

  private final Path path;

  public SandboxFolder(Path path) {
    this.path = path.toAbsolutePath().normalize();
  }

  public Path path() {
    return path;
  }

  /** The folder of the {@link EmbeddedCluster}. */
  public Path cluster() {
    return path.resolve("cluster");
  }

  public Path log() {
    return cluster().resolve("logs/daemons.log");
  }

  Path clusterFile() {
    return path.resolve("cluster.json");
  }

  /** Where the cluster's process says why it could not start. */
  Path failureFile() {
    return cluster().resolve("failure.txt");
  }

  private Path mark() {
    return cluster().resolve(".howdah-sandbox");
  }

  private Path optionsFile() {
    return cluster().resolve("options.json");
  }

  /** Whether a cluster lives here, running or not. */
  public boolean holdsCluster() {
    return Files.isRegularFile(mark());
  }

  /** Makes the folder ready for a cluster, unless that would take someone else's files. */
  public void claim() throws IOException {
    if (holdsCluster()) {
      return;
    }
    if (path.toString().contains(":")) {
      throw new IOException(
          "a class path cannot hold " + path + ": set HOWDAH_SANDBOX to a path without ':'");
    }
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new IOException(path + " is not a folder: set HOWDAH_SANDBOX to one");
    }
    for (Path name : List.of(cluster(), clusterFile())) {
      if (Files.exists(name, NOFOLLOW_LINKS)) {
        throw new IOException(
            name + " is not the sandbox's own: move it, or set HOWDAH_SANDBOX to another folder");
      }
    }
    Files.createDirectories(cluster());
    Files.write(mark(), new byte[0]);
  }

  /** Keeps other commands from starting or stopping this cluster until the result is closed. */
  public Closeable lock() throws IOException {
    FileChannel channel = FileChannel.open(mark(), StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw new IOException("another command is starting or stopping the sandbox in " + path);
    }
    return channel;
  }

  /** The options of the last start, if there was one. */
  public Optional<ClusterOptions> options() throws IOException {
    if (!Files.exists(optionsFile())) {
      return Optional.empty();
    }
    StoredOptions stored = Json.read(Files.readString(optionsFile()), StoredOptions.class);
    if (stored.version() != VERSION) {
      throw new IOException(optionsFile() + " was written by another version of Howdah");
    }
    return Optional.of(stored.options());
  }

  void store(ClusterOptions options) throws IOException {
    Folders.replace(optionsFile(), Json.write(new StoredOptions(VERSION, options)));
  }

  /** Removes a stopped cluster with its tiers, and the folder too if that leaves it empty. */
  void remove() throws IOException {
    if (!holdsCluster()) {
      return;
    }
    EmbeddedCluster.release(cluster());
    Files.deleteIfExists(clusterFile());
    // The mark goes last, so that a removal that was cut short can be finished.
    try (var entries = Files.list(cluster())) {
      for (Path entry : entries.filter(entry -> !entry.equals(mark())).toList()) {
        Folders.delete(entry);
      }
    }
    Folders.delete(cluster());
    if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
      path.toFile().delete(); // Fails, as it should, if the folder holds anything else.
    }
  }
}
