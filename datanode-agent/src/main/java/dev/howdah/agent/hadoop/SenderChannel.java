package dev.howdah.agent.hadoop;

import dev.howdah.agent.format.NarrowChannel;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;

/** The three calls that {@code BlockSender} makes on a channel. */
final class SenderChannel extends NarrowChannel {
  private final SenderStream stream;

  SenderChannel(SenderStream stream) {
    this.stream = stream;
  }

  @Override
  public long transferTo(long position, long count, WritableByteChannel target) throws IOException {
    return stream.send(position, count, target);
  }

  @Override
  public long size() throws IOException {
    return stream.size();
  }

  @Override
  public long position() throws IOException {
    return stream.offset();
  }

  @Override
  protected void implCloseChannel() throws IOException {
    stream.close();
  }
}
