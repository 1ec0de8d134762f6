package dev.howdah.agent.hadoop;

import java.io.DataInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;
import org.apache.hadoop.hdfs.net.Peer;
import org.apache.hadoop.hdfs.protocol.datatransfer.Receiver;
import org.apache.hadoop.net.SocketOutputStream;
import org.apache.hadoop.util.Daemon;
import org.jspecify.annotations.Nullable;

/**
 * The connection on which a {@code DataXceiver} has just sent a block, for that thread alone.
 *
 * <p>A client that reads all that it asked for answers with a status, and one that stops early
 * hangs up. The DataNode learns which only after it has closed the replica, and tells nobody. So
 * its input is watched until it next reads or closes that. No byte is taken, added or waited for.
 */
public final class ClientConnection {
  private static final @Nullable Field INPUT = field(Receiver.class.getName(), "in");
  private static final @Nullable Field PEER =
      field("org.apache.hadoop.hdfs.server.datanode.DataXceiver", "peer");

  private final Receiver xceiver;
  private final Field inputField;
  private final DataInputStream input;
  private final Peer peer;

  private ClientConnection(Receiver xceiver, Field inputField, DataInputStream input, Peer peer) {
    this.xceiver = xceiver;
    this.inputField = inputField;
    this.input = input;
    this.peer = peer;
  }

  /** Null on any other thread, and on a Hadoop that keeps its connections otherwise. */
  public static @Nullable ClientConnection ofThisThread() throws IllegalAccessException {
    return INPUT != null
            && PEER != null
            && Thread.currentThread() instanceof Daemon thread
            && thread.getRunnable() instanceof Receiver xceiver
            && PEER.getDeclaringClass().isInstance(xceiver)
            && INPUT.get(xceiver) instanceof DataInputStream input
            && PEER.get(xceiver) instanceof Peer peer
        ? new ClientConnection(xceiver, INPUT, input, peer)
        : null;
  }

  /** What this end's buffer holds while the client is behind; 0 unless it is an open TCP socket. */
  public long sendBufferBytes() {
    try {
      // Java reports half of Linux's figure, and a sender waits while two thirds of that are in
      // use.
      return peer.getOutputStream() instanceof SocketOutputStream out
              && out.getChannel() instanceof SocketChannel socket
          ? socket.getOption(StandardSocketOptions.SO_SNDBUF) * 4L / 3
          : 0;
    } catch (IOException closed) {
      return 0;
    }
  }

  /** The listener hears once, on this thread, whether the client answered. It must not throw. */
  public void onEnd(Consumer<Boolean> listener) throws IllegalAccessException {
    inputField.set(xceiver, new DataInputStream(new WatchedInput(listener)));
  }

  private static @Nullable Field field(String type, String name) {
    try {
      Field field = Class.forName(type).getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }

  private final class WatchedInput extends FilterInputStream {
    private @Nullable Consumer<Boolean> listener;

    WatchedInput(Consumer<Boolean> listener) {
      super(input);
      this.listener = listener;
    }

    @Override
    public int read() throws IOException {
      int got = -1;
      try {
        got = super.read();
        return got;
      } finally {
        end(got >= 0);
      }
    }

    @Override
    public int read(byte[] into, int start, int count) throws IOException {
      int got = -1;
      try {
        got = super.read(into, start, count);
        return got;
      } finally {
        end(got >= 0);
      }
    }

    @Override
    public void close() throws IOException {
      try {
        super.close();
      } finally {
        end(/* answered= */ false);
      }
    }

    private void end(boolean answered) {
      Consumer<Boolean> waiting = listener;
      if (waiting != null) {
        listener = null;
        try {
          inputField.set(
              xceiver, input); // Or a pooled connection would gain a layer with each read.
        } catch (IllegalAccessException e) {
          throw new LinkageError("a field that was set before cannot be set", e);
        }
        waiting.accept(answered);
      }
    }
  }
}
