package dev.howdah.replay.trace;

import dev.howdah.replay.input.TraceException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * A temporary file that is written at its end and read from anywhere. Only its owner can read it,
 * and on Unix it has no name once it is open, so nothing is left behind however the process ends.
 */
public final class ScratchFile implements Closeable {
  private static final int BUFFER_BYTES = 1 << 15;

  private final FileChannel file;
  private final DataOutputStream out;

  public ScratchFile() throws IOException {
    try {
      file =
          FileChannel.open(
              Files.createTempFile("howdah-replay", null),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw new TraceException("cannot make a temporary file; set java.io.tmpdir: " + e, e);
    }
    out =
        new DataOutputStream(
            new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
  }

  public DataOutputStream out() {
    return out;
  }

  /** The position at which the next write will be. */
  long end() throws IOException {
    out.flush();
    return file.position();
  }

  /** A stream that holds nothing open, and so need not be closed. */
  public DataInputStream from(long start) throws IOException {
    out.flush();
    InputStream bytes =
        new InputStream() {
          private long position = start;

          @Override
          public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
          }

          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            int count = file.read(ByteBuffer.wrap(into, offset, length), position);
            position += Math.max(0, count);
            return count;
          }
        };
    return new DataInputStream(new BufferedInputStream(bytes, BUFFER_BYTES));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
