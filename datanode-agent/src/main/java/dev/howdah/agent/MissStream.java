package dev.howdah.agent;

import dev.howdah.agent.hadoop.SenderStream;
import dev.howdah.proto.Tier;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;

/** The stock stream of a replica, with its bytes counted. It keeps the kernel's zero-copy send. */
final class MissStream extends SenderStream {
  private final FileInputStream disk;
  private final ClientRead read;
  private long bytes;

  MissStream(FileInputStream disk, ClientRead read) throws IOException {
    super(disk.getFD());
    this.disk = disk;
    this.read = read;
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
    int got = disk.read(into, start, count);
    bytes += Math.max(0, got);
    return got;
  }

  @Override
  public long skip(long count) throws IOException {
    return disk.skip(count);
  }

  @Override
  protected long send(long from, long count, WritableByteChannel target) throws IOException {
    long sent = disk.getChannel().transferTo(from, count, target);
    bytes += sent;
    return sent;
  }

  @Override
  protected void onClosed() throws IOException {
    read.end(Tier.TIER_NONE, 0, bytes);
    disk.close();
  }
}
