package dev.howdah.namenode.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;

/** Keeps the policy in one file, for a lone NameNode with no ZooKeeper. */
public final class FilePolicyStore implements PolicyStore {
  private final Path file;

  public FilePolicyStore(Path folder) {
    file = folder.resolve("howdah-policy.json");
  }

  @Override
  public Optional<Revision> read() throws IOException {
    try {
      return Optional.of(new Revision(new String(Files.readAllBytes(file), UTF_8), 0));
    } catch (NoSuchFileException absent) {
      return Optional.empty();
    }
  }

  @Override
  public synchronized boolean replace(Optional<Revision> expected, String text) throws IOException {
    if (!read().equals(expected)) {
      return false;
    }
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.writeString(
        draft,
        text,
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    return true;
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return file.toString();
  }
}
