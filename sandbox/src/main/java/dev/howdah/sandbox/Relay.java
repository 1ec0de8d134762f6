package dev.howdah.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.io.IOUtils;

/** A TCP relay on loopback that can swallow all that passes, as a failing network does. */
public final class Relay implements Closeable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private volatile boolean swallowing;

  /** Its connections to the target come from the source address. */
  public Relay(InetAddress source, int targetPort) throws IOException {
    background(
        () -> {
          while (true) {
            Socket near = listener.accept();
            sockets.add(near);
            background(() -> join(near, source, targetPort));
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  public void swallow() {
    swallowing = true;
  }

  /** Breaks the connections that have lost bytes, and passes new ones on. */
  public void mend() {
    swallowing = false;
    sockets.forEach(IOUtils::closeSocket);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    mend();
  }

  private void join(Socket near, InetAddress source, int targetPort) throws IOException {
    try (near;
        Socket far = new Socket(InetAddress.getLoopbackAddress(), targetPort, source, 0)) {
      near.setTcpNoDelay(true);
      far.setTcpNoDelay(true);
      background(() -> pump(far, near));
      pump(near, far);
    }
  }

  private void pump(Socket from, Socket to) throws IOException {
    try (to) {
      byte[] buffer = new byte[8192];
      for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
        if (!swallowing) {
          to.getOutputStream().write(buffer, 0, count);
        }
      }
    }
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void background(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException closed) {
                // A closed socket is how each of these threads ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }
}
