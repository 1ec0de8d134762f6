package dev.howdah.it;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports that stay free while their daemon restarts, since no outgoing connection takes them. */
final class Ports {
  private static final AtomicInteger NEXT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(10_000, 19_000));

  private Ports() {}

  static int unused() throws IOException {
    try (ServerSocket probe =
        new ServerSocket(NEXT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
      return probe.getLocalPort();
    } catch (BindException taken) {
      return unused();
    }
  }
}
