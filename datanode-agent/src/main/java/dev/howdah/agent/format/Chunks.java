package dev.howdah.agent.format;

import java.util.Arrays;
import java.util.BitSet;

/** Some or all of a block's chunks, of which the last may be short. Immutable. */
public final class Chunks {
  public static final int CHUNK_BYTES = 1 << 20;

  private final long blockBytes;
  private final BitSet held;

  private Chunks(long blockBytes, BitSet held) {
    this.blockBytes = blockBytes;
    this.held = held;
  }

  public static Chunks all(long blockBytes) {
    BitSet held = new BitSet();
    held.set(0, countIn(blockBytes));
    return new Chunks(blockBytes, held);
  }

  public static Chunks none(long blockBytes) {
    return new Chunks(blockBytes, new BitSet());
  }

  /** Numbers past the block's end are left out. */
  public static Chunks of(long blockBytes, BitSet numbers) {
    return new Chunks(blockBytes, numbers.get(0, countIn(blockBytes)));
  }

  public static int countIn(long blockBytes) {
    return (int) ((blockBytes + CHUNK_BYTES - 1) / CHUNK_BYTES);
  }

  public BitSet numbers() {
    return (BitSet) held.clone();
  }

  public boolean isWhole() {
    return held.nextClearBit(0) == countIn(blockBytes);
  }

  public boolean isEmpty() {
    return held.isEmpty();
  }

  public boolean has(long offset) {
    return held.get(numberAt(offset));
  }

  /** Where the run of held chunks, or the gap, in which this offset lies comes to an end. */
  public long runEnd(long offset) {
    int at = numberAt(offset);
    int next = held.get(at) ? held.nextClearBit(at) : held.nextSetBit(at);
    return next < 0 ? blockBytes : startOf(next);
  }

  public long bytes() {
    return bytesWithin(0, blockBytes);
  }

  public long bytesWithin(long from, long to) {
    long bytes = 0;
    for (long at = from; at < Math.min(to, blockBytes); at = runEnd(at)) {
      bytes += has(at) ? Math.min(to, runEnd(at)) - at : 0;
    }
    return bytes;
  }

  public Chunks plus(Chunks others) {
    BitSet both = numbers();
    both.or(others.held);
    return of(blockBytes, both);
  }

  public Chunks minus(Chunks others) {
    BitSet rest = numbers();
    rest.andNot(others.held);
    return new Chunks(blockBytes, rest);
  }

  /** These, and as many of the others, from the first on, as keep them all within a limit. */
  public Chunks plusAsManyAsFit(Chunks others, long mostBytes) {
    BitSet both = numbers();
    long bytes = bytes();
    for (int number : others.minus(this).held.stream().toArray()) {
      bytes += startOf(number + 1) - startOf(number);
      both.set(number, bytes <= mostBytes);
    }
    return of(blockBytes, both);
  }

  /** The end of the last chunk that is held. */
  public long endBytes() {
    return startOf(held.length());
  }

  /** One bit for each of the block's chunks, the lowest first. */
  byte[] toMap() {
    return Arrays.copyOf(held.toByteArray(), (countIn(blockBytes) + 7) / 8);
  }

  private long startOf(int number) {
    return Math.min(blockBytes, (long) number * CHUNK_BYTES);
  }

  private static int numberAt(long offset) {
    return (int) (offset / CHUNK_BYTES);
  }
}
