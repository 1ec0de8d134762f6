package dev.howdah.agent.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.howdah.agent.memory.FakeSystem;
import dev.howdah.base.runtime.Clock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkMonitorTest {
  @ParameterizedTest
  @CsvSource({
    "0, 1000, 125000000, 80",
    "0, -1, 1250000000, 0",
    "0, 4294967295, 1250000000, 0",
    "100000000, 25000, 100000000, 100"
  })
  void nodeThatSends100MegabytesASecond(
      long configured, String speed, long rate, int busyPercent, @TempDir Path root)
      throws IOException {
    try (FakeSystem system = FakeSystem.in(root)) {
      system.write("sys/class/net/eth0/speed", speed + "\n");
      AtomicLong nanos = new AtomicLong();
      Clock clock =
          new Clock() {
            @Override
            public long nanoTime() {
              return nanos.get();
            }

            @Override
            public long currentTimeMillis() {
              return nanos.get() / 1_000_000;
            }
          };
      NetworkMonitor monitor = new NetworkMonitor(configured, system.host(), clock);
      monitor.use(system.host().networkDevice("eth0:1"));
      for (long look = 0; look < 12; look++) {
        system.write(
            "sys/class/net/eth0/statistics/tx_bytes", (1L << 40) + look * 25_000_000 + "\n");
        nanos.addAndGet(NetworkMonitor.PERIOD.toNanos());
        monitor.look();
      }
      assertThat(monitor.status().getBytesPerSecond()).isEqualTo(rate);
      assertThat(monitor.status().getBusyPercent()).isEqualTo(busyPercent);
    }
  }
}
