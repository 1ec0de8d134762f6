package dev.howdah.sandbox;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * Loopback ports that stay free until their daemon binds them, and while it restarts.
 *
 * <p>That a port is free now is not enough, since another sandbox may have chosen it and not yet
 * bound it. So a process first claims a range of ports, by listening on the lowest until it exits.
 */
public final class Ports {
  // Below the ephemeral ranges of Linux and macOS, so no outgoing connection takes one meanwhile.
  private static final int FIRST = 20_000;
  private static final int END = 32_000;
  static final int IN_A_RANGE = 32;
  private static final int RANGES = (END - FIRST) / IN_A_RANGE;

  /** By a random start, the ports that a stopped sandbox has stored are seldom claimed. */
  private static final Ports OF_THIS_PROCESS =
      new Ports(ThreadLocalRandom.current().nextInt(RANGES));

  /** The collector would close a socket that nothing refers to. */
  private final List<ServerSocket> claims = new ArrayList<>();

  private final Deque<Integer> left = new ArrayDeque<>();
  private final int firstRange;

  Ports(int firstRange) {
    this.firstRange = firstRange;
  }

  /** Never the same one twice. */
  public static int unused() throws IOException {
    return OF_THIS_PROCESS.next();
  }

  synchronized int next() throws IOException {
    while (true) {
      if (left.isEmpty()) {
        claimRange();
      }
      try (ServerSocket probe = listen(left.remove())) {
        return probe.getLocalPort();
      } catch (BindException taken) {
        // Another program has it, so the next is tried.
      }
    }
  }

  private void claimRange() throws IOException {
    for (int range = claims.size(); range < RANGES; range++) {
      int lowest = FIRST + (firstRange + range) % RANGES * IN_A_RANGE;
      try {
        claims.add(listen(lowest));
      } catch (BindException claimed) {
        continue;
      }
      IntStream.range(lowest + 1, lowest + IN_A_RANGE).forEach(left::add);
      return;
    }
    throw new IOException("no free port from " + FIRST + " to " + END);
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }
}
