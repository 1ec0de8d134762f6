package dev.howdah.replay.trace;

import java.io.IOException;

/** A consumer that may write to disk. */
public interface Sink<T> {
  void accept(T value) throws IOException;
}
