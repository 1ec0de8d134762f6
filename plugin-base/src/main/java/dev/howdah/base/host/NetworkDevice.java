package dev.howdah.base.host;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** A network interface's directory in {@code /sys}. */
public record NetworkDevice(Path directory) {
  private static final long BYTES_IN_A_MEGABIT = 125_000;

  /** Empty for a virtual one, which says -1 or refuses the read. */
  public Optional<Long> bytesPerSecond() {
    long megabits = numberIn("speed");
    // Older kernels print -1 without its sign.
    return megabits > 0 && megabits < Integer.MAX_VALUE
        ? Optional.of(megabits * BYTES_IN_A_MEGABIT)
        : Optional.empty();
  }

  /** By all processes, since it came up; 0 once it is gone. */
  public long sentBytes() {
    return numberIn("statistics/tx_bytes");
  }

  private long numberIn(String name) {
    try {
      return KernelCounters.only(directory.resolve(name));
    } catch (IOException untold) {
      return 0;
    }
  }
}
