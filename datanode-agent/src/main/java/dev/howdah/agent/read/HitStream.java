package dev.howdah.agent.read;

import dev.howdah.agent.hadoop.SenderStream;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;

/**
 * A copy's data, as the DataNode's sender wants it.
 *
 * <p>The sender keeps the stream's descriptor to the end, and fails the read if it is closed. The
 * copy's own would keep a dropped copy's memory for as long as a client stalls, so the sender gets
 * one that holds nothing.
 */
final class HitStream extends SenderStream {
  private final NullDescriptor advised;
  private final CopyStream data;
  private final Runnable onEnd;

  /** If this returns, it has taken over the descriptor and the stream. */
  HitStream(NullDescriptor advised, CopyStream data, Runnable onEnd) throws IOException {
    super(advised.descriptor());
    this.advised = advised;
    this.data = data;
    this.onEnd = onEnd;
  }

  @Override
  protected long offset() {
    return data.offset();
  }

  @Override
  protected long size() {
    return data.size();
  }

  @Override
  public int read(byte[] into, int start, int count) throws IOException {
    return data.read(into, start, count);
  }

  @Override
  public long skip(long count) {
    return data.skip(count);
  }

  @Override
  protected long send(long from, long count, WritableByteChannel target) throws IOException {
    return data.send(from, count, target);
  }

  @Override
  protected void releaseDescriptor() {
    advised.giveBack();
  }

  @Override
  protected void onClosed() {
    data.close();
    onEnd.run();
  }
}
