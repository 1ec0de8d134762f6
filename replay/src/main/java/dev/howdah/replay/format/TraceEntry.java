package dev.howdah.replay.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.howdah.replay.trace.ExternalSorter;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * What one line says, before the lines are put in order of time.
 *
 * @param position a block's index in its file, or in a client trace an offset in the block
 * @param reader the name of a user or an application
 * @param affinity {@link #NO_AFFINITY} if the line gives none
 * @param job the key of its name, which may be empty
 */
record TraceEntry(
    long millis,
    Kind kind,
    String file,
    long position,
    long bytes,
    String reader,
    double affinity,
    long job)
    implements ExternalSorter.Item {

  static final double NO_AFFINITY = -1;

  enum Kind {
    READ,
    ANNOUNCE,
    /** A folder is listed, or a file's blocks are located. */
    LIST,
    /** From now on the path, and all below it, holds other data. */
    REPLACE
  }

  private static final Kind[] KINDS = Kind.values();

  /** What a NameNode sees, which is no range and no affinity. */
  static TraceEntry ofCall(long millis, Kind kind, String path, String user, long job) {
    return new TraceEntry(millis, kind, path, 0, 0, user, NO_AFFINITY, job);
  }

  TraceEntry announcedAt(long startMillis) {
    return new TraceEntry(startMillis, Kind.ANNOUNCE, file, position, bytes, reader, affinity, job);
  }

  @Override
  public boolean goesFirst() {
    return kind == Kind.ANNOUNCE;
  }

  @Override
  public long checksum() {
    return file.hashCode() + position;
  }

  @Override
  public int heapBytes() {
    return 176 + file.length() + reader.length();
  }

  @Override
  @SuppressWarnings("EnumOrdinal") // The file does not outlive the process.
  public void write(DataOutput out) throws IOException {
    out.writeLong(millis);
    out.writeByte(kind.ordinal());
    writeText(file, out);
    out.writeLong(position);
    out.writeLong(bytes);
    writeText(reader, out);
    out.writeDouble(affinity);
    out.writeLong(job);
  }

  static TraceEntry read(DataInput in) throws IOException {
    return new TraceEntry(
        in.readLong(),
        KINDS[in.readByte()],
        readText(in),
        in.readLong(),
        in.readLong(),
        readText(in),
        in.readDouble(),
        in.readLong());
  }

  private static void writeText(String text, DataOutput out) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static String readText(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }
}
