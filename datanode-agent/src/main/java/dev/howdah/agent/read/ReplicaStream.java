package dev.howdah.agent.read;

import dev.howdah.agent.hadoop.SenderStream;
import dev.howdah.agent.readahead.PacedRead;
import dev.howdah.agent.replica.VolumeLoad;
import dev.howdah.base.runtime.Clock;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The stock stream of a replica, with its bytes counted. It keeps the kernel's zero-copy send. */
final class ReplicaStream extends SenderStream {
  private final FileInputStream disk;
  private final @Nullable NullDescriptor advised;
  private final VolumeLoad.Volume volume;
  private final Clock clock;
  private final LongConsumer onEnd;
  private final @Nullable PacedRead pace;
  private long position;
  private long bytes;

  /**
   * Makes the stream.
   *
   * @param advised takes the sender's advice to the kernel; null if the replica is to have it
   * @param pace null unless the volume seeks
   */
  ReplicaStream(
      FileInputStream disk,
      @Nullable NullDescriptor advised,
      long offset,
      VolumeLoad.Volume volume,
      @Nullable PacedRead pace,
      Clock clock,
      LongConsumer onEnd)
      throws IOException {
    super(advised == null ? disk.getFD() : advised.descriptor());
    this.advised = advised;
    this.disk = disk;
    this.volume = volume;
    this.clock = clock;
    this.onEnd = onEnd;
    this.pace = pace;
    position = offset;
  }

  @Override
  protected long offset() throws IOException {
    return disk.getChannel().position();
  }

  @Override
  protected long size() throws IOException {
    return disk.getChannel().size();
  }

  @Override
  public int read(byte[] into, int start, int count) throws IOException {
    volume.enter();
    try {
      before(position, count);
      int got = disk.read(into, start, count);
      after(position, Math.max(0, got));
      position += Math.max(0, got);
      return got;
    } finally {
      volume.leave(clock.nanoTime());
    }
  }

  @Override
  public long skip(long count) throws IOException {
    long skipped = disk.skip(count);
    position += skipped;
    return skipped;
  }

  @Override
  protected long send(long from, long count, WritableByteChannel target) throws IOException {
    volume.enter();
    try {
      before(from, count);
      long sent = disk.getChannel().transferTo(from, count, target);
      after(from, sent);
      return sent;
    } finally {
      volume.leave(clock.nanoTime());
    }
  }

  @Override
  protected void releaseDescriptor() throws IOException {
    if (advised == null) {
      super.releaseDescriptor();
    } else {
      advised.giveBack();
    }
  }

  @Override
  protected void onClosed() throws IOException {
    if (pace != null) {
      pace.close();
    }
    onEnd.accept(bytes);
    disk.close();
  }

  private void before(long from, long count) {
    if (pace != null) {
      pace.before(from, count);
    }
  }

  private void after(long from, long count) {
    bytes += count;
    if (pace != null) {
      pace.after(from, count);
    }
  }
}
