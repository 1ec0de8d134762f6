package dev.howdah.agent.report;

import dev.howdah.base.host.LinuxHost;
import dev.howdah.base.host.NetworkDevice;
import dev.howdah.base.runtime.Clock;
import dev.howdah.proto.NetworkStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.Optional;

/** How fast the DataNode can send, and how much of that is in use. One thread looks. */
public final class NetworkMonitor {
  public static final Duration PERIOD = Duration.ofMillis(250);

  /** 10 Gb/s, for an interface that tells no speed, as a virtual one does not. */
  private static final long USUAL_BYTES_PER_SECOND = 1_250_000_000;

  /** Less hardly delays a reader, and would only make reports. */
  private static final int MIN_BUSY_PERCENT = 50;

  private static final int PERCENT_STEP = 5;

  private final long configuredBytesPerSecond;
  private final LinuxHost linux;
  private final Clock clock;
  private volatile Optional<NetworkDevice> device = Optional.empty();
  private volatile long bytesPerSecond;
  private volatile int busyPercent;
  private long lastSentBytes = Long.MAX_VALUE;
  private long lastNanos;
  private double recentBytesPerSecond;

  /** A rate of 0 is found out. */
  public NetworkMonitor(long configuredBytesPerSecond, LinuxHost linux, Clock clock) {
    this.configuredBytesPerSecond = configuredBytesPerSecond;
    this.linux = linux;
    this.clock = clock;
    use(Optional.empty());
  }

  /** Any thread may ask. */
  public NetworkStatus status() {
    return NetworkStatus.newBuilder()
        .setBytesPerSecond(bytesPerSecond)
        .setBusyPercent(busyPercent)
        .build();
  }

  /** Follows the interface that has the host's address. It may wait for DNS. */
  public void find(String host) {
    try {
      NetworkInterface own = NetworkInterface.getByInetAddress(InetAddress.getByName(host));
      use(own == null || own.isLoopback() ? Optional.empty() : linux.networkDevice(own.getName()));
    } catch (IOException unknown) {
      use(Optional.empty());
    }
  }

  public void look() {
    long sentBytes = device.map(NetworkDevice::sentBytes).orElse(0L);
    long nowNanos = clock.nanoTime();
    double latest =
        1e9 * Math.max(0, sentBytes - lastSentBytes) / Math.max(1, nowNanos - lastNanos);
    // The first reading of another interface counts all that it has ever sent.
    recentBytesPerSecond = (recentBytesPerSecond + Math.min(latest, (double) bytesPerSecond)) / 2;
    lastSentBytes = sentBytes;
    lastNanos = nowNanos;
    int percent =
        PERCENT_STEP * (int) Math.round(100 * recentBytesPerSecond / bytesPerSecond / PERCENT_STEP);
    busyPercent = percent < MIN_BUSY_PERCENT ? 0 : percent;
  }

  void use(Optional<NetworkDevice> found) {
    device = found;
    bytesPerSecond =
        configuredBytesPerSecond > 0
            ? configuredBytesPerSecond
            : found.flatMap(NetworkDevice::bytesPerSecond).orElse(USUAL_BYTES_PER_SECOND);
  }
}
