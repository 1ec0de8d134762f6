package dev.howdah.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PortsTest {
  /** Two instances share only the kernel, as two processes do. */
  @Test
  void portThatIsNotYetBoundIsGivenToNobodyElse() throws IOException {
    Ports one = new Ports(0);
    Ports other = new Ports(0);
    List<Integer> given = new ArrayList<>();
    for (int turn = 0; turn < 2 * Ports.IN_A_RANGE; turn++) {
      given.add(one.next());
      given.add(other.next());
    }
    assertThat(given).doesNotHaveDuplicates();
  }

  @Test
  void portOfAnotherProgramIsPassedOver() throws IOException {
    Ports ports = new Ports(100);
    try (ServerSocket taken =
        new ServerSocket(ports.next() + 1, 1, InetAddress.getLoopbackAddress())) {
      assertThat(ports.next()).isGreaterThan(taken.getLocalPort());
    }
  }
}
