package dev.howdah.replay.trace;

import com.carrotsearch.hppc.BitMixer;

/**
 * Stands a 64-bit hash in for each name, so that no table of names grows with the trace. Among a
 * billion blocks, the chance that any two are confused is 3%, and that would change one hit.
 */
public final class NameHashes {
  /** The key of the empty name. */
  public static final long EMPTY = 0xcbf29ce484222325L;

  private NameHashes() {}

  public static long of(String name) {
    long key = EMPTY;
    for (int at = 0; at < name.length(); at++) {
      key = extended(key, name.charAt(at));
    }
    return key;
  }

  /** The key of a name with one more character: a step of FNV-1a. */
  public static long extended(long key, char next) {
    return (key ^ next) * 0x100000001b3L;
  }

  public static long pair(long first, long second) {
    return BitMixer.mix64(BitMixer.mix64(first) + second);
  }
}
