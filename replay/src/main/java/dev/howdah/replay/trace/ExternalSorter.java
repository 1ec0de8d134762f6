package dev.howdah.replay.trace;

import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Puts any number of entries in order of time, in bounded memory, by merging sorted runs on disk.
 *
 * <p>Entries of the same millisecond keep their order within an input, and across inputs the one
 * that begins earlier goes first. So a log gives the same result however it was cut into files and
 * however those are named or listed.
 */
public final class ExternalSorter<T extends ExternalSorter.Item> implements Closeable {
  private static final int RUN_HEAP_BYTES = 32 << 20;

  /** What can be sorted. */
  public interface Item {
    long millis();

    /** Whether it goes before the items of other inputs that have the same time. */
    default boolean goesFirst() {
      return false;
    }

    /** Settles the order of two inputs that begin and end together. */
    long checksum();

    int heapBytes();

    void write(DataOutput out) throws IOException;
  }

  /** The inverse of {@link Item#write}. */
  public interface Decoder<T> {
    T read(DataInput in) throws IOException;
  }

  private static final class Input {
    long firstMillis = Long.MAX_VALUE;
    long lastMillis = Long.MIN_VALUE;
    long checksum;
  }

  private record Run(Input input, long start, int entries) {}

  private final class Cursor {
    final int rank;
    final DataInputStream in;
    int left;
    T head;

    Cursor(int rank, DataInputStream in, int entries) throws IOException {
      this.rank = rank;
      this.in = in;
      left = entries - 1;
      head = decoder.read(in);
    }
  }

  private final Decoder<T> decoder;
  private final ScratchFile scratch = new ScratchFile();
  private final List<Run> runs = new ArrayList<>();
  private final List<T> gathered = new ArrayList<>();
  private long gatheredBytes;
  private long size;
  private Input input = new Input();

  public ExternalSorter(Decoder<T> decoder) throws IOException {
    this.decoder = decoder;
  }

  public void add(T entry) throws IOException {
    input.firstMillis = Math.min(input.firstMillis, entry.millis());
    input.lastMillis = Math.max(input.lastMillis, entry.millis());
    input.checksum += entry.checksum();
    gathered.add(entry);
    size++;
    gatheredBytes += entry.heapBytes();
    if (gatheredBytes >= RUN_HEAP_BYTES) {
      writeRun();
    }
  }

  public long size() {
    return size;
  }

  public void endInput() throws IOException {
    writeRun();
    input = new Input();
  }

  /** Gives the entries of the inputs that have ended. The sink may add others meanwhile. */
  public void forEachInOrder(Sink<T> sink) throws IOException {
    runs.sort(
        Comparator.comparingLong((Run run) -> run.input.firstMillis)
            .thenComparingLong(run -> run.input.lastMillis)
            .thenComparingLong(run -> run.input.checksum));
    PriorityQueue<Cursor> cursors =
        new PriorityQueue<>(
            Comparator.comparingLong((Cursor cursor) -> cursor.head.millis())
                .thenComparing(cursor -> !cursor.head.goesFirst())
                .thenComparingInt(cursor -> cursor.rank));
    for (Run run : runs) {
      cursors.add(new Cursor(cursors.size(), scratch.from(run.start), run.entries));
    }
    for (Cursor cursor = cursors.poll(); cursor != null; cursor = cursors.poll()) {
      sink.accept(cursor.head);
      if (cursor.left-- > 0) {
        cursor.head = decoder.read(cursor.in);
        cursors.add(cursor);
      }
    }
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }

  private void writeRun() throws IOException {
    if (gathered.isEmpty()) {
      return;
    }
    gathered.sort(Comparator.comparingLong(Item::millis));
    runs.add(new Run(input, scratch.end(), gathered.size()));
    for (T entry : gathered) {
      entry.write(scratch.out());
    }
    gathered.clear();
    gatheredBytes = 0;
  }
}
