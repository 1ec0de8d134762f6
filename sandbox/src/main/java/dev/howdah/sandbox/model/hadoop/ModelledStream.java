package dev.howdah.sandbox.model.hadoop;

import dev.howdah.agent.hadoop.SenderStream;
import dev.howdah.sandbox.model.Clock;
import dev.howdah.sandbox.model.Storage;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/** A replica's real file, whose reader waits as long as the model says. One thread reads. */
final class ModelledStream extends SenderStream {
  private final Storage storage;
  private final Clock clock;
  private final long blockId;
  private final long blockBytes;
  private long lastExtent = -1;

  /** How far the last wait overslept. The next is shorter by that, so that it does not add up. */
  private long lateNanos;

  ModelledStream(Storage storage, File file, long blockId, long offset) throws IOException {
    super(file);
    this.storage = storage;
    clock = storage.clock();
    this.blockId = blockId;
    blockBytes = file.length();
    rawChannel().position(offset);
    ModelledKernel.OPEN.put(getFD(), this);
  }

  void drop(long fromBytes, long toBytes) {
    storage.drop(blockId, blockBytes, fromBytes, toBytes);
  }

  @Override
  protected long offset() throws IOException {
    return rawChannel().position();
  }

  @Override
  protected long size() throws IOException {
    return rawChannel().size();
  }

  @Override
  public int read(byte[] into, int start, int count) throws IOException {
    await(offset(), count);
    return rawChannel().read(ByteBuffer.wrap(into, start, count));
  }

  @Override
  public long skip(long count) throws IOException {
    rawChannel().position(offset() + count);
    return count;
  }

  @Override
  protected long send(long from, long count, WritableByteChannel target) throws IOException {
    await(from, count);
    return rawChannel().transferTo(from, count, target);
  }

  @Override
  protected void onClosed() throws IOException {
    ModelledKernel.OPEN.remove(getFD());
  }

  private void await(long from, long count) throws InterruptedIOException {
    long endBytes = Math.min(blockBytes, from + count);
    if (from >= endBytes) {
      return;
    }
    // A send that the socket cut short comes back to extents that it has waited for.
    long first = Math.max(lastExtent + 1, from / storage.extentBytes());
    for (long index = first; index * storage.extentBytes() < endBytes; index++) {
      long nowNanos = clock.nowNanos() - lateNanos;
      long waitNanos = storage.read(blockId, blockBytes, index, nowNanos);
      lateNanos = waitNanos == 0 ? 0 : sleepUntil(nowNanos + waitNanos);
      lastExtent = index;
    }
  }

  private long sleepUntil(long deadlineNanos) throws InterruptedIOException {
    clock.sleepUntil(deadlineNanos);
    return Math.max(0, clock.nowNanos() - deadlineNanos);
  }
}
