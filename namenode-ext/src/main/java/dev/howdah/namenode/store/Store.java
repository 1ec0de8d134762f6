package dev.howdah.namenode.store;

import java.io.IOException;
import java.util.Optional;

/** Keeps named texts, and changes each only from a known revision. */
public interface Store extends AutoCloseable {
  /** The text as it was read. */
  record Revision(String text, int number) {}

  /** Empty if nothing has been stored. */
  Optional<Revision> read(String name) throws IOException;

  /** Returns false, and changes nothing, if another writer came first. */
  boolean replace(String name, Optional<Revision> expected, String text) throws IOException;

  @Override
  void close();
}
