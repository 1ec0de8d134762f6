package dev.howdah.agent.format;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Whole reads and writes at an offset. Never a mapping: a fault in one would kill the JVM. */
final class Positional {
  private Positional() {}

  static void read(FileChannel file, ByteBuffer into, long offset) throws IOException {
    for (long at = offset; into.hasRemaining(); ) {
      int count = file.read(into, at);
      if (count < 0) {
        throw new DamagedException("the copy ends early, before byte " + at);
      }
      at += count;
    }
  }

  static void write(FileChannel file, ByteBuffer from, long offset) throws IOException {
    for (long at = offset; from.hasRemaining(); ) {
      at += file.write(from, at);
    }
  }
}
