package dev.howdah.agent.hadoop;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A stream that keeps the DataNode's {@code BlockSender} on its fast path, which it takes only for
 * a {@link FileInputStream}, through {@code getChannel().transferTo}.
 *
 * <p>The descriptor must be a real one: the sender gives it to {@code posix_fadvise} for readahead
 * and drop-behind, and an error there would fail the read.
 *
 * <p>One thread reads. If it reads through the descriptor, an interrupt closes the stream from the
 * interrupting thread.
 */
public abstract class SenderStream extends FileInputStream {
  private final AtomicBoolean closed = new AtomicBoolean();
  private final FileChannel view = new SenderChannel(this);

  protected SenderStream(File file) throws FileNotFoundException {
    super(file);
  }

  protected SenderStream(FileDescriptor descriptor) {
    super(descriptor);
  }

  protected abstract long offset() throws IOException;

  protected abstract long size() throws IOException;

  /** As {@link FileChannel#transferTo}. */
  protected abstract long send(long from, long count, WritableByteChannel target)
      throws IOException;

  /** Called once. A stream that has only borrowed its descriptor gives it back here instead. */
  protected void releaseDescriptor() throws IOException {
    super.close();
  }

  /** Called once, after the descriptor is released. */
  protected abstract void onClosed() throws IOException;

  @Override
  public abstract int read(byte[] into, int start, int count) throws IOException;

  @Override
  public abstract long skip(long count) throws IOException;

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public final int read(byte[] into) throws IOException {
    return read(into, 0, into.length);
  }

  @Override
  public final int available() throws IOException {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(0, size() - offset()));
  }

  @Override
  public final FileChannel getChannel() {
    return view;
  }

  @Override
  public final void close() throws IOException {
    if (closed.compareAndSet(false, true)) {
      try {
        releaseDescriptor();
      } finally {
        onClosed();
      }
    }
  }

  /** The descriptor's own channel. */
  protected final FileChannel rawChannel() {
    return super.getChannel();
  }
}
