package dev.howdah.agent;

import dev.howdah.agent.format.Region;
import dev.howdah.agent.format.RegionReader;
import dev.howdah.agent.hadoop.SenderStream;
import dev.howdah.agent.tier.Room;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.WritableByteChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One region of a copy, checked as it is read. At the first doubt it carries on from the same byte
 * of the replica on disk, and the reader notices nothing.
 */
final class HitStream extends SenderStream {
  /** The read that the stream is part of. */
  interface Owner {
    /** Opens the same bytes on disk, from an offset in the region. */
    InputStream openDisk(long offset) throws IOException;

    void onDoubt(Throwable cause);

    void onEnd(long bytesFromCopy, long bytesFromDisk);
  }

  private final Room room;
  private final Region region;
  private final Buffers buffers;
  private final Owner owner;
  private @Nullable ByteBuffer buffer;
  private @Nullable RegionReader reader;
  private @Nullable InputStream disk;
  private boolean doubted;
  private long offset;
  private long bytesFromCopy;
  private long bytesFromDisk;

  /** If this returns, the stream has taken over the caller's hold on the room. */
  HitStream(Room room, Region region, long offset, Buffers buffers, Owner owner)
      throws FileNotFoundException {
    super(room.file().toFile());
    this.room = room;
    this.region = region;
    this.offset = offset;
    this.buffers = buffers;
    this.owner = owner;
  }

  @Override
  protected long offset() {
    return offset;
  }

  @Override
  protected long size() {
    return region.lengthBytes();
  }

  @Override
  public int read(byte[] into, int start, int count) throws IOException {
    Objects.checkFromIndexSize(start, count, into.length);
    if (count == 0 || offset >= region.lengthBytes()) {
      return count == 0 ? 0 : -1;
    }
    // A buffering caller asks for more than it will use, so only its first byte is sure.
    ByteBuffer checked = checked(offset, 1, count);
    int read;
    if (checked != null) {
      read = checked.remaining();
      checked.get(into, start, read);
      bytesFromCopy += read;
    } else {
      read = disk(offset).read(into, start, (int) Math.min(count, region.lengthBytes() - offset));
      bytesFromDisk += Math.max(0, read);
    }
    offset += Math.max(0, read);
    return read;
  }

  @Override
  public long skip(long count) throws IOException {
    long skipped = Math.max(0, Math.min(count, region.lengthBytes() - offset));
    if (disk != null) {
      disk.skipNBytes(skipped);
    }
    offset += skipped;
    return skipped;
  }

  @Override
  protected long send(long from, long count, WritableByteChannel target) throws IOException {
    if (count <= 0 || from >= region.lengthBytes()) {
      return 0;
    }
    ByteBuffer checked = checked(from, count, count);
    if (checked != null) {
      int sent = target.write(checked);
      bytesFromCopy += Math.max(0, sent);
      return sent;
    }
    if (!(disk(from) instanceof FileInputStream replica)) {
      throw new IOException("the replica has moved to the stock cache during the read");
    }
    long sent = replica.getChannel().transferTo(from, count, target);
    if (sent == 0 && from >= replica.getChannel().size()) {
      // The sender would otherwise go by the copy's length, and try for ever.
      throw new EOFException("the replica on disk ends before byte " + from);
    }
    bytesFromDisk += sent;
    return sent;
  }

  /** Returns null once the copy is in doubt. */
  private @Nullable ByteBuffer checked(long from, long neededBytes, long mostBytes)
      throws IOException {
    if (isClosed()) {
      throw new ClosedChannelException();
    }
    if (doubted) {
      return null;
    }
    try {
      if (reader == null) {
        buffer = buffers.borrow();
        reader = new RegionReader(rawChannel(), region, buffer);
      }
      return reader.read(from, neededBytes, mostBytes);
    } catch (ClosedChannelException interrupted) {
      throw interrupted; // The DataNode is ending this read; the copy is not at fault.
    } catch (Throwable e) {
      doubted = true;
      owner.onDoubt(e);
      return null;
    }
  }

  private InputStream disk(long from) throws IOException {
    if (disk == null) {
      disk = owner.openDisk(from);
    }
    return disk;
  }

  @Override
  protected void onClosed() throws IOException {
    room.release();
    if (buffer != null) {
      buffers.giveBack(buffer);
    }
    owner.onEnd(bytesFromCopy, bytesFromDisk);
    if (disk != null) {
      disk.close();
    }
  }
}
