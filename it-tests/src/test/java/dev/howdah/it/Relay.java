package dev.howdah.it;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.io.IOUtils;

/** A TCP relay on loopback that can swallow all that passes, as a failing network does. */
final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private volatile boolean swallowing;

  Relay(int targetPort) throws IOException {
    background(
        () -> {
          while (true) {
            Socket near = listener.accept();
            sockets.add(near);
            background(() -> join(near, targetPort));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  void swallow() {
    swallowing = true;
  }

  /** Breaks the connections that have lost bytes, and passes new ones on. */
  void mend() {
    swallowing = false;
    sockets.forEach(IOUtils::closeSocket);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    mend();
  }

  private void join(Socket near, int targetPort) throws IOException {
    try (near;
        Socket far = new Socket(InetAddress.getLoopbackAddress(), targetPort)) {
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
