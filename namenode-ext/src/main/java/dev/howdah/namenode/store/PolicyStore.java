package dev.howdah.namenode.store;

import java.io.IOException;
import java.util.Optional;

/** Keeps one text, and changes it only from a known revision. */
public interface PolicyStore extends AutoCloseable {
  /** The text as it was read. */
  record Revision(String text, int number) {}

  /** Empty if nothing has been stored. */
  Optional<Revision> read() throws IOException;

  /** Returns false, and changes nothing, if another writer came first. */
  boolean replace(Optional<Revision> expected, String text) throws IOException;

  @Override
  void close();
}
