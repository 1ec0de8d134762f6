package dev.howdah.agent.hadoop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** The three calls that {@code BlockSender} makes on a channel. */
final class SenderChannel extends FileChannel {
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
  public FileChannel position(long position) {
    throw unsupported();
  }

  @Override
  public int read(ByteBuffer into) {
    throw unsupported();
  }

  @Override
  public long read(ByteBuffer[] into, int offset, int length) {
    throw unsupported();
  }

  @Override
  public int read(ByteBuffer into, long position) {
    throw unsupported();
  }

  @Override
  public int write(ByteBuffer from) {
    throw unsupported();
  }

  @Override
  public long write(ByteBuffer[] from, int offset, int length) {
    throw unsupported();
  }

  @Override
  public int write(ByteBuffer from, long position) {
    throw unsupported();
  }

  @Override
  public FileChannel truncate(long size) {
    throw unsupported();
  }

  @Override
  public void force(boolean metadata) {
    throw unsupported();
  }

  @Override
  public long transferFrom(ReadableByteChannel source, long position, long count) {
    throw unsupported();
  }

  @Override
  public MappedByteBuffer map(MapMode mode, long position, long size) {
    throw unsupported();
  }

  @Override
  public FileLock lock(long position, long size, boolean shared) {
    throw unsupported();
  }

  @Override
  public FileLock tryLock(long position, long size, boolean shared) {
    throw unsupported();
  }

  @Override
  protected void implCloseChannel() throws IOException {
    stream.close();
  }

  private static UnsupportedOperationException unsupported() {
    return new UnsupportedOperationException("this channel only sends a block");
  }
}
