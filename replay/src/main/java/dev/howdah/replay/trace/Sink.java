package dev.howdah.replay.trace;

import java.io.IOException;

/** A consumer that may write to disk. */
interface Sink<T> {
  void accept(T value) throws IOException;
}
